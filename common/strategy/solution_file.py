"""The shipped solution of the limit game: what the file holds, and how to read a row of it.

It is a zip archive of flat little-endian arrays, written by tests/tools/limit. A member that
holds a decision has a row of chances, out of 255, for each group of hands; after the draw it has
such rows for each number of cards that players 1 and 2 drew.
"""

import os
import sys
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from math import comb
from typing import Any

from drawpoker.common.rules.betting import Spot, limit_spots
from drawpoker.common.rules.ranking import fast_strength
from drawpoker.common.strategy.draws import BY_COUNT, DrawSums, hands_of_class, rank_classes

SOLUTION_FILE = os.path.join(os.path.dirname(__file__), "limit.zip")
# Where the solution never goes, its range is that of the hands that would go there by mistake.
TREMBLE = 1e-5
VALUE_SCALE = 1024  # values are stored as (chips + MOST_WON) * VALUE_SCALE


def draw_name(spot: Spot, player: int) -> str:
    return f"{spot.betting}{player}"


def draw_spots() -> list[Spot]:
    return [spot for betting, spot in limit_spots().items() if betting.endswith("/")]


@cache
def read_array(name: str, kind: str) -> Sequence[Any]:
    """Return an array of the file. `kind` is its type code."""
    import zipfile  # it would add a tenth to the start of every bot's process

    with zipfile.ZipFile(SOLUTION_FILE) as archive:
        values = array(kind, archive.read(f"{name}.bin"))
    if sys.byteorder == "big":
        values.byteswap()
    return values


def deal_group(cards: Sequence[int]) -> int:
    return int(
        read_array("deal_groups", "H")[bisect_left(read_array("deal_keys", "Q"), deal_key(cards))]
    )


def final_group(cards: Sequence[int]) -> int:
    return bisect_left(read_array("final_tops", "I"), fast_strength(cards))


def final_groups() -> int:
    return len(read_array("final_tops", "I"))


def row_of(name: str, choices: int, number: int) -> Sequence[int]:
    return read_array(f"play {name}", "B")[choices * number : choices * (number + 1)]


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
