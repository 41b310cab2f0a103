"""A decision and its move as JSON, and which advice their cost came from."""

import zlib
from functools import cache
from pathlib import Path

from drawpoker.common.protocol.fields import read_cards, read_spot, read_whole
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.cards import codes
from drawpoker.common.rules.game import Move
from drawpoker.common.solution.adviser import EXPERT_FILE, OPPONENT_FILE
from drawpoker.common.solution.situation import Situation
from drawpoker.common.solution.solution_file import SOLUTION_FILE
from drawpoker.common.version import __version__


@cache
def advice_id() -> str:
    """It changes whenever a cost or a leak's name may have."""
    files = (Path(name).read_bytes() for name in (SOLUTION_FILE, OPPONENT_FILE, EXPERT_FILE))
    return f"{__version__}-{zlib.crc32(b''.join(files)):08x}"


def move_fields(situation: Situation, move: Move) -> Fields:
    return {
        "cards": codes(situation.cards),
        "betting": situation.betting,
        "drew": situation.drew,
        "opponent_drew": situation.opponent_drew,
        "move": move if isinstance(move, str) else codes(move),
    }


def read_move(fields: Fields, has_bets: bool) -> tuple[Situation, Move]:
    """Refuse whatever no game could have asked, or taken for an answer."""
    cards, betting, move = tuple(read_cards(fields["cards"], 5)), fields["betting"], fields["move"]
    drew, opponent_drew = (
        None if count is None else read_whole(count, 0, 5)
        for count in (fields["drew"], fields["opponent_drew"])
    )
    if is_bet := isinstance(move, str):
        spot = read_spot(betting)
        has_drawn = {drew is not None, opponent_drew is not None}
        is_sound = has_bets and move in spot.following and has_drawn == {spot.after_draw}
    else:
        thrown = read_cards(move)
        move = tuple([card for card in cards if card in thrown])
        is_due = read_spot(betting).betting.endswith("/") if has_bets else betting == ""
        is_sound = is_due and drew is None and len(move) == len(thrown)
    if not is_sound:
        raise ValueError
    return Situation(cards, is_bet, betting, drew, opponent_drew), move
