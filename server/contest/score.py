"""A pairing's score, and how sure it is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import sqrt

from drawpoker.common.rules.ranking import score_share

_Z = 1.959964  # 95%


@dataclass(frozen=True)
class PairScore:
    """From the first player's side. A tie is half a point."""

    wins: tuple[int, int]
    ties: int
    interval: tuple[float, float]

    @property
    def hands(self) -> int:
        return sum(self.wins) + self.ties

    @property
    def share(self) -> float:
        return score_share(self.wins[0], self.ties, self.hands) if self.hands else 0.5

    @property
    def too_close(self) -> bool:
        return self.interval[0] <= 0.5 <= self.interval[1]


def score_legs(out: Sequence[int], back: Sequence[int]) -> PairScore:
    """Score the winning seats of two legs. The first player sat in seat 1, then in seat 2.

    A deal's two hands are far from independent, so the unit of the interval is the deal.
    After an interruption a deal may have only one hand.
    """
    wins = out.count(1) + back.count(2), out.count(2) + back.count(1)
    ties = out.count(0) + back.count(0)
    deals: list[tuple[float, int, float]] = []  # points, hands, how many such deals
    for seats, count in Counter(zip_longest(out, back)).items():
        points = [
            0.5 if winner == 0 else float(winner == seat)
            for seat, winner in enumerate(seats, 1)
            if winner is not None
        ]
        deals.append((sum(points), len(points), count))
    return PairScore(wins, ties, _interval(deals) if deals else (0, 1))


def _interval(deals: list[tuple[float, int, float]]) -> tuple[float, float]:
    # As Agresti and Coull do for a proportion, add about two deals won twice and two lost
    # twice. Otherwise a match in which every deal cancels would claim a width of zero.
    deals = [*deals, (2, 2, _Z**2 / 2), (0, 2, _Z**2 / 2)]
    hands = sum(size * count for _, size, count in deals)
    mean = sum(points * count for points, _, count in deals) / hands
    spread = sum((points - mean * size) ** 2 * count for points, size, count in deals)
    half = _Z * sqrt(spread) / hands
    return max(0, mean - half), min(1, mean + half)
