"""The draw adviser: exact outcomes for all 32 ways to exchange.

For any set of cards, a *total* sums the outcomes of every hand that contains the set.
Suits matter to a total only through flushes, so totals are tabled by ranks, with a
correction for sets of one suit. The draws for the cards that you keep are the hands
that contain those and none that you threw away: inclusion-exclusion over 32 totals.

A total is one integer that holds nine counts and a sum of winning chances, so a
single subtraction handles all ten.
"""

import os
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from math import comb

from drawpoker.common.rules.cards import check_hand
from drawpoker.common.rules.ranking import RANK_KEY, category_of, rank_strength

# How many of the 2,598,960 hands fall in each category, best first.
HANDS_IN_CATEGORY = (40, 624, 3_744, 5_108, 10_200, 54_912, 123_552, 1_098_240, 1_302_540)
OPPONENT_FILE = os.path.join(os.path.dirname(__file__), "opponent.txt")

_COUNTS = struct.Struct("<9I")
_WIN_SHIFT = 8 * _COUNTS.size
_CERTAIN = 2**24
# A subset of the hand is five bits, set for the cards kept.
_DRAWS = [comb(47, 5 - kept.bit_count()) for kept in range(32)]
_EXCLUSIONS = [
    (kept, kept | bit) for bit in (1, 2, 4, 8, 16) for kept in range(32) if not kept & bit
]
_FEWEST_FIRST = sorted(range(32), key=_DRAWS.__getitem__)


@dataclass(slots=True)  # not frozen: those are much slower to make, and `advise` makes 32
class Option:
    """One way to exchange."""

    discard: tuple[int, ...]
    draws: int  # how many different draws there are
    counts: tuple[int, ...]  # how many of them end in each category, 1 to 9; exact
    win: float  # the estimated chance to win, a tie counting half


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


def _opponent_weights(drew: int | None) -> list[int]:
    """Return how often the opponent ends with each kind of hand, worst first."""
    label = "any" if drew is None else str(drew)
    with open(OPPONENT_FILE, encoding="ascii") as file:
        rows = dict(line.split(":") for line in file if not line.startswith("#"))
    return list(map(int, next(rows[key] for key in rows if label in key.split()).split()))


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


@cache
def _totals(opponent_drew: int | None) -> tuple[dict[int, int], dict[int, int]]:
    """Return totals by rank key: for cards of mixed suits, and for cards of one suit."""
    weights = _opponent_weights(opponent_drew)
    whole, beaten = sum(weights), 0
    plain: dict[int, int] = {}
    flushes: dict[int, int] = {}
    for (value, key, suited), weight in zip(rank_classes(), weights, strict=True):
        win = (2 * beaten + weight) * _CERTAIN // (2 * whole)
        beaten += weight
        outcome = win << _WIN_SHIFT | 1 << 32 * (category_of(value) - 1)
        (flushes if suited else plain)[key] = outcome
    corrections = {key: outcome - plain[key] for key, outcome in flushes.items()}
    _add_subsets(plain, 4)
    _add_subsets(corrections, 1)
    corrections[0] *= 4  # the empty set belongs to every suit
    return plain, {key: plain[key] + change for key, change in corrections.items()}


def advise(cards: Iterable[int], opponent_drew: int | None = None) -> list[Option]:
    """Return all 32 ways to exchange, best first; among equals, the fewest cards first."""
    hand = check_hand(cards)
    if opponent_drew is not None and (
        type(opponent_drew) is not int or not 0 <= opponent_drew <= 5
    ):
        raise ValueError(f"opponent_drew is None or a number from 0 to 5, not {opponent_drew!r}")
    plain, suited = _totals(opponent_drew)

    keys, suits = [0], [15]
    discards: list[tuple[int, ...]] = [()]
    for card in hand:
        key, suit = RANK_KEY[card], 1 << card // 13
        keys += [other + key for other in keys]
        suits += [other & suit for other in suits]
        discards = [(*thrown, card) for thrown in discards] + discards
    totals = [suited[key] if suit else plain[key] for key, suit in zip(keys, suits, strict=True)]
    for kept, larger in _EXCLUSIONS:
        totals[kept] -= totals[larger]

    wins = [
        (total >> _WIN_SHIFT) / (draws * _CERTAIN)
        for total, draws in zip(totals, _DRAWS, strict=True)
    ]
    counts = _COUNTS.unpack_from
    return [
        Option(
            discards[kept], _DRAWS[kept], counts(totals[kept].to_bytes(44, "little")), wins[kept]
        )
        for kept in sorted(_FEWEST_FIRST, key=wins.__getitem__, reverse=True)
    ]
