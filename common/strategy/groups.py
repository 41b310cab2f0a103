"""How the solution sees a hand. The solver and the players of its table share this."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from math import comb

from drawpoker.common.strategy.draws import BY_COUNT, DrawSums, hands_of_class, rank_classes


def deal_key(cards: Sequence[int]) -> int:
    """Return a number that is the same for deals which differ only in the names of suits."""
    suits = [0, 0, 0, 0]
    for card in cards:
        suits[card // 13] |= 1 << card % 13
    a, b, c, d = sorted(suits)
    return a << 39 | b << 26 | c << 13 | d


def keep_weights() -> list[int]:
    """Return what each kind of hand is worth drawing to: the cube of the share that it beats."""
    counts = [hands_of_class(value, suited) for value, _, suited in rank_classes()]
    return [beaten**3 * 2**24 // comb(52, 5) ** 3 for beaten in accumulate(counts)]


@cache
def _keep_sums() -> DrawSums:
    return DrawSums(keep_weights())


def best_keeps(hand: Sequence[int]) -> list[int]:
    """Return the cards that the solution keeps, as bits, for each number of cards drawn."""
    worth = _keep_sums().of(hand).__getitem__
    return [max(ways, key=worth) for ways in BY_COUNT]
