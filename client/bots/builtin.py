"""The built-in bots."""

import random

from drawpoker.client.bots.kit import Bot
from drawpoker.client.messages import BetTurn
from drawpoker.common.strategy.adviser import advise
from drawpoker.common.strategy.textbook import textbook_bet, textbook_discard


def _bet_by_the_book(turn: BetTurn) -> str:
    return textbook_bet(turn.cards, turn.betting, turn.to_call)


BOTS = {
    "pat": Bot(lambda turn: [], bet=lambda turn: "call"),
    "random": Bot(
        lambda turn: random.sample(turn.cards, random.randint(0, 5)),
        bet=lambda turn: random.choice(turn.legal),
    ),
    "textbook": Bot(lambda turn: textbook_discard(turn.cards), bet=_bet_by_the_book),
    "expert": Bot(
        lambda turn: advise(turn.cards, turn.opponent_drew)[0].discard, bet=_bet_by_the_book
    ),
}
