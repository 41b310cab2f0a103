"""The score of a match, what a forfeit adds to it, and a player's totals over many."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from drawpoker.common.rules.betting import VARIANTS, Spot
from drawpoker.common.rules.ranking import winner_of
from drawpoker.common.rules.shuffle import seat_of


@dataclass(frozen=True, slots=True)
class Score:
    """Hands and chips from one side: yours in the kit, and seat 1's in a match."""

    wins: int
    losses: int
    ties: int
    chips: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.wins + other.wins,
            self.losses + other.losses,
            self.ties + other.ties,
            self.chips + other.chips,
        )

    def for_seat(self, seat: int) -> "Score":
        """Return seat 1's score as this seat sees it."""
        return self if seat == 1 else Score(self.losses, self.wins, self.ties, -self.chips)

    @property
    def hands(self) -> int:
        return self.wins + self.losses + self.ties

    @property
    def share(self) -> float:
        """Of the hands, from 0 to 1, with a tie as half."""
        return (self.wins + self.ties / 2) / self.hands if self.hands else 0.5

    @property
    def chips_per_100(self) -> float:
        return 100 * self.chips / (self.hands or 1)


NO_SCORE = Score(0, 0, 0)


@cache
def hand_score(winner: int, won: int) -> Score:
    """Score a hand that a seat, or 0, has won, and in which seat 1 won `won` chips."""
    return Score(int(winner == 1), int(winner == 2), int(winner == 0), won)


def leader(score: Score, game: str) -> int:
    """Return the seat that is ahead, or 0."""
    if VARIANTS[game].has_bets:
        return winner_of(score.chips, 0)
    return winner_of(score.wins, score.losses)


def abandoned_chips(game: str, spot: Spot | None, seat: int, hand: int) -> int:
    """Return what a forfeit costs a seat in one hand. `spot` is None unless it was dealt."""
    stake = spot.stakes[seat_of(seat, hand) - 1] if spot else 0
    return max(stake, VARIANTS[game].forfeit_chips)


def after_forfeit(score: Score, game: str, hands: int, seat: int, spot: Spot | None) -> Score:
    """Give the opponent every hand that is left. `spot` is where the current one stands."""
    left = hands - score.hands
    lost = abandoned_chips(game, spot, seat, score.hands + 1)
    lost += VARIANTS[game].forfeit_chips * (left - 1)
    return score + Score(0, left, 0, -lost).for_seat(seat)


class ReportedScore(NamedTuple):
    """A score in seat order, as a message or a history gives it. It may not add up."""

    wins: tuple[int, int]
    ties: int
    chips: tuple[int, int] = (0, 0)

    def for_seat(self, seat: int) -> Score:
        return Score(self.wins[seat - 1], self.wins[2 - seat], self.ties, self.chips[seat - 1])

    def agrees_with(self, score: Score) -> bool:
        return self == ((score.wins, score.losses), score.ties, (score.chips, -score.chips))


@dataclass(frozen=True, slots=True)
class Totals:
    """What one player has done in any number of matches."""

    score: Score = NO_SCORE
    matches: int = 0
    matches_won: int = 0
    forfeits: int = 0

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            self.score + other.score,
            self.matches + other.matches,
            self.matches_won + other.matches_won,
            self.forfeits + other.forfeits,
        )


def match_totals(score: Score, seat: int, winner: int, reason: str) -> Totals:
    """Return a seat's totals for one match that has ended. `score` is seat 1's."""
    forfeited = reason == "forfeit" and winner != seat
    return Totals(score.for_seat(seat), 1, int(winner == seat), int(forfeited))
