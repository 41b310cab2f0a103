"""What one player's moves have cost, for a hand and added up over many."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from drawpoker.common.advice.judge import WORTH_A_WORD, Judged, Mistake
from drawpoker.common.advice.skill import skill_of
from drawpoker.common.match.record import HandRecord
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.score import hand_score
from drawpoker.common.rules.words import CATEGORY_NAMES
from drawpoker.common.stats import Estimate, sum_of_costs

K = TypeVar("K")
_BLUNDER = {"draw": 0.3, "limit": 4}  # what a bad move that has not shown yet may cost
MOST_MISTAKES = 5
LEAKS_SHOWN = 3
LEAST_HANDS = 50  # from which a skill or a leak says something of the player


def is_enough(hands: int, moves: int) -> bool:
    """Hands in which the opponent folded at once say nothing by themselves."""
    return min(hands, moves) >= LEAST_HANDS


class Leak(NamedTuple):
    name: str
    loss: float  # per 100 hands


@dataclass(frozen=True, slots=True)
class Costs:
    """The costs of some hands, added up as far as an estimate needs them."""

    total: float = 0.0
    squares: float = 0.0  # of each hand's cost
    worst: float = 0.0

    @classmethod
    def of_hand(cls, cost: float) -> "Costs":
        return cls(cost, cost * cost, cost)

    def __add__(self, other: "Costs") -> "Costs":
        worst = max(self.worst, other.worst)
        return Costs(self.total + other.total, self.squares + other.squares, worst)

    def estimate(self, game: str, hands: int) -> Estimate:
        """Return the loss per 100 hands. `hands` counts those that cost nothing too."""
        hands = hands or 1
        spread = max(0, self.squares - self.total**2 / hands)
        ends = sum_of_costs(self.total, spread, max(_BLUNDER[game], self.worst))
        return Estimate(*(100 * end / hands for end in ends))

    def skill(self, game: str, hands: int, moves: int) -> Estimate | None:
        """Return None if no move was made."""
        if not moves:
            return None
        value, low, high = (loss / 100 * hands / moves for loss in self.estimate(game, hands))
        return Estimate(*(skill_of(game, cost) for cost in (value, high, low)))


@dataclass(frozen=True, slots=True)
class Review:
    """Figures are in chips, or with no betting in hands won. Its size does not grow with hands."""

    game: str
    hands: int = 0
    cost: float = 0.0
    squares: float = 0.0  # of each hand's cost
    by_place: Mapping[tuple[str, str], float] = field(default_factory=dict)  # phase, and kind
    by_leak: Mapping[str, float] = field(default_factory=dict)  # of the mistakes alone
    mistakes: tuple[Mistake, ...] = ()  # the costliest, worst first
    result: float = 0.0  # with no betting, 0.5, 0 or -0.5 for a win, a tie or a loss
    luck: float = 0.0  # a grade has no use for it, so `review_hand` leaves it to `hand_luck`
    moves: int = 0  # nor for this, so a saved one has none

    def __add__(self, other: "Review") -> "Review":
        costs = self.costs + other.costs
        return Review(
            self.game,
            hands=self.hands + other.hands,
            cost=costs.total,
            squares=costs.squares,
            by_place=_added(self.by_place, other.by_place),
            by_leak=_added(self.by_leak, other.by_leak),
            mistakes=_costliest(*self.mistakes, *other.mistakes),
            result=self.result + other.result,
            luck=self.luck + other.luck,
            moves=self.moves + other.moves,
        )

    @property
    def loss(self) -> float:
        """Per 100 hands."""
        return 100 * self.cost / (self.hands or 1)

    @property
    def estimate(self) -> Estimate:
        return self.costs.estimate(self.game, self.hands)

    @property
    def skill(self) -> Estimate | None:
        return self.costs.skill(self.game, self.hands, self.moves)

    @property
    def costs(self) -> Costs:
        return Costs(self.cost, self.squares, max((move.cost for move in self.mistakes), default=0))

    @property
    def costly_mistake(self) -> Mistake | None:
        """The worst, if it is worth a word."""
        return next((one for one in self.mistakes if one.cost >= WORTH_A_WORD[self.game]), None)

    @property
    def leaks(self) -> list[Leak]:
        """Each kind of mistake, costliest first."""
        return [Leak(*item) for item in self._per_100(self.by_leak)]

    @property
    def places(self) -> list[tuple[tuple[str, str], float]]:
        """The whole loss by phase and kind of hand, greatest first."""
        return self._per_100(self.by_place)

    def _per_100(self, costs: Mapping[K, float]) -> list[tuple[K, float]]:
        losses = [(key, 100 * cost / self.hands) for key, cost in costs.items()]
        return sorted(losses, key=lambda item: -item[1])


def review_hand(
    game: str, record: HandRecord, seat: int, where: str, moves: Sequence[Judged]
) -> Review:
    """`moves` are those of `judge_hand` that count."""
    by_place: defaultdict[tuple[str, str], float] = defaultdict(float)
    by_leak: defaultdict[str, float] = defaultdict(float)
    mistakes = []
    for one in moves:
        if one.cost:
            by_place[one.situation.phase, CATEGORY_NAMES[one.situation.category]] += one.cost
        if one.leak:
            by_leak[one.leak] += one.cost
            mistakes.append(one.as_mistake(where))
    costs = Costs.of_hand(sum(by_place.values()))
    return Review(
        game,
        hands=1,
        cost=costs.total,
        squares=costs.squares,
        by_place=dict(by_place),
        by_leak=dict(by_leak),
        mistakes=_costliest(*mistakes),
        result=result_of(game, record, seat),
        moves=len(moves),
    )


def result_of(game: str, record: HandRecord, seat: int) -> float:
    score = hand_score(record.winner or 0, record.won).for_seat(seat)
    return score.chips if VARIANTS[game].has_bets else score.share - 0.5


def _added(one: Mapping[K, float], two: Mapping[K, float]) -> Mapping[K, float]:
    return {**one, **{key: one.get(key, 0) + cost for key, cost in two.items()}}


def _costliest(*mistakes: Mistake) -> tuple[Mistake, ...]:
    return tuple(sorted(mistakes, key=lambda mistake: -mistake.cost)[:MOST_MISTAKES])
