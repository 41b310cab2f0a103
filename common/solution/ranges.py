"""What a player believes of the opponent in limit: its hands, and its next move."""

from collections.abc import Sequence
from operator import mul

from drawpoker.common.rules.betting import Spot, limit_spots, steps_of
from drawpoker.common.solution.draw_table import DrawTable, draw_table
from drawpoker.common.solution.solution_file import (
    BELIEF_SCALE,
    draw_name,
    final_groups,
    read_array,
)

Range = Sequence[float]  # a weight for each final group, worst first


def line_of(spot: Spot) -> Spot:
    """Return the spot at which the first round closed."""
    return limit_spots()[spot.betting.partition("/")[0] + "/"]


class Beliefs:
    """The solution's own. `Observed` has those about a given bot.

    `draws` is as in a `Situation`.
    """

    def range_at(self, spot: Spot, draws: int, opponent: int) -> Range:
        """Return the opponent's range in the last round."""
        theirs = self.drawn_range(line_of(spot), draws, opponent)
        for before, action in steps_of(spot.betting):
            if before.after_draw and before.player == opponent:
                theirs = self.split_range(before, draws, theirs)[before.legal.index(action)]
        return theirs

    def split_range(self, spot: Spot, draws: int, theirs: Range) -> list[Range]:
        """Share a range out among the legal actions of the last round."""
        return [list(map(mul, theirs, chances)) for chances in self.last_chances(spot, draws)]

    def bet_odds(self, spot: Spot, draws: int) -> Sequence[float]:
        """Return the chance of each legal action, to one who does not see the mover's cards."""
        if not spot.after_draw:
            return self.first_odds(spot)
        theirs = self.range_at(spot, draws, spot.player)
        return [sum(part) / sum(theirs) for part in self.split_range(spot, draws, theirs)]

    # All the above, and `values.py`, follow from these five.

    def first_odds(self, spot: Spot) -> Sequence[float]:
        return read_array(f"odds {spot.betting}", "f")

    def draw_odds(self, line: Spot) -> Sequence[float]:
        """Return the chance that player 1 draws each number of cards."""
        return read_array(f"odds {draw_name(line, 1)}", "f")

    def drawn_range(self, line: Spot, draws: int, opponent: int) -> Range:
        # Player 1 draws first, so their range depends on their own draw alone.
        count = final_groups()
        start = count * (draws if opponent == 2 else draws // 6)
        return read_array(f"range {draw_name(line, opponent)}", "f")[start : start + count]

    def last_chances(self, spot: Spot, draws: int) -> list[Sequence[float]]:
        """Return, for each legal action of the last round, each final group's chance of it."""
        size = len(spot.following)
        length = size * final_groups()
        rows = read_array(f"belief {spot.betting}", "H")[length * draws : length * (draws + 1)]
        return [[chance / BELIEF_SCALE for chance in rows[place::size]] for place in range(size)]

    def final_values(self, player: int) -> DrawTable:
        """Return what each final hand is worth to a player, with best play in the last round."""
        return draw_table(f"values {player}")


SOLVED = Beliefs()
