"""A pairing's score, and how sure it is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import sqrt

from drawpoker.common.rules.ranking import score_share
from drawpoker.common.strategy.review import Z_95
from drawpoker.server.contest.referee import LegResult

_BIG_SWING = 6  # chips a hand: what a bet and a call after the draw are worth


@dataclass(frozen=True)
class PairScore:
    """From the first player's side. A tie is half a point."""

    wins: tuple[int, int]
    ties: int
    interval: tuple[float, float]
    chips: int
    chips_interval: tuple[float, float]  # per 100 hands

    @property
    def hands(self) -> int:
        return sum(self.wins) + self.ties

    @property
    def share(self) -> float:
        return score_share(self.wins[0], self.ties, self.hands) if self.hands else 0.5

    @property
    def chips_per_100(self) -> float:
        return 100 * self.chips / (self.hands or 1)


def score_legs(out: LegResult, back: LegResult) -> PairScore:
    """Score two legs. The first player sat in seat 1, then in seat 2."""
    first, second = out.winners, back.winners
    wins = first.count(1) + second.count(2), first.count(2) + second.count(1)
    points = [(0.5, 1, 0)[seat] for seat in first], [(0.5, 0, 1)[seat] for seat in second]
    low, high = _interval(*points, 0, 1)
    least, most = _interval(out.won, [-won for won in back.won], -_BIG_SWING, _BIG_SWING)
    return PairScore(
        wins,
        first.count(0) + second.count(0),
        (max(0, low), min(1, high)),
        sum(out.won) - sum(back.won),
        (100 * least, 100 * most),
    )


def _interval(
    out: Sequence[float], back: Sequence[float], bad: float, good: float
) -> tuple[float, float]:
    """Return the 95% interval of a hand's mean.

    A deal's two hands are far from independent, so the unit is the deal. After an interruption
    a deal may have only one hand.
    """
    deals: list[tuple[float, int, float]] = []  # the sum, how many hands, how many such deals
    for pair, count in Counter(zip_longest(out, back)).items():
        values = [value for value in pair if value is not None]
        deals.append((sum(values), len(values), count))
    # As Agresti and Coull do for a proportion, add about two deals won twice and two lost
    # twice. Otherwise a match in which every deal cancels would claim a width of zero.
    deals += [(2 * good, 2, Z_95**2 / 2), (2 * bad, 2, Z_95**2 / 2)]
    hands = sum(size * count for _, size, count in deals)
    mean = sum(total * count for total, _, count in deals) / hands
    spread = sum((total - mean * size) ** 2 * count for total, size, count in deals)
    half = Z_95 * sqrt(spread) / hands
    return mean - half, mean + half
