"""The score of a match, and who has won it."""

from typing import NamedTuple

from drawpoker.common.rules.betting import Spot, Variant
from drawpoker.common.rules.ranking import winner_of
from drawpoker.common.rules.shuffle import seat_of


class ReportedScore(NamedTuple):
    """A score as reported, in seat order."""

    wins: tuple[int, int]
    ties: int
    chips: tuple[int, int] = (0, 0)


class Tally:
    __slots__ = ("_variant", "chips", "hands", "ties", "wins")

    def __init__(self, variant: Variant, hands: int) -> None:
        self._variant = variant
        self.hands = hands
        self.wins = 0, 0
        self.ties = 0
        self.chips = 0  # seat 1's; seat 2 has lost as many

    @property
    def played(self) -> int:
        return self.wins[0] + self.wins[1] + self.ties

    @property
    def leader(self) -> int:
        return winner_of(self.chips, 0) if self._variant.has_bets else winner_of(*self.wins)

    def add(self, winner: int, won: int, hands: int = 1) -> None:
        """Count a hand that a seat, or 0, has won, and in which seat 1 won `won` chips."""
        one, two = self.wins
        if winner:
            self.wins = (one + hands, two) if winner == 1 else (one, two + hands)
        else:
            self.ties += hands
        self.chips += won

    def forfeit(self, seat: int, spot: Spot | None) -> None:
        """Give the opponent every hand that is left. `spot` is where the current one stands."""
        left = self.hands - self.played
        lost = abandoned_chips(self._variant, spot, seat, self.played + 1)
        lost += self._variant.forfeit_chips * (left - 1)
        self.add(3 - seat, lost if seat == 2 else -lost, left)


def abandoned_chips(variant: Variant, spot: Spot | None, seat: int, hand: int) -> int:
    """Return what a forfeit costs a seat in the hand that it cuts short."""
    return max(spot.stakes[seat_of(seat, hand) - 1] if spot else 0, variant.forfeit_chips)
