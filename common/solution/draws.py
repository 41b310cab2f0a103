"""Exact sums over all the draws of each of the 32 ways to exchange.

For any set of cards, a *total* sums a number over every hand that contains the set.
Suits matter to a total only through flushes, so totals are tabled by ranks, with a
correction for sets of one suit. The draws for the cards that you keep are the hands
that contain those and none that you threw away: inclusion-exclusion over 32 totals.

The number may be a long integer that holds many side by side, so that one subtraction
handles them all.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb
from operator import itemgetter, sub

from drawpoker.common.rules.cards import Cards
from drawpoker.common.rules.ranking import RANK_KEY, Category, category_of, rank_strength

# A way to exchange is five bits, set for the cards kept.
DRAWS = [comb(47, 5 - kept.bit_count()) for kept in range(32)]
FEWEST_FIRST = sorted(range(32), key=DRAWS.__getitem__)
BY_COUNT = [[kept for kept in range(32) if kept.bit_count() == 5 - count] for count in range(6)]
_SUBSETS = [[part for part in range(32) if part & whole == part] for whole in range(32)]
_WAYS_TO_CHOOSE_SUITS = {
    Category.STRAIGHT_FLUSH: 4,
    Category.FOUR_OF_A_KIND: 4,
    Category.FULL_HOUSE: 4 * 6,
    Category.FLUSH: 4,
    Category.STRAIGHT: 4**5 - 4,
    Category.THREE_OF_A_KIND: 4 * 4**2,
    Category.TWO_PAIR: 6 * 6 * 4,
    Category.ONE_PAIR: 6 * 4**3,
    Category.HIGH_CARD: 4**5 - 4,
}


@cache
def rank_classes() -> list[tuple[int, int, bool]]:
    """Return the strength, rank key and suitedness of all 7,462 kinds of hand, worst first."""
    classes = []
    for ranks in combinations_with_replacement(range(13), 5):
        a, b, c, d, e = ranks
        key = RANK_KEY[a] + RANK_KEY[b] + RANK_KEY[c] + RANK_KEY[d] + RANK_KEY[e]
        if a != e:
            classes.append((rank_strength(ranks, False), key, False))
        if a < b < c < d < e:
            classes.append((rank_strength(ranks, True), key, True))
    return sorted(classes)


def hands_of_class(value: int) -> int:
    return _WAYS_TO_CHOOSE_SUITS[category_of(value)]


def thrown(hand: Sequence[int], kept: int) -> Cards:
    return tuple([card for place, card in enumerate(hand) if not kept >> place & 1])


def kept_by(hand: Sequence[int], discard: Sequence[object]) -> int:
    return sum(1 << place for place, card in enumerate(hand) if card not in discard)


class DrawSums:
    def __init__(self, numbers: Iterable[int]) -> None:
        """Take a number for each of `rank_classes`."""
        plain: dict[int, int] = {}
        flushes: dict[int, int] = {}
        for (_, key, suited), number in zip(rank_classes(), numbers, strict=True):
            (flushes if suited else plain)[key] = number
        corrections = {key: number - plain[key] for key, number in flushes.items()}
        _add_subsets(plain, 4)
        _add_subsets(corrections, 1)
        corrections[0] *= 4  # the empty set belongs to every suit
        self._plain = plain
        self._suited = flushes | {
            key: plain[key] + change for key, change in corrections.items() if key not in flushes
        }

    def of(self, hand: Sequence[int]) -> list[int]:
        """Return the sum over the final hands of each way to exchange."""
        keys, suits = [0], [0, 0, 0, 0]
        for place, card in enumerate(hand):
            key = RANK_KEY[card]
            keys += [other + key for other in keys]
            suits[card // 13] |= 1 << place
        totals = [*itemgetter(*keys)(self._plain)]
        for cards_of_suit in suits:
            for kept in _SUBSETS[cards_of_suit]:
                totals[kept] = self._suited[keys[kept]]
        # Exclude the hands that hold the lowest bit's card, and rotate the bits for the next.
        for _ in range(5):
            holding = totals[1::2]
            totals = [*map(sub, totals[::2], holding), *holding]
        return totals

    def without(self, kept: Sequence[int], gone: Sequence[int]) -> tuple[int, int]:
        """Return the sum over the hands that hold `kept` and none of `gone`, and their number."""
        total = 0
        for size in range(6 - len(kept)):
            for extra in combinations(gone, size):
                cards = (*kept, *extra)
                totals = self._plain if len({card // 13 for card in cards}) > 1 else self._suited
                total += (-1) ** size * totals[sum(RANK_KEY[card] for card in cards)]
        return total, comb(52 - len(kept) - len(gone), 5 - len(kept))


def _add_subsets(totals: dict[int, int], copies: int) -> None:
    """Extend totals for five cards to all fewer, in a deck with `copies` of each rank."""
    for size in range(4, -1, -1):
        for keys in combinations_with_replacement(RANK_KEY[:13], size):
            if copies == 1 and len(set(keys)) < size:
                continue
            key, total = sum(keys), 0
            for extra in RANK_KEY[:13]:
                if left := copies - keys.count(extra):
                    total += left * totals[key + extra]
            # Each hand was reached once through every card that the set lacks.
            totals[key] = total // (5 - size)
