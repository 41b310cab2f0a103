"""The draw adviser: exact outcomes for all 32 ways to exchange, and the chance to win."""

import os
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from operator import truediv

from drawpoker.common.advice_mark import mark_advice
from drawpoker.common.rules.cards import Cards, check_hand
from drawpoker.common.rules.ranking import category_of
from drawpoker.common.solution.draws import DRAWS, FEWEST_FIRST, DrawSums, rank_classes, thrown

# How many of the 2,598,960 hands fall in each category, best first.
HANDS_IN_CATEGORY = (40, 624, 3_744, 5_108, 10_200, 54_912, 123_552, 1_098_240, 1_302_540)
# The final hands of the opponent that the advice allows for, and those of `expert`.
OPPONENT_FILE = os.path.join(os.path.dirname(__file__), "opponent.txt")
EXPERT_FILE = os.path.join(os.path.dirname(__file__), "expert.txt")

_COUNTS = struct.Struct("<9I")
_WIN_SHIFT = 8 * _COUNTS.size
CERTAIN = 2**24
_WHOLES = [draws * CERTAIN for draws in DRAWS]


@dataclass(slots=True)  # not frozen: those are much slower to make, and `advise` makes 32
class Option:
    """One way to exchange."""

    discard: tuple[int, ...]
    draws: int  # how many different draws there are
    counts: tuple[int, ...]  # how many of them end in each category, 1 to 9; exact
    win: float  # the estimated chance to win, a tie counting half


def opponent_weights(path: str, drew: int | None) -> list[int]:
    """Return how often the opponent ends with each kind of hand, worst first."""
    label = "any" if drew is None else str(drew)
    with open(path, encoding="ascii") as file:
        rows = dict(line.split(":") for line in file if not line.startswith("#"))
    return list(map(int, next(rows[key] for key in rows if label in key.split()).split()))


def _chances(weights: Sequence[int]) -> list[int]:
    """Return the chance that each kind of hand wins, worst first, out of CERTAIN."""
    whole = sum(weights)
    beaten = accumulate(weights, initial=0)
    return [(2 * b + w) * CERTAIN // (2 * whole) for b, w in zip(beaten, weights, strict=False)]


@cache
def win_sums(path: str, opponent_drew: int | None) -> DrawSums:
    return DrawSums(_chances(opponent_weights(path, opponent_drew)))


@cache
def _outcome_sums(opponent_drew: int | None) -> DrawSums:
    """Each number holds nine counts, one for each category, under the chance to win."""
    chances = _chances(opponent_weights(OPPONENT_FILE, opponent_drew))
    return DrawSums(
        win << _WIN_SHIFT | 1 << 32 * (category_of(value) - 1)
        for (value, _, _), win in zip(rank_classes(), chances, strict=True)
    )


def win_chances(
    hand: Sequence[int], opponent_drew: int | None, path: str = OPPONENT_FILE
) -> list[float]:
    """Return each option's `win` alone, by the cards kept."""
    return list(map(truediv, win_sums(path, opponent_drew).of(hand), _WHOLES))


def best_discard(hand: Sequence[int], opponent_drew: int | None) -> Cards:
    return thrown(hand, max(FEWEST_FIRST, key=win_chances(hand, opponent_drew).__getitem__))


def advise(cards: Iterable[int], opponent_drew: int | None = None) -> list[Option]:
    """Return all 32 ways to exchange, best first; among equals, the fewest cards first."""
    mark_advice()
    hand = check_hand(cards)
    if opponent_drew is not None and (
        type(opponent_drew) is not int or not 0 <= opponent_drew <= 5
    ):
        raise ValueError(f"opponent_drew is None or a number from 0 to 5, not {opponent_drew!r}")
    totals = _outcome_sums(opponent_drew).of(hand)
    discards: list[Cards] = [()]
    for card in hand:
        discards = [(*others, card) for others in discards] + discards
    wins = [(total >> _WIN_SHIFT) / whole for total, whole in zip(totals, _WHOLES, strict=True)]
    counts = _COUNTS.unpack_from
    return [
        Option(discards[kept], DRAWS[kept], counts(totals[kept].to_bytes(44, "little")), wins[kept])
        for kept in sorted(FEWEST_FIRST, key=wins.__getitem__, reverse=True)
    ]
