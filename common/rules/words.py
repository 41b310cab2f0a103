"""Hands, moves and scores in words."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from drawpoker.common.rules.betting import VARIANTS, Spot, limit_spots, steps_of
from drawpoker.common.rules.cards import RANK_NAMES, codes
from drawpoker.common.rules.ranking import (
    Category,
    category_of,
    fast_strength,
    ranks_of,
    showdown_order,
)
from drawpoker.common.rules.score import Score
from drawpoker.common.text import counted

CATEGORY_NAMES = {
    category: category.name.replace("_", " ").title().replace("Of A", "of a")
    for category in Category
}


class Pronoun(StrEnum):
    YOU = "You"


# Stands wherever a name does, for whoever reads the text. Test it with `is`: a player may have
# the same letters for a name.
YOU: str = Pronoun.YOU


def category_name(category: int) -> str:
    """Return a category's printable name: 2 is "Four of a Kind"."""
    if isinstance(category, bool | float) or category not in list(Category):
        raise ValueError(f"{category!r} is not a category: hand_value gives one, from 1 to 9")
    return CATEGORY_NAMES[Category(category)]


def holding_text(category: Category) -> str:
    """Return what a player has: "Two Pair", or "a Flush"."""
    is_whole = category <= Category.STRAIGHT and category != Category.FOUR_OF_A_KIND
    return f"a {CATEGORY_NAMES[category]}" if is_whole else CATEGORY_NAMES[category]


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


def describe_to_holder(cards: Sequence[int]) -> str:
    """To a beginner, "High Card" sounds like a good hand."""
    value = fast_strength(cards)
    return describe(value) + (" (no pair)" if category_of(value) == Category.HIGH_CARD else "")


def explain(one: Sequence[int], two: Sequence[int]) -> str:
    """Say what decides between two hands: "Jacks beat Eights"."""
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
    return f"{RANK_NAMES[high]} beats {RANK_NAMES[low]} as next highest card"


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


def price_text(spot: Spot, action: str) -> str:
    """Return what follows an action's verb: " 2", " to 8", or nothing."""
    match spot.word_for(action):
        case "call":
            return f" {spot.to_call}"
        case "bet":
            return f" {spot.bet_size}"
        case "raise":
            first_round, slash, _ = spot.betting.partition("/")
            before = limit_spots()[first_round + slash].stakes[0] if slash else 0
            return f" to {max(spot.stakes) + spot.bet_size - before}"
    return ""


def choice_text(spot: Spot, action: str) -> str:
    """Return an action with its price: "check", "call 2" or "raise to 8"."""
    return spot.word_for(action) + price_text(spot, action)


def does(name: str, verb: str) -> str:
    """Return "Ann wins", or "You win"."""
    return f"{name} {verb}" if name is YOU else f"{name} {verb}s"


def apart_from_you(name: str) -> str:
    """Quote a name that would pass for the reader in "You 1, You 0"."""
    return f'"{name}"' if name == YOU else name


def mid_sentence(name: str) -> str:
    return "you" if name is YOU else name


def possessive(name: str) -> str:
    return "Your" if name is YOU else f"{name}'s"


def bet_text(name: str, betting: str, timed_out: bool = False) -> str:
    """Tell the last action of `betting`: "Ann raises to 4."."""
    spot, action = steps_of(betting)[-1]
    late = " (out of time)" if timed_out else ""
    return f"{does(name, spot.word_for(action))}{price_text(spot, action)}{late}."


def draw_text(name: str, count: int, timed_out: bool = False) -> str:
    if timed_out:
        return f"{name} ran out of time and kept all five."
    return f"{name} exchanged {counted(count, 'card')}." if count else f"{name} kept all five."


def winner_text(names: Sequence[str], winner: int, chips: int = 0) -> str:
    """Return "Ann wins 4 chips", or "Tie". `winner` counts `names` from 1."""
    if not winner:
        return "Tie"
    verdict = does(names[winner - 1], "win")
    return f"{verdict} {counted(abs(chips), 'chip')}" if chips else verdict


def ending_text(names: Sequence[str], reason: str, winner: int) -> str:
    """Tell how a match ended: "Ann wins by forfeit". `winner` counts `names` from 1."""
    if reason == "shutdown":
        return "The dealer stopped the match"
    if not winner:
        return "The match is tied"
    return f"{winner_text(names, winner)} {'by forfeit' if reason == 'forfeit' else 'the match'}"


def signed(chips: int) -> str:
    return f"{chips:+,}" if chips else "0"


def score_text(names: Sequence[str], score: Score, game: str) -> str:
    """Return "Ann 3, Ben 1, 1 tie", or with betting "Ann +4, Ben -4". `score` is Ann's."""
    one, two = names
    if VARIANTS[game].has_bets:
        return f"{one} {signed(score.chips)}, {two} {signed(-score.chips)}"
    gap = ": " if one[-1:].isdigit() or two[-1:].isdigit() else " "  # not "Player 1 0"
    text = f"{one}{gap}{score.wins:,}, {two}{gap}{score.losses:,}"
    return f"{text}, {counted(score.ties, 'tie')}" if score.ties else text


def rate_text(score: Score, game: str) -> str:
    """Return the share of hands won, or with betting the chips per 100 hands."""
    return f"{score.chips_per_100:+z,.1f}" if VARIANTS[game].has_bets else f"{score.share:.1%}"
