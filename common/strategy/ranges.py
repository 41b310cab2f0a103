"""What the solution believes of the opponent in limit: its hands, and its next bet."""

from collections.abc import Sequence

from drawpoker.common.rules.betting import Spot, limit_spots, steps_of
from drawpoker.common.strategy.solution_file import (
    BELIEF_SCALE,
    draw_name,
    final_groups,
    read_array,
)

Range = Sequence[float]  # a weight for each final group, worst first


def line_of(spot: Spot) -> Spot:
    """Return the spot at which the first round closed."""
    return limit_spots()[spot.betting.partition("/")[0] + "/"]


def range_at(spot: Spot, draws: int, opponent: int) -> Range:
    """Return the opponent's range in the last round. `draws` is as in a `Situation`."""
    line, count = line_of(spot), final_groups()
    # Player 1 draws first, so their range depends on their own draw alone.
    start = count * (draws if opponent == 2 else draws // 6)
    theirs = read_array(f"range {draw_name(line, opponent)}", "f")[start : start + count]
    for before, action in steps_of(spot.betting):
        if before.after_draw and before.player == opponent:
            theirs = split_range(before, draws, theirs)[before.legal.index(action)]
    return theirs


def split_range(spot: Spot, draws: int, theirs: Range) -> list[Range]:
    """Share a range out among the legal actions of the last round."""
    size = len(spot.following)
    start, length = size * len(theirs) * draws, size * len(theirs)
    rows = read_array(f"belief {spot.betting}", "H")[start : start + length]
    return [
        [
            weight * chance / BELIEF_SCALE
            for weight, chance in zip(theirs, rows[i::size], strict=True)
        ]
        for i in range(size)
    ]


def bet_odds(spot: Spot, draws: int) -> Sequence[float]:
    """Return the chance of each legal action, to one who does not see the mover's cards."""
    if not spot.after_draw:
        return read_array(f"odds {spot.betting}", "f")
    theirs = range_at(spot, draws, spot.player)
    return [sum(part) / sum(theirs) for part in split_range(spot, draws, theirs)]
