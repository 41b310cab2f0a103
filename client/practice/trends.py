"""A player's loss over time, added up in a memory that does not grow with the hands."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from drawpoker.client.practice.ladder import BOT_SKILLS, KINDS_OF_MOVE, most_like
from drawpoker.client.practice.lines import RecordLine
from drawpoker.common.advice.judge import Judged
from drawpoker.common.advice.review import LEAKS_SHOWN, LEAST_HANDS, Costs, is_enough
from drawpoker.common.stats import Estimate, chance_of_gap

Trend = Literal["shrinking", "growing", "unclear"]
_MOST_PERIODS, _FIRST_PERIOD = 10, 25
_LATEST_AGAINST = 500  # hands
_FALSE_TREND = 0.05 / (1 + LEAKS_SHOWN)  # the whole loss and the leaks share one chance in twenty
_WHOLE = ""  # stands among the leaks' names, for the whole loss


@dataclass
class Period:
    """Hands in a row."""

    game: str
    time: int  # of the first
    hands: int = 0
    moves: int = 0
    by_leak: defaultdict[str, Costs] = field(default_factory=lambda: defaultdict(Costs))
    by_move: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))

    def add_hand(self, moves: Sequence[Judged]) -> None:
        self.hands += 1
        self.moves += len(moves)
        costs: defaultdict[str, float] = defaultdict(float)
        for _, move, cost, leak in moves:
            self.by_move[move if isinstance(move, str) else "exchange"] += cost
            costs[_WHOLE] += cost
            if leak:
                costs[leak] += cost
        for name, cost in costs.items():
            self.by_leak[name] += Costs.of_hand(cost)

    def loss(self, leak: str = _WHOLE) -> Estimate:
        return self.by_leak.get(leak, Costs()).estimate(self.game, self.hands)

    def loss_per_move(self) -> Estimate:
        """As skill goes by that, so does its trend."""
        return Estimate(*(end * self.hands / (self.moves or 1) for end in self.loss()))

    def skill(self) -> Estimate | None:
        return self.by_leak.get(_WHOLE, Costs()).skill(self.game, self.hands, self.moves)

    def losses_by_move(self) -> list[float]:
        return [100 * self.by_move[kind] / self.hands for kind in KINDS_OF_MOVE]


def _joined(periods: Sequence[Period]) -> Period:
    whole = Period(periods[0].game, periods[0].time, sum(period.hands for period in periods))
    for period in periods:
        whole.moves += period.moves
        for name, costs in period.by_leak.items():
            whole.by_leak[name] += costs
        for kind, cost in period.by_move.items():
            whole.by_move[kind] += cost
    return whole


class LeakTrend(NamedTuple):
    name: str
    loss: float
    trend: Trend


class Progress:
    """One game's hands, in periods of equal length. Those double when they get too many."""

    def __init__(self, game: str) -> None:
        self.game = game
        self._periods: list[Period] = []
        self._length = _FIRST_PERIOD
        # The cost and the number of moves of each of the latest hands against it.
        self._against = {
            name: deque[tuple[float, int]](maxlen=_LATEST_AGAINST) for name in BOT_SKILLS[game]
        }

    def add(self, hand: RecordLine) -> None:
        periods = self._periods
        if not periods or periods[-1].hands == self._length:
            if len(periods) == _MOST_PERIODS:
                periods[:] = map(_joined, zip(periods[::2], periods[1::2], strict=True))
                self._length *= 2
            periods.append(Period(self.game, hand.time))
        periods[-1].add_hand(hand.moves)
        if hand.opponent in self._against:
            cost = sum(move.cost for move in hand.moves)
            self._against[hand.opponent].append((cost, len(hand.moves)))

    @property
    def outplayed(self) -> list[str]:
        """The built-in bots against which the player has lately shown clearly more skill."""
        names = []
        for name, hands in self._against.items():
            costs = sum((Costs.of_hand(cost) for cost, _ in hands), Costs())
            skill = costs.skill(self.game, len(hands), moves := sum(count for _, count in hands))
            if skill and is_enough(len(hands), moves) and skill.low > BOT_SKILLS[self.game][name]:
                names.append(name)
        return names

    @property
    def periods(self) -> list[Period]:
        """A last one that has hardly begun goes with the one before."""
        *earlier, last = self._periods
        if earlier and last.hands < self._length / 2:
            last = _joined([earlier.pop(), last])
        return [*earlier, last]

    @property
    def whole(self) -> Period:
        return _joined(self._periods)

    @property
    def halves(self) -> tuple[Period, Period] | None:
        periods = self.periods
        middle = (len(periods) + 1) // 2
        if len(periods) < 2 or self.whole.hands < 2 * LEAST_HANDS:
            return None
        return _joined(periods[:middle]), _joined(periods[middle:])

    def trend(self, leak: str = _WHOLE) -> Trend:
        """Compare the later half of the hands with the earlier."""
        if not (halves := self.halves):
            return "unclear"
        before, after = (half.loss(leak) if leak else half.loss_per_move() for half in halves)
        if chance_of_gap(before, after) >= _FALSE_TREND:
            return "unclear"
        return "shrinking" if after.value < before.value else "growing"

    @property
    def leaks(self) -> list[LeakTrend]:
        if not self._periods or (whole := self.whole).hands < LEAST_HANDS:
            return []  # or one slip would pass for a habit
        names = sorted(whole.by_leak.keys() - {_WHOLE}, key=lambda n: (-whole.by_leak[n].total, n))
        return [LeakTrend(n, whole.loss(n).value, self.trend(n)) for n in names[:LEAKS_SHOWN]]

    @property
    def recent(self) -> Period:
        """The later half, if it is long enough or clearly different; otherwise the whole."""
        halves = self.halves
        if halves and (halves[1].hands >= 4 * LEAST_HANDS or self.trend() != "unclear"):
            return halves[1]
        return self.whole

    @property
    def plays_like(self) -> str | None:
        if not is_enough(self.whole.hands, self.whole.moves):
            return None
        return most_like(self.game, self.recent.losses_by_move())


def progress_in(lines: Iterable[RecordLine]) -> list[Progress]:
    """Return that of each game played. Drills do not count, being no fair sample of hands."""
    found: dict[str, Progress] = {}
    for line in lines:
        if line.kind == "hand":
            if line.game not in found:
                found[line.game] = Progress(line.game)
            found[line.game].add(line)
    return [found[game] for game in sorted(found)]
