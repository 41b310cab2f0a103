"""The built-in bots."""

import random

from drawpoker.client.bots.kit import Exchange
from drawpoker.common.strategy.adviser import advise
from drawpoker.common.strategy.textbook import textbook_discard

BOTS: dict[str, Exchange] = {
    "pat": lambda turn: [],
    "random": lambda turn: random.sample(turn.cards, random.randint(0, 5)),
    "textbook": lambda turn: textbook_discard(turn.cards),
    "expert": lambda turn: advise(turn.cards, turn.opponent_drew)[0].discard,
}
