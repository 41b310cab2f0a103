"""A person's skill from their moves, and the bots' strengths from their results. It has no I/O."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from drawpoker.common.advice.review import LEAST_HANDS, Costs
from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.common.stats import Z_95, Estimate

MOVES_THAT_COUNT = 2000
LADDER_MATCHES_THAT_COUNT = 20  # of each bot
LEAST_HOUSE_HANDS = 1000  # of the ladder, under which a bot is provisional
_MOST_WITH_THE_HOUSE, _MOST_WITH_A_MEMBER = 1000, 200  # hands that add to a pair's weight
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
    is_honest: bool  # the club has made the pair, and one of them is a house bot


Links = Mapping[str, Sequence[_Link]]  # by bot


def strengths(game: str, results: Iterable[Result]) -> dict[str, Strength]:
    """Fit each pair's mean edge as the difference of two strengths, by least squares."""
    links = _links(game, results)
    honest = {bot: [link for link in own if link.is_honest] for bot, own in links.items()}
    known = _fit(game, {bot: own for bot, own in honest.items() if own})
    known = {link.other: known[link.other] for link in honest.get(_YARDSTICK, ())}  # on one scale
    fitted = _fit(
        game, {bot: [_credible(bot, link, known) for link in links[bot]] for bot in links}
    )
    found = {}
    for bot, own in links.items():
        spread = sqrt(sum(link.weight**2 * link.variance for link in own))
        margin = Z_95 * spread / sum(link.weight for link in own)
        figure = Estimate(*(100 * (fitted[bot] + side * margin) for side in (0, -1, 1)))
        found[bot] = Strength(figure, sum(link.weight for link in honest[bot]) < LEAST_HOUSE_HANDS)
    return found


def _fit(game: str, links: Links) -> dict[str, float]:
    fitted = dict.fromkeys(links, _UNKNOWN[game]) | {_YARDSTICK: 0.0}
    weights = {bot: sum(link.weight for link in links[bot]) for bot in sorted(links)}
    weights.pop(_YARDSTICK, None)
    for _ in range(_SWEEPS):  # Gauss and Seidel's method
        for bot, weight in weights.items():
            total = sum(link.weight * (fitted[link.other] + link.edge) for link in links[bot])
            fitted[bot] = total / weight
    return fitted


def _credible(bot: str, link: _Link, known: Mapping[str, float]) -> _Link:
    """A partner could throw its matches, so they may stray from the house's only as chance does."""
    if link.is_honest or not {bot, link.other} <= known.keys():
        return link
    expected, margin = known[bot] - known[link.other], Z_95 * sqrt(link.variance)
    return link._replace(edge=min(max(link.edge, expected - margin), expected + margin))


def _links(game: str, results: Iterable[Result]) -> Links:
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
        has_house = one in STRATEGIES or two in STRATEGIES
        weight = min(hands, _MOST_WITH_THE_HOUSE if has_house else _MOST_WITH_A_MEMBER)
        terms = weight * (1 if is_ladder else _CHOSEN_WEIGHT), spread / hands**2
        links[one].append(_Link(two, edge, *terms, is_ladder and has_house))
        links[two].append(_Link(one, -edge, *terms, is_ladder and has_house))
    return links
