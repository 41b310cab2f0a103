"""Decisions to judge."""

import random

from drawpoker.common import Game, parse_cards, shuffle_deck
from drawpoker.common.rules.ranking import showdown_order
from drawpoker.common.solution.situation import Situation


def situation(cards, betting="", drew=None, opponent_drew=None, is_bet=True):
    return Situation(showdown_order(parse_cards(cards)), is_bet, betting, drew, opponent_drew)


def positions(count, name="limit"):
    """Yield each decision of hands that are played at random."""
    rng = random.Random(1)
    for hand in range(1, count + 1):
        game = Game(shuffle_deck(1, hand=hand), name)
        while game.to_move:
            yield game.copy()
            if game.phase == "bet":
                game.bet(rng.choice(game.legal[-2:]))
            else:
                game.exchange(rng.sample(game.cards(game.to_move), rng.randint(0, 5)))
