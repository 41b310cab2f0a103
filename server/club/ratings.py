"""A person's skill from their moves, and the bots' strengths from their results. It has no I/O."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import sqrt
from typing import NamedTuple

from drawpoker.common.advice.review import LEAST_HANDS, Costs
from drawpoker.common.stats import Z_95, Estimate

MOVES_THAT_COUNT = 2000
LADDER_MATCHES_THAT_COUNT = 20  # of each bot
LEAST_LADDER_HANDS = 1000  # under which a bot is provisional
_MOST_HANDS_OF_A_PAIR = 1000  # that add to its weight
_CHOSEN_WEIGHT = 0.001  # a match that a bot has chosen only places one that has no others
_YARDSTICK = "expert"
_UNKNOWN = {"draw": -0.2, "limit": -1.0}  # a hand, for bots that nothing links to the yardstick
_BLUNDER = {"draw": 0.5, "limit": 24}  # one more hand, so that a short interval is not narrow
_SWEEPS = 300


def skill_from(game: str, moves: Sequence[tuple[Hashable, float]]) -> Estimate | None:
    """Each move is its hand and its cost."""
    hands: defaultdict[Hashable, float] = defaultdict(float)
    for hand, cost in moves:
        hands[hand] += cost
    costs = sum(map(Costs.of_hand, hands.values()), Costs())
    # A few hands may happen to cost alike, which must not make the interval narrow.
    return costs.skill(game, max(len(hands), LEAST_HANDS), len(moves))


class Result(NamedTuple):
    """Some hands between two bots. An edge is what `one` won in a hand, less luck."""

    one: str
    two: str
    is_ladder: bool
    hands: int
    edges: float
    squares: float


class Strength(NamedTuple):
    figure: Estimate  # for 100 hands, above the yardstick
    is_provisional: bool


class _Link(NamedTuple):
    other: str
    edge: float
    weight: float
    variance: float  # of the edge
    ladder_hands: int


def strengths(game: str, results: Iterable[Result]) -> dict[str, Strength]:
    """Fit each pair's mean edge as the difference of two strengths, by least squares."""
    links = _links(game, results)
    weights = {bot: sum(link.weight for link in own) for bot, own in links.items()}
    fitted = dict.fromkeys(links, _UNKNOWN[game]) | {_YARDSTICK: 0.0}
    for _ in range(_SWEEPS):  # Gauss and Seidel's method
        for bot in sorted(links.keys() - {_YARDSTICK}):
            total = sum(link.weight * (fitted[link.other] + link.edge) for link in links[bot])
            fitted[bot] = total / weights[bot]
    found = {}
    for bot, own in links.items():
        margin = Z_95 * sqrt(sum(link.weight**2 * link.variance for link in own)) / weights[bot]
        figure = Estimate(*(100 * (fitted[bot] + side * margin) for side in (0, -1, 1)))
        found[bot] = Strength(figure, sum(link.ladder_hands for link in own) < LEAST_LADDER_HANDS)
    return found


def _links(game: str, results: Iterable[Result]) -> dict[str, list[_Link]]:
    pairs: dict[tuple[str, str, bool], list[Result]] = defaultdict(list)
    for result in results:
        if result.one > result.two:
            result = result._replace(one=result.two, two=result.one, edges=-result.edges)
        pairs[result.one, result.two, result.is_ladder].append(result)
    links = defaultdict(list)
    for (one, two, is_ladder), own in pairs.items():
        hands = sum(result.hands for result in own)
        edge = sum(result.edges for result in own) / hands
        spread = sum(result.squares for result in own) - hands * edge**2 + _BLUNDER[game] ** 2
        counted = min(hands, _MOST_HANDS_OF_A_PAIR)
        weight = counted * (1 if is_ladder else _CHOSEN_WEIGHT)
        for bot, other, sign in ((one, two, 1), (two, one, -1)):
            link = _Link(other, sign * edge, weight, spread / hands**2, counted * is_ladder)
            links[bot].append(link)
    return links
