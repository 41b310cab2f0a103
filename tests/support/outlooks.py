"""What `outlook` says in the games of `expert` against itself, beside what then happens."""

from drawpoker.common import Category, Game, hand_value, outlook, shuffle_deck
from drawpoker.common.advice.outlook import exchange_wins
from drawpoker.common.opponents.expert import expert_move
from drawpoker.common.rules.game import make_move
from drawpoker.common.solution.draws import thrown
from drawpoker.common.solution.ranges import SOLVED
from drawpoker.common.solution.situation import situation_in


def stated_and_true(name, hands):
    """Yield what is foretold, its stated chance, and 1 if it came true, or 0."""
    for hand in range(1, hands + 1):
        game = Game(shuffle_deck(1, hand=hand), name)
        while player := game.to_move:
            view, situation = outlook(game), situation_in(game)
            yield "win", view.win, _showdown(game.copy(), hand)
            held = hand_value(game.cards(3 - player))
            for category, share in zip(Category, view.range, strict=True):
                yield "range", share, held == category
            move = expert_move(situation, hand)
            if "fold" in game.legal and game.betting.endswith("r"):
                yield "fold", SOLVED.bet_odds(situation.spot, situation.draws)[0], move == "fold"
            make_move(game, move)


def _showdown(game, hand):
    """Both only call from here. The mover draws to win most often, and the other as `expert`."""
    me = game.to_move
    while game.to_move:
        situation = situation_in(game)
        if situation.is_bet:
            game.bet("call")
        elif game.to_move == me:
            wins = exchange_wins(situation)
            game.exchange(thrown(situation.cards, wins.index(max(wins))))
        else:
            game.exchange(expert_move(situation, hand))
    return game.winner == me if game.winner else 0.5
