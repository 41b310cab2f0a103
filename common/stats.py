"""Figures with their 95% intervals: tiers, the outcome of mirrored deals, and when to stop."""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from math import comb, erfc, hypot, log, sqrt
from typing import NamedTuple, TypeVar

from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.score import Score

T = TypeVar("T")

Z_95 = 1.959964
DEALS_BETWEEN_CHECKS = 100  # fixed, so that where a match stops does not depend on who ran faster
_BIG_SWING = 6  # chips a hand: what a bet and a call after the draw are worth
_PRIOR_SCALE = 25  # a running interval is tightest once the deals' spread is some ten times this


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.low, self.high


def sum_of_costs(total: float, spread: float, blunder: float) -> Estimate:
    """Return the interval of a sum of costs, of which the great ones may be rare.

    `spread` is the sum's variance. This is Fay and Feuer's gamma interval, whose upper end allows
    for one more `blunder` than was seen.
    """
    low = _gamma_quantile(total, spread, -Z_95) if total else 0
    return Estimate(total, low, _gamma_quantile(total + blunder, spread + blunder**2, Z_95))


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """By Wilson and Hilferty: the cube root of a gamma variable is nearly normal."""
    ninth = variance / mean**2 / 9
    return mean * max(0, 1 - ninth + z * sqrt(ninth)) ** 3


def tiers_of(estimates: Sequence[Estimate]) -> list[int]:
    """Take them best first. A tier holds all that cannot be told from its best.

    Any two may be compared, so all pairs share the one chance in twenty of a false split.
    """
    tiers, tier, top, pairs = [], 0, None, comb(len(estimates), 2)
    for estimate in estimates:
        if top is None or chance_of_gap(top, estimate) * pairs < 0.05:
            tier, top = tier + 1, estimate
        tiers.append(tier)
    return tiers


def chance_of_gap(one: Estimate, other: Estimate) -> float:
    """Return how often two equal players would lie this far apart."""
    lower, upper = sorted((one, other))
    deviation = hypot(lower.high - lower.value, upper.value - upper.low) / Z_95
    return erfc((upper.value - lower.value) / deviation / sqrt(2))


@dataclass
class Hands:
    """How each hand of a leg ended."""

    winners: bytearray = field(default_factory=bytearray)  # a seat, or 0
    won: "array[int]" = field(default_factory=lambda: array("b"))  # by seat 1

    def __len__(self) -> int:
        return len(self.winners)

    def add(self, winner: int, won: int) -> None:
        self.winners.append(winner)
        self.won.append(won)

    def replace_from(self, start: int, more: "Hands") -> None:
        self.winners[start:] = more.winners
        self.won[start:] = more.won

    def part(self, start: int, end: int | None = None) -> "Hands":
        return Hands(self.winners[start:end], self.won[start:end])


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
        return score_of(self).share

    @property
    def chips_per_100(self) -> float:
        return score_of(self).chips_per_100


def score_of(outcome: Outcome) -> Score:
    return Score(*outcome.wins, outcome.ties, outcome.chips)


class Deals:
    """Counts deals by how their two hands ended. The first player sat in seat 1, then in seat 2.

    A deal's two hands are far from independent, so the deal is the unit of an interval. After
    an interruption a deal may have only one hand.
    """

    def __init__(self) -> None:
        self._winners: Counter[tuple[int | None, int | None]] = Counter()
        self._won: Counter[tuple[int | None, int | None]] = Counter()

    def add(self, out: Hands, back: Hands) -> None:
        self._winners.update(zip_longest(out.winners, back.winners))
        self._won.update(zip_longest(out.won, back.won))

    def outcome(self, running: bool = False) -> Outcome:
        """A `running` interval is wider, and holds however often it is looked at."""
        points = [(_by_hand(_points, pair), count) for pair, count in self._winners.items()]
        chips = [(_by_hand(_chips, pair), count) for pair, count in self._won.items()]
        hands: Counter[float] = Counter()
        for values, count in points:
            for value in values:
                hands[value] += count
        low, high = _interval(points, 0, 1, running)
        least, most = _interval(chips, -_BIG_SWING, _BIG_SWING, running)
        return Outcome(
            wins=(hands[1], hands[0]),
            ties=hands[0.5],
            interval=(max(0, low), min(1, high)),
            chips=sum(sum(values) * count for values, count in chips),
            chips_interval=(100 * least, 100 * most),
        )


def _by_hand(worth: Callable[[int, int], T], deal: Sequence[int | None]) -> list[T]:
    """Return what each hand of a deal that was played is worth to the first player."""
    return [worth(seat, hand) for seat, hand in enumerate(deal, 1) if hand is not None]


def _points(seat: int, winner: int) -> float:
    return float(winner == seat) if winner else 0.5


def _chips(seat: int, won: int) -> int:
    return won if seat == 1 else -won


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


def lead_of(outcome: Outcome, game: str) -> tuple[float, float]:
    """Return the interval of the first player's lead, in points or in chips per 100."""
    if VARIANTS[game].has_bets:
        return outcome.chips_interval
    low, high = outcome.interval
    return 100 * low - 50, 100 * high - 50


def better_player(outcome: Outcome, game: str) -> int:
    """Return 1 or 2 for the player who is better beyond the interval, or 0."""
    low, high = lead_of(outcome, game)
    return 1 if low > 0 else 2 if high < 0 else 0


def are_equal(outcome: Outcome, game: str, margin: float) -> bool:
    low, high = lead_of(outcome, game)
    return max(-low, high) <= margin


class StoppingRule:
    """Finds the first check at which one player is better, or both are equal within a margin."""

    def __init__(self, game: str, margin: float) -> None:
        self._game = game
        self._margin = margin
        self._deals = Deals()
        self._counted = 0
        self._is_clear = False

    def clear_after(self, out: Hands, back: Hands) -> int | None:
        """Take the two legs so far. Return the number of deals that settle it, if any do."""
        ready = min(len(out), len(back))
        if ready < self._counted:  # a leg is being played again
            self._deals, self._counted, self._is_clear = Deals(), 0, False
        while not self._is_clear and self._counted + DEALS_BETWEEN_CHECKS <= ready:
            start, self._counted = self._counted, self._counted + DEALS_BETWEEN_CHECKS
            self._deals.add(out.part(start, self._counted), back.part(start, self._counted))
            outcome = self._deals.outcome(running=True)
            has_winner = better_player(outcome, self._game) != 0
            self._is_clear = has_winner or are_equal(outcome, self._game, self._margin)
        return self._counted if self._is_clear else None
