"""`Game` and the ranking of hands, against other libraries."""

import random
import time
from functools import partial

from drawpoker.common import card_code, shuffle_deck
from drawpoker.common.rules.game import Game
from drawpoker.common.rules.ranking import fast_strength
from tests.bench.harness import against, medians

NO_PEERS = "needs `pip install '.[bench]'`"


def _hands(count):
    return [shuffle_deck(1, hand=hand)[:5] for hand in range(1, count + 1)]


def _each(function, calls):
    """Return the time of one call. Arguments are made beforehand, in each library's own form."""
    start = time.perf_counter()
    for arguments in calls:
        function(*arguments)
    return (time.perf_counter() - start) / len(calls)


def strength():
    try:
        import eval7
        import phevaluator
        import treys
    except ImportError:
        yield "Hand strength against its peers", NO_PEERS
        return
    hands = _hands(50_000)
    names = [[card_code(card).capitalize() for card in hand] for hand in hands]
    peers = {
        "treys": (treys.Evaluator().evaluate, [([*map(treys.Card.new, h)], []) for h in names]),
        "phevaluator": (
            phevaluator.evaluate_cards,
            [tuple(int(phevaluator.Card(name)) for name in hand) for hand in names],
        ),
        "eval7": (eval7.evaluate, [([*map(eval7.Card, hand)],) for hand in names]),
    }
    calls = [(fast_strength, [(hand,) for hand in hands]), *peers.values()]
    ours, *theirs = medians(15, *(partial(_each, *call) for call in calls))
    for name, other in zip(peers, theirs, strict=True):
        yield f"Time to rank five cards, against {name}", against(ours * 1e9, other * 1e9, "ns")


def game():
    """Each plays whole hands of its own limit game, dealing included, by checking and calling."""

    def ours():
        moves = 0
        for _ in range(600):
            game = Game(shuffle_deck(), "limit")
            while game.to_move:
                game.bet("call") if game.phase == "bet" else game.exchange([])
                moves += 1
        return moves

    def rlcards(game):
        moves = 0
        for _ in range(100):
            game.init_game()
            while not game.is_over():
                game.step("call" if "call" in game.get_legal_actions() else "check")
                moves += 1
            game.get_payoffs()
        return moves

    def spiels(game):
        moves, rng = 0, random.Random(1)
        for _ in range(400):
            state = game.new_initial_state()
            while not state.is_terminal():
                if state.is_chance_node():
                    state.apply_action(rng.choice(state.legal_actions()))
                else:
                    state.apply_action(1)
                    moves += 1
            state.returns()
        return moves

    def rate(play, *args):
        began = time.perf_counter()
        return play(*args) / (time.perf_counter() - began)

    try:
        import pyspiel
        from rlcard.games.limitholdem.game import LimitHoldemGame
    except ImportError:
        yield "`Game` against its peers", NO_PEERS
        return
    holdem = pyspiel.load_game(
        "universal_poker(betting=limit,numPlayers=2,numRounds=4,blind=10 5,raiseSize=10 10 20 20,"
        "firstPlayer=2 1 1 1,maxRaises=3 4 4 4,numSuits=4,numRanks=13,numHoleCards=2,"
        "numBoardCards=0 3 1 1)"
    )
    mine, *peers = medians(
        101,
        partial(rate, ours),
        partial(rate, rlcards, LimitHoldemGame()),
        partial(rate, spiels, holdem),
    )
    for name, other in zip(("RLCard", "OpenSpiel"), peers, strict=True):
        yield f"Speed of `Game` at `limit`, against {name}", against(mine, other, "moves/s")
