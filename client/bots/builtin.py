"""The built-in bots. Every command, and its --help, takes their names from here."""

import random
from typing import Any

from drawpoker.client.bots.bot import Bot
from drawpoker.client.messages import BetTurn, Turn
from drawpoker.common.advice_mark import mark_advice
from drawpoker.common.opponents.expert import expert_move
from drawpoker.common.opponents.styles import STYLES, PlayingStyle, styled_move
from drawpoker.common.opponents.textbook import textbook_bet, textbook_discard
from drawpoker.common.solution.situation import situation_at


def _as_expert(turn: Turn | BetTurn) -> Any:
    return expert_move(situation_at(turn), turn.hand)


def _in_style(style: PlayingStyle) -> Bot:
    def move(turn: Turn | BetTurn) -> Any:
        return styled_move(style, situation_at(turn), turn.hand)

    return Bot(exchange=move, bet=move)


BOTS = {
    "pat": Bot(exchange=lambda turn: [], bet=lambda turn: "call"),
    "random": Bot(
        exchange=lambda turn: random.sample(turn.cards, random.randint(0, 5)),
        bet=lambda turn: random.choice(turn.legal),
    ),
    "textbook": Bot(
        exchange=lambda turn: textbook_discard(turn.cards),
        bet=lambda turn: textbook_bet(turn.cards, turn.betting, turn.to_call),
    ),
    "expert": Bot(exchange=_as_expert, bet=_as_expert),
    **{name: _in_style(style) for name, style in STYLES.items()},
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


def built_in(name: str) -> Bot:
    """Return a built-in bot, which has `exchange(turn)` and `bet(turn)`."""
    if not isinstance(name, str) or name not in BOTS:
        raise ValueError(f"the built-in bots are {', '.join(BOTS)}, not {name!r}")
    mark_advice()
    return BOTS[name]
