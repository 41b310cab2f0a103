"""A line of a player's record, in format 1: one hand, or one answer in a drill."""

import json
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from drawpoker.common.protocol.fields import MALFORMED, read_spot, read_text, read_whole
from drawpoker.common.protocol.framing import Fields, to_json
from drawpoker.common.rules.betting import MOST_WON, VARIANTS
from drawpoker.common.rules.cards import BY_CODE, Cards, codes
from drawpoker.common.rules.game import Move
from drawpoker.common.strategy.adviser import EXPERT_FILE, OPPONENT_FILE
from drawpoker.common.strategy.review import Judged, judge
from drawpoker.common.strategy.situation import Situation
from drawpoker.common.strategy.solution_file import SOLUTION_FILE
from drawpoker.common.version import __version__

RECORD_FORMAT = 1
KINDS = ("hand", "drill")


class RecordLine(NamedTuple):
    kind: str
    time: int  # in seconds since 1970
    game: str
    moves: Sequence[Judged]
    opponent: str = ""


@cache
def advice_id() -> str:
    """It changes whenever a cost or a leak's name may have."""
    files = (Path(name).read_bytes() for name in (SOLUTION_FILE, OPPONENT_FILE, EXPERT_FILE))
    return f"{__version__}-{zlib.crc32(b''.join(files)):08x}"


def line_text(line: RecordLine) -> str:
    fields = {
        "format": RECORD_FORMAT,
        "type": line.kind,
        "time": line.time,
        "game": line.game,
        "opponent": line.opponent,
        "moves": [_move_fields(one.situation, one.move) for one in line.moves],
        "cache": {
            "advice": advice_id(),
            "costs": [round(one.cost, 5) for one in line.moves],
            "leaks": [one.leak for one in line.moves],
        },
    }
    return to_json(fields) + "\n"


def _move_fields(situation: Situation, move: Move) -> Fields:
    return {
        "cards": codes(situation.cards),
        "betting": situation.betting,
        "drew": situation.drew,
        "opponent_drew": situation.opponent_drew,
        "move": move if isinstance(move, str) else codes(move),
    }


def read_line(text: str) -> RecordLine:
    """Its costs are today's. ValueError says why it is no line."""
    version = None
    try:
        fields = json.loads(text)
        if (version := read_whole(fields["format"], 1)) != RECORD_FORMAT:
            raise ValueError
        kind, game = fields["type"], fields["game"]
        moves = [_read_move(move, VARIANTS[game].has_bets) for move in fields["moves"]]
        if kind not in KINDS:
            raise ValueError
        time, opponent = read_whole(fields["time"], 0, 2**34), read_text(fields["opponent"])
    except (*MALFORMED, RecursionError):
        is_later = version not in (None, RECORD_FORMAT)
        raise ValueError("from a later release" if is_later else "damaged") from None
    cached = _cached(moves, fields.get("cache"))
    judged = [judge(*move) for move in moves] if cached is None else cached
    return RecordLine(kind, time, game, judged, opponent)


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


def _cards(names: Any) -> Cards:
    if len(set(names)) < len(names):
        raise ValueError
    return tuple([BY_CODE[name] for name in names])


def _read_move(fields: Fields, has_bets: bool) -> tuple[Situation, Move]:
    """Refuse whatever no game could have asked, or taken for an answer."""
    cards, betting, move = _cards(fields["cards"]), fields["betting"], fields["move"]
    drew, opponent_drew = (
        None if count is None else read_whole(count, 0, 5)
        for count in (fields["drew"], fields["opponent_drew"])
    )
    if is_bet := isinstance(move, str):
        spot = read_spot(betting)
        has_drawn = {drew is not None, opponent_drew is not None}
        is_sound = has_bets and move in spot.following and has_drawn == {spot.after_draw}
    else:
        thrown = _cards(move)
        move = tuple([card for card in cards if card in thrown])
        is_due = read_spot(betting).betting.endswith("/") if has_bets else betting == ""
        is_sound = is_due and drew is None and len(move) == len(thrown)
    if not is_sound or len(cards) != 5:
        raise ValueError
    return Situation(cards, is_bet, betting, drew, opponent_drew), move
