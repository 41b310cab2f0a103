"""A line of a player's record, in format 1: one hand, or one answer in a drill."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from drawpoker.common.advice.judge import Judged, judge
from drawpoker.common.advice.storing import advice_id, move_fields, read_move
from drawpoker.common.protocol.fields import MALFORMED, read_text, read_whole
from drawpoker.common.protocol.framing import to_json
from drawpoker.common.rules.betting import MOST_WON, VARIANTS
from drawpoker.common.rules.game import Move
from drawpoker.common.solution.situation import Situation

RECORD_FORMAT = 1
LATEST_TIME = 2**34
KINDS = ("hand", "drill")


class RecordLine(NamedTuple):
    kind: str
    time: int  # in seconds since 1970
    game: str
    moves: Sequence[Judged]
    opponent: str = ""
    player: str | None = None  # none in a line from before names were kept
    id: str | None = None  # tells it from a copy of itself; none before then, either


def line_text(line: RecordLine) -> str:
    fields = {
        "format": RECORD_FORMAT,
        "type": line.kind,
        "time": line.time,
        "game": line.game,
        "opponent": line.opponent,
        **({} if line.player is None else {"player": line.player}),
        **({} if line.id is None else {"id": line.id}),
        "moves": [move_fields(one.situation, one.move) for one in line.moves],
        "cache": {
            "advice": advice_id(),
            "costs": [round(one.cost, 5) for one in line.moves],
            "leaks": [one.leak for one in line.moves],
        },
    }
    return to_json(fields) + "\n"


def read_line(text: str) -> RecordLine:
    """Its costs are today's. ValueError says why it is no line."""
    why = "damaged"
    try:
        fields = json.loads(text)
        if "moves" not in fields and "id" in fields and "format" in fields:
            why = "from a history of games"
        elif read_whole(fields["format"], 1) != RECORD_FORMAT:
            why = "from a later release"
        kind, game = fields["type"], fields["game"]
        moves = [read_move(move, VARIANTS[game].has_bets) for move in fields["moves"]]
        if kind not in KINDS or why != "damaged":
            raise ValueError
        time, opponent = read_whole(fields["time"], 0, LATEST_TIME), read_text(fields["opponent"])
        player, id_ = (
            read_text(fields[key]) if key in fields else None for key in ("player", "id")
        )
    except (*MALFORMED, RecursionError):
        raise ValueError(why) from None
    cached = _cached(moves, fields.get("cache"))
    judged = [judge(*move, opponent) for move in moves] if cached is None else cached
    return RecordLine(kind, time, game, judged, opponent, player, id_)


def _cached(moves: Sequence[tuple[Situation, Move]], cache: Any) -> list[Judged] | None:
    try:
        if cache["advice"] != advice_id() or not all(
            0 <= c <= 2 * MOST_WON for c in cache["costs"]
        ):
            return None
        figures = zip(moves, cache["costs"], cache["leaks"], strict=True)
        return [Judged(*move, cost, leak and read_text(leak)) for move, cost, leak in figures]
    except MALFORMED:
        return None
