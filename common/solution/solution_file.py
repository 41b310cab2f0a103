"""The shipped solution of the limit game: what the file holds, and how to read a row of it.

It is a zip archive of flat little-endian arrays, written by tests/tools/limit. The solution has
two sides. Its *play* is what `expert` does. Its *beliefs* are nearly the same, but give every move
a small chance, so that the opponent has a range on any line. All but `play` come from the beliefs.

    play NAME     a decision's chances, out of 255, for each group of hands; after the draw,
                  such rows for each number of cards that players 1 and 2 drew
    belief NAME   the same out of 65,535, for the last round
    odds NAME     the chance of each bet of the first round, or of each draw by player 1
    range NAME    a player's final groups after each draw, before the last round
    values P      what a final group is worth to player P, by cards drawn and setting
    wins P        its chance at a showdown, likewise
    holds P       the categories that P's opponent holds, by setting
    deals P       what each group of deals is worth to P above the mean
"""

import io
import os
import sys
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import product
from math import comb
from typing import Any

from drawpoker.common.rules.betting import Spot, limit_spots
from drawpoker.common.rules.ranking import Category, category_of, fast_strength
from drawpoker.common.solution.draws import BY_COUNT, DrawSums, hands_of_class, rank_classes

SOLUTION_FILE = os.path.join(os.path.dirname(__file__), "limit.zip")
VALUE_SCALE = 1024  # values are stored as (chips + MOST_WON) * VALUE_SCALE
WIN_SCALE = 4096
BELIEF_SCALE = 65_535


def draw_name(spot: Spot, player: int) -> str:
    return f"{spot.betting}{player}"


@cache
def draw_spots() -> list[Spot]:
    return [spot for betting, spot in limit_spots().items() if betting.endswith("/")]


@cache
def settings_of(player: int) -> list[tuple[Spot, int | None]]:
    """Return each spot, with the opponent's draw, in which a player moves before drawing.

    The exchanges come first, and only they have `values`.
    """
    draws = [None] if player == 1 else range(6)
    bets = [s for s in limit_spots().values() if s.player == player and not s.after_draw]
    return [*product(draw_spots(), draws), *product(bets, [None])]


@cache
def _archive() -> Any:
    import zipfile  # it would add a tenth to the start of every bot's process

    with open(SOLUTION_FILE, "rb") as file:
        return zipfile.ZipFile(io.BytesIO(file.read()))


@cache
def read_array(name: str, kind: str) -> Sequence[Any]:
    """Return an array of the file. `kind` is its type code."""
    values = array(kind, _archive().read(f"{name}.bin"))
    if sys.byteorder == "big":
        values.byteswap()
    return values


def deal_group(cards: Sequence[int]) -> int:
    return int(
        read_array("deal_groups", "H")[bisect_left(read_array("deal_keys", "Q"), deal_key(cards))]
    )


def final_group(cards: Sequence[int]) -> int:
    return group_of(fast_strength(cards))


def group_of(strength: int) -> int:
    return bisect_left(read_array("final_tops", "I"), strength)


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


def keep_weights(draws_one: bool) -> list[int]:
    """Return what each kind of hand is worth drawing to: the cube of the share that it beats.

    A draw of one card goes first for the most outs to a straight or a flush.
    """
    weights, beaten, whole = [], 0, comb(52, 5) ** 3
    for value, _, suited in rank_classes():
        beaten += hands_of_class(value)
        is_out = draws_one and (suited or category_of(value) == Category.STRAIGHT)
        weights.append(beaten**3 * 2**24 // whole + (2**30 if is_out else 0))
    return weights


@cache
def _keep_sums(draws_one: bool) -> DrawSums:
    return DrawSums(keep_weights(draws_one))


def best_keep(hand: Sequence[int], count: int) -> int:
    """Return the cards that the solution keeps when it draws `count`, as bits."""
    return max(BY_COUNT[count], key=_keep_sums(count == 1).of(hand).__getitem__)
