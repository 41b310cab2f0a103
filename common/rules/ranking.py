"""Which hand beats which.

`rank_strength` is the definition. Everything else remembers or unpacks its answers.
A strength holds the category above five ranks of four bits each, in showdown order.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import cache

from drawpoker.common.rules.cards import Cards, check_hand

Holding = tuple[Cards, int]  # five cards in showdown order, and their strength


class Category(IntEnum):
    """The kinds of hand, best first."""

    STRAIGHT_FLUSH = 1
    FOUR_OF_A_KIND = 2
    FULL_HOUSE = 3
    FLUSH = 4
    STRAIGHT = 5
    THREE_OF_A_KIND = 6
    TWO_PAIR = 7
    ONE_PAIR = 8
    HIGH_CARD = 9


# By the number of different ranks, and the size of the largest group.
_GROUPED = {
    (2, 4): Category.FOUR_OF_A_KIND,
    (2, 3): Category.FULL_HOUSE,
    (3, 3): Category.THREE_OF_A_KIND,
    (3, 2): Category.TWO_PAIR,
    (4, 2): Category.ONE_PAIR,
}
_BY_TOP_BITS = {10 - category: category for category in Category}
_ACE = 12


def rank_strength(ranks: Sequence[int], suited: bool) -> int:
    """Return the strength of five ranks (0 is a Two, 12 an Ace)."""
    order = sorted(ranks, reverse=True)
    different = len(set(ranks))
    if different < 5:
        order.sort(key=ranks.count, reverse=True)
        category = _GROUPED[different, ranks.count(order[0])]
    elif order[0] - order[4] == 4 or order == [_ACE, 3, 2, 1, 0]:
        if order[0] - order[4] != 4:
            order = [3, 2, 1, 0, _ACE]
        category = Category.STRAIGHT_FLUSH if suited else Category.STRAIGHT
    else:
        category = Category.FLUSH if suited else Category.HIGH_CARD
    a, b, c, d, e = order
    return (10 - category) << 20 | a << 16 | b << 12 | c << 8 | d << 4 | e


def category_of(value: int) -> Category:
    return _BY_TOP_BITS[value >> 20]


def ranks_of(value: int) -> list[int]:
    """Return a strength's five ranks in showdown order."""
    return [value >> shift & 15 for shift in (16, 12, 8, 4, 0)]


# No rank stands five times, so a sum of powers of five identifies the ranks.
RANK_KEY: tuple[int, ...] = tuple(5 ** (card % 13) for card in range(52))
_SUIT = tuple(card // 13 for card in range(52))
# Filled as hands turn up, so that no command pays for the table when it starts.
_PLAIN: dict[int, int] = {}
_SUITED: dict[int, int] = {}


def fast_strength(cards: Sequence[int]) -> int:
    """`strength` without the checks, for cards known to make a hand."""
    a, b, c, d, e = cards
    table = _SUITED if _SUIT[a] == _SUIT[b] == _SUIT[c] == _SUIT[d] == _SUIT[e] else _PLAIN
    key = RANK_KEY[a] + RANK_KEY[b] + RANK_KEY[c] + RANK_KEY[d] + RANK_KEY[e]
    try:
        return table[key]
    except KeyError:
        value = table[key] = rank_strength([card % 13 for card in cards], table is _SUITED)
        return value


@cache
def _showdown_key(value: int) -> Callable[[int], int]:
    """Return the sort key that puts a hand of this strength in showdown order."""
    places = bytearray(52)
    for place, rank in enumerate(ranks_of(value)):
        places[rank::13] = range(4 * place, 4 * place + 4)
    return bytes(places).__getitem__


def ranked(cards: Sequence[int]) -> Holding:
    value = fast_strength(cards)
    return tuple(sorted(cards, key=_showdown_key(value))), value


def showdown_order(cards: Sequence[int]) -> Cards:
    """Larger groups first, then higher ranks, then spades, clubs, diamonds, hearts."""
    return ranked(cards)[0]


def winner_of(one: int, two: int) -> int:
    """Return 1 or 2 for the greater of two numbers, 0 if they are equal."""
    return 0 if one == two else 1 if one > two else 2


def strength(cards: Iterable[int]) -> int:
    """Return a number that is greater for a better hand. Only its order has meaning."""
    return fast_strength(check_hand(cards))


def hand_value(cards: Iterable[int]) -> Category:
    """Return a hand's category, from 1 (Straight Flush) to 9 (High Card)."""
    return category_of(strength(cards))


def who_wins(a: Iterable[int], b: Iterable[int]) -> int:
    """Return 1 if hand `a` is better, 2 if `b` is, and 0 for a tie."""
    return winner_of(strength(a), strength(b))


def is_straight_flush(cards: Iterable[int]) -> bool:
    return hand_value(cards) is Category.STRAIGHT_FLUSH


def is_four_of_a_kind(cards: Iterable[int]) -> bool:
    return hand_value(cards) is Category.FOUR_OF_A_KIND


def is_full_house(cards: Iterable[int]) -> bool:
    return hand_value(cards) is Category.FULL_HOUSE


def is_flush(cards: Iterable[int]) -> bool:
    return hand_value(cards) is Category.FLUSH


def is_straight(cards: Iterable[int]) -> bool:
    return hand_value(cards) is Category.STRAIGHT


def is_three_of_a_kind(cards: Iterable[int]) -> bool:
    return hand_value(cards) is Category.THREE_OF_A_KIND


def is_two_pair(cards: Iterable[int]) -> bool:
    return hand_value(cards) is Category.TWO_PAIR


def is_one_pair(cards: Iterable[int]) -> bool:
    return hand_value(cards) is Category.ONE_PAIR
