"""Hands, moves and scores in words."""

from collections.abc import Sequence
from typing import Any

from drawpoker.common.rules.betting import Spot, limit_spots
from drawpoker.common.rules.cards import RANK_NAMES, codes
from drawpoker.common.rules.ranking import (
    Category,
    category_of,
    fast_strength,
    ranks_of,
    showdown_order,
)
from drawpoker.common.text import counted

CATEGORY_NAMES = {
    category: category.name.replace("_", " ").title().replace("Of A", "of a")
    for category in Category
}


def category_name(category: int) -> str:
    """Return a category's printable name: 2 is "Four of a Kind"."""
    if isinstance(category, bool | float) or category not in list(Category):
        raise ValueError(f"{category!r} is not a category: hand_value gives one, from 1 to 9")
    return CATEGORY_NAMES[Category(category)]


def _plural(rank: int) -> str:
    return "Sixes" if RANK_NAMES[rank] == "Six" else RANK_NAMES[rank] + "s"


def describe(value: int) -> str:
    """Describe a strength: "Two Pair, Aces and Fives"."""
    category, ranks = category_of(value), ranks_of(value)
    match category:
        case Category.HIGH_CARD:
            detail = RANK_NAMES[ranks[0]]
        case Category.STRAIGHT | Category.FLUSH | Category.STRAIGHT_FLUSH:
            detail = f"{RANK_NAMES[ranks[0]]} high"
        case Category.TWO_PAIR:
            detail = f"{_plural(ranks[0])} and {_plural(ranks[2])}"
        case Category.FULL_HOUSE:
            detail = f"{_plural(ranks[0])} over {_plural(ranks[3])}"
        case _:
            detail = _plural(ranks[0])
    return f"{CATEGORY_NAMES[category]}, {detail}"


def explain(one: Sequence[int], two: Sequence[int]) -> str:
    """Say what decides between two hands: "the Six kicker decides"."""
    worse, better = sorted(map(fast_strength, (one, two)))
    if better == worse:
        return "the ranks are equal, and suits never break a tie"
    if category_of(better) != category_of(worse):
        return f"{CATEGORY_NAMES[category_of(better)]} beats {CATEGORY_NAMES[category_of(worse)]}"
    ranks = ranks_of(better)
    high, low = next((a, b) for a, b in zip(ranks, ranks_of(worse), strict=True) if a != b)
    if ranks.count(high) > 1:
        return f"{_plural(high)} beat {_plural(low)}"
    if high == ranks[0]:
        return f"{RANK_NAMES[high]} high beats {RANK_NAMES[low]} high"
    return f"the {RANK_NAMES[high]} kicker decides"


def showdown_entry(cards: Sequence[int]) -> dict[str, Any]:
    """Return a hand as the protocol, the history and `--json` give it."""
    value = fast_strength(cards)
    category = category_of(value)
    return {
        "cards": codes(showdown_order(cards)),
        "category": int(category),
        "name": CATEGORY_NAMES[category],
        "description": describe(value),
    }


def score_text(names: Sequence[str], wins: Sequence[int], ties: int) -> str:
    # "Player 1 0" would be hard to read.
    gap = ": " if any(name[-1:].isdigit() for name in names) else " "
    parts = [f"{name}{gap}{won:,}" for name, won in zip(names, wins, strict=True)]
    return ", ".join([*parts, counted(ties, "tie")] if ties else parts)


def signed(chips: int) -> str:
    return f"{chips:+,}" if chips else "0"


def chips_text(names: Sequence[str], chips: int) -> str:
    """Return the score of a match in which the first of `names` has won `chips`."""
    return f"{names[0]} {signed(chips)}, {names[1]} {signed(-chips)}"


def action_text(name: str, spot: Spot, action: str) -> str:
    """Return "Ann raises to 4", or "You raise to 4"."""
    word = spot.word_for(action)
    return f"{name} {word}{'' if name == 'You' else 's'}{amount_text(spot, action)}"


def amount_text(spot: Spot, action: str) -> str:
    """Return what follows an action's word: " 2" for a call, " to 8" for a raise."""
    word = spot.word_for(action)
    if word == "raise":
        before = (
            limit_spots()[spot.betting.partition("/")[0] + "/"].stakes[0] if spot.after_draw else 0
        )
        return f" to {max(spot.stakes) + spot.bet_size - before}"
    return {"call": f" {spot.to_call}", "bet": f" {spot.bet_size}"}.get(word, "")
