"""The built-in bots by name. The kit, the dealer and every --help take them from here."""

import random
from collections.abc import Callable, Sequence
from functools import partial

from drawpoker.common.opponents.expert import expert_move
from drawpoker.common.opponents.styles import STYLES, styled_move
from drawpoker.common.opponents.textbook import textbook_bet, textbook_discard
from drawpoker.common.solution.situation import Situation

# From what a player sees, and the hand's number, to an action or the cards to throw away.
Strategy = Callable[[Situation, int], str | Sequence[int]]


def _pat(situation: Situation, hand: int) -> str | list[int]:
    return "call" if situation.is_bet else []


def _random(situation: Situation, hand: int) -> str | list[int]:
    if situation.is_bet:
        return random.choice(situation.spot.legal)
    return random.sample(situation.cards, random.randint(0, 5))


def _textbook(situation: Situation, hand: int) -> str | list[int]:
    if situation.is_bet:
        return textbook_bet(situation.cards, situation.betting, situation.spot.to_call)
    return textbook_discard(situation.cards)


STRATEGIES: dict[str, Strategy] = {
    "pat": _pat,
    "random": _random,
    "textbook": _textbook,
    "expert": expert_move,
    **{name: partial(styled_move, style) for name, style in STYLES.items()},
}
DESCRIPTIONS = {
    "pat": "keeps all five, and only calls",
    "random": "makes any legal move",
    "novice": "makes a beginner's mistakes, in drawing too",
    "station": "calls too much, and seldom raises",
    "maniac": "raises and bluffs too much",
    "rock": "folds too much, and seldom bluffs",
    "textbook": "follows rules of thumb, and never bluffs",
    "regular": "is sound, with small leaks",
    "expert": "plays as well as we know how",
}
BOTS_HELP = (
    "built-in bots (with no betting, novice to regular just err less and less):\n"
    + "\n".join(f"  {name:<10}{description}" for name, description in DESCRIPTIONS.items())
)
