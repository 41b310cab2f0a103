"""The score of two bots on mirrored deals, and how sure it is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import log, sqrt
from typing import Protocol

from drawpoker.common.rules.ranking import score_share

Z_95 = 1.959964
_BIG_SWING = 6  # chips a hand: what a bet and a call after the draw are worth
_PRIOR_SCALE = 25  # a running interval is tightest once the deals' spread is some ten times this


class Hands(Protocol):
    """Each hand of a leg: the seat that won it or 0, and seat 1's chips."""

    @property
    def winners(self) -> Sequence[int]: ...

    @property
    def won(self) -> Sequence[int]: ...


@dataclass(frozen=True)
class Outcome:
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
    def score(self) -> float:
        return score_share(self.wins[0], self.ties, self.hands) if self.hands else 0.5

    @property
    def chips_per_100(self) -> float:
        return 100 * self.chips / (self.hands or 1)


class Deals:
    """Counts deals by how their two hands ended. The first player sat in seat 1, then in seat 2.

    A deal's two hands are far from independent, so the deal is the unit of an interval. After
    an interruption a deal may have only one hand.
    """

    def __init__(self) -> None:
        self._winners: Counter[tuple[int | None, int | None]] = Counter()
        self._won: Counter[tuple[int | None, int | None]] = Counter()

    def add(self, out: Hands, back: Hands, start: int = 0, end: int | None = None) -> None:
        self._winners.update(zip_longest(out.winners[start:end], back.winners[start:end]))
        self._won.update(zip_longest(out.won[start:end], back.won[start:end]))

    def outcome(self, running: bool = False) -> Outcome:
        """A `running` interval is wider, and holds however often it is looked at."""
        points: list[tuple[list[float], int]] = []
        hands: Counter[float] = Counter()
        for pair, count in self._winners.items():
            played = [(seat, winner) for seat, winner in enumerate(pair, 1) if winner is not None]
            points.append(
                ([float(winner == seat) if winner else 0.5 for seat, winner in played], count)
            )
            for point in points[-1][0]:
                hands[point] += count
        chips = [
            (
                [sign * won for sign, won in zip((1, -1), pair, strict=True) if won is not None],
                count,
            )
            for pair, count in self._won.items()
        ]
        low, high = _interval(points, 0, 1, running)
        least, most = _interval(chips, -_BIG_SWING, _BIG_SWING, running)
        net = sum(sum(values) * count for values, count in chips)
        return Outcome(
            (hands[1], hands[0]),
            hands[0.5],
            (max(0, low), min(1, high)),
            net,
            (100 * least, 100 * most),
        )


def score_legs(out: Hands, back: Hands, running: bool = False) -> Outcome:
    deals = Deals()
    deals.add(out, back)
    return deals.outcome(running)


def _interval(
    counted_deals: Sequence[tuple[Sequence[float], int]], bad: float, good: float, running: bool
) -> tuple[float, float]:
    """Return the 95% interval of a hand's mean."""
    deals: list[tuple[float, int, float]] = [(sum(v), len(v), count) for v, count in counted_deals]
    # As Agresti and Coull do for a proportion, add about two deals won twice and two lost
    # twice. Otherwise a match in which every deal cancels would claim a width of zero.
    deals += [(2 * good, 2, Z_95**2 / 2), (2 * bad, 2, Z_95**2 / 2)]
    hands = sum(size * count for _, size, count in deals)
    mean = sum(total * count for total, _, count in deals) / hands
    spread = sum((total - mean * size) ** 2 * count for total, size, count in deals)
    half = Z_95 * sqrt(spread) / hands
    if running:  # Robbins's normal mixture
        prior = _PRIOR_SCALE * (good - bad) ** 2
        half = sqrt((spread + prior) * log((spread + prior) / prior / 0.05**2)) / hands
    return mean - half, mean + half
