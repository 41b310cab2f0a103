"""The lines of the journal, format 1. The dealer's manual describes them."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from drawpoker.common.errors import BadInput
from drawpoker.common.match.events import (
    Event,
    Terms,
)
from drawpoker.common.match.match import Match
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.fields import MALFORMED, from_hex, hex_pair, read_whole
from drawpoker.common.protocol.framing import Fields, to_json
from drawpoker.common.rules.score import Score
from drawpoker.server.play.seating import Key
from drawpoker.server.play.views import club_fields, read_club_terms
from drawpoker.server.store.steps import redo, steps_text

STATE_FORMAT = 1


def header_line(next_match: int, mark: str | None) -> str:
    return to_json({"format": STATE_FORMAT, "next_match": next_match, "history": mark}) + "\n"


def start_line(terms: Terms) -> str:
    return to_json({"terms": _terms_fields(terms)}) + "\n"


def checkpoint_line(match: Match, recorded: bool) -> str:
    score, events, seat_counters = match.checkpoint()
    fields = {
        "terms": _terms_fields(match.terms),
        "recorded": recorded,
        "score": [[score.wins, score.losses], score.ties, score.chips],
        "habits": seat_counters,
    }
    return f'{to_json(fields)[:-1]},"steps":{steps_text(events)}}}\n'


def ending_line(key: Key, text: str) -> str:
    name = {"ticket": key.hex()} if isinstance(key, bytes) else {"token": key}
    return to_json({**name, "ending": text}) + "\n"


def _terms_fields(terms: Terms) -> Fields:
    return {
        "number": terms.number,
        "table": terms.table,
        "game": terms.game,
        "players": terms.players,
        "hands": terms.hands,
        "seeded": terms.seeded,
        "turn_seconds": terms.turn_seconds,
        "secret": terms.secret.hex(),
        "entropy_hashes": [value and value.hex() for value in terms.entropy_hashes],
        "tokens": terms.tokens,
        "tickets": [value and value.hex() for value in terms.tickets],
        "time": terms.time,
        **club_fields(terms),
    }


def _read_terms(fields: Fields) -> Terms:
    return Terms(
        number=fields["number"],
        table=fields["table"],
        game=fields["game"],
        players=_pair(fields["players"]),
        hands=fields["hands"],
        seeded=fields["seeded"],
        turn_seconds=fields["turn_seconds"],
        secret=from_hex(fields["secret"]),
        entropy_hashes=_pair(hex_pair(fields["entropy_hashes"])),
        tokens=_pair(fields["tokens"]),
        tickets=_pair(hex_pair(fields["tickets"])),
        time=fields["time"],
        club=read_club_terms(fields),
    )


def _pair(values: Sequence[Any]) -> tuple[Any, Any]:
    one, two = values
    return one, two


class Restored(NamedTuple):
    match: Match
    was_recorded: bool  # in the history, up to the header's mark
    events: list[Event]  # since then


@dataclass
class Saved:
    next_match: int = 1
    mark: str | None = None
    matches: dict[int, Restored] = field(default_factory=dict)
    endings: dict[Key, str] = field(default_factory=dict)


def read_journal(lines: Sequence[bytes], path: str) -> Saved:
    saved = Saved()
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line)
            if number > 1:
                _take(saved, record)
            elif read_whole(record["format"], 1) > STATE_FORMAT:
                raise BadInput(
                    f"{path} has format {record['format']}; upgrade drawpoker to read it"
                )
            else:
                saved.next_match = read_whole(record["next_match"], 1, 2**63)
                saved.mark = record["history"]
                if saved.mark is not None and not re.fullmatch("[0-9]{1,18}:[0-9a-f]+", saved.mark):
                    raise ValueError
        except (*MALFORMED, ProtocolError, RecursionError):
            raise BadInput(
                f"line {number} of {path} is damaged; move the file away to start afresh"
            ) from None
    return saved


def _take(saved: Saved, record: Any) -> None:
    if type(record) is list:
        number, kind, value = record
        match, _, events = saved.matches[number]
        events += redo(match, kind, value)
    elif "ending" in record:
        key = from_hex(record["ticket"]) if "ticket" in record else str(record["token"])
        saved.endings[key] = str(record["ending"])
    else:
        (wins, losses), ties, chips = record.get("score", ((0, 0), 0, 0))
        match = Match(_read_terms(record["terms"]), Score(wins, losses, ties, chips))
        saved.next_match = max(saved.next_match, match.terms.number + 1)
        if "steps" not in record:
            saved.matches[match.terms.number] = Restored(match, False, match.start())
            return
        match.start()
        for step in record["steps"]:
            redo(match, *step)
        match.restore_counters(record["habits"])
        saved.matches[match.terms.number] = Restored(match, record["recorded"], [])
