"""Luck: what a player's deal and draw were worth, above what they are worth on average.

Each part is a random figure less its own exact mean. So luck averages zero, whatever the play.
"""

from drawpoker.common.match.record import HandRecord, SeatRecord
from drawpoker.common.rules.betting import VARIANTS, limit_spots
from drawpoker.common.rules.shuffle import seat_of
from drawpoker.common.solution.adviser import (
    CERTAIN,
    EXPERT_FILE,
    win_chances,
    win_sums,
)
from drawpoker.common.solution.draw_table import draw_table
from drawpoker.common.solution.ranges import line_of
from drawpoker.common.solution.solution_file import VALUE_SCALE, deal_group, read_array, settings_of


def hand_luck(game: str, record: HandRecord, seat: int) -> float:
    """Return a seat's luck less the opponent's, in chips or wins. Unseen cards count as nothing."""
    return _own_luck(game, record, seat) - _own_luck(game, record, 3 - seat)


def _own_luck(game: str, record: HandRecord, seat: int) -> float:
    mine, theirs = record.seats[seat - 1], record.seats[2 - seat]
    if not mine.dealt:
        return 0
    if VARIANTS[game].has_bets:
        return _limit_luck(mine, theirs, seat_of(seat, record.hand), record.betting)
    luck = max(win_chances(mine.dealt, None, EXPERT_FILE)) - 0.5  # as `expert` does against itself
    if mine.drew:
        sums = win_sums(EXPERT_FILE, None)
        total, draws = sums.without(*_kept_and_gone(mine, theirs))
        luck += (sums.without(mine.final, ())[0] - total / draws) / CERTAIN
    return luck


def _limit_luck(mine: SeatRecord, theirs: SeatRecord, player: int, betting: str) -> float:
    luck: float = read_array(f"deals {player}", "f")[deal_group(mine.dealt)]
    if mine.drew and (player == 1 or theirs.drew is not None):
        known = line_of(limit_spots()[betting]), None if player == 1 else theirs.drew
        table, setting = draw_table(f"values {player}"), settings_of(player).index(known)
        hoped = table.mean(*_kept_and_gone(mine, theirs), mine.drew, setting)
        luck += (table.mean(mine.final, (), mine.drew, setting) - hoped) / VALUE_SCALE
    return luck


def _kept_and_gone(mine: SeatRecord, theirs: SeatRecord) -> tuple[list[int], list[int]]:
    """The opponent's deal is gone too. To ignore that would tie luck to the opponent's moves."""
    kept = [card for card in mine.dealt if card in mine.final]
    return kept, [card for card in (*mine.dealt, *theirs.dealt) if card not in kept]
