import json
import os
import sys
from types import SimpleNamespace

import pytest

from drawpoker.client import BetTurn, IllegalMove, Turn, built_in, simulate, turn_of
from drawpoker.client.messages import turn_at
from drawpoker.common import Game, move_costs, shuffle_deck
from drawpoker.common.rules.game import make_move
from drawpoker.common.solution.situation import situation_in
from tests.support.commands import call
from tests.support.contests import write


def test_it_gives_what_poker_match_does(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def exchange(turn): return turn.cards[3:]\ndef bet(turn): return 'call'"
    )
    main, argv = sys.modules["__main__"], sys.argv
    mine = SimpleNamespace(exchange=lambda turn: turn.cards[3:], bet=lambda turn: "call")
    one, two = (
        simulate(bot, "expert", hands=200, game="limit", seed=1)
        for bot in (mine, tmp_path / "mine.py")
    )
    args = (
        tmp_path / "mine.py",
        "expert",
        "--hands",
        200,
        "--game",
        "limit",
        "--seed",
        1,
        "--json",
        "--jobs",
        2,
    )
    (wire,) = json.loads(call("poker-match", *args).stdout)["pairings"]
    assert one == two
    assert (one.chips, [*one.wins], [*one.chips_interval]) == (
        wire["chips"],
        wire["wins"],
        wire["chips_interval"],
    )
    assert (sys.modules["__main__"], sys.argv) == (main, argv)


def test_errors_come_with_their_cards():
    with pytest.raises(ZeroDivisionError) as crash:
        simulate(lambda turn: 1 / 0, "pat", seed=42)
    assert crash.value.__notes__ == ["That was in hand 1, holding KC QH 5D 4D 2H."]
    with pytest.raises(IllegalMove, match="you do not hold AS"):
        simulate(lambda turn: ["AS"], "pat", seed=42)
    for options, why in [
        ({"game": "limit"}, "no function bet"),
        ({"hands": 0}, "hands"),
        ({"seed": -1}, "seed"),
    ]:
        with pytest.raises(ValueError, match=why):
            simulate(lambda turn: [], "pat", **options)


def test_a_turn_from_a_string():
    assert repr(move_costs(Turn.of("2h 4d 5d qh kc"))[0].move) == "(5D, 4D, 2H)"
    turn = BetTurn.of("AS AC AD AH 2C", "rc/r", opponent_drew=1)
    assert (turn.pot, turn.to_call, turn.legal, turn.seat) == (12, 4, ("fold", "call", "raise"), 2)
    assert move_costs(turn)[0].move == "raise"
    for bad in (lambda: Turn.of("AS"), lambda: BetTurn.of("AS AC AD AH 2C", "f")):
        with pytest.raises(ValueError, match=r"five cards|no bet follows"):
            bad()


def test_files_keep_their_own_helpers_and_folders_and_the_caller_gets_its_own_back(tmp_path):
    source = (
        "import os, pathlib\nos.chdir(os.path.dirname(__file__))\n"
        "def exchange(turn):\n    import helper\n"
        "    assert pathlib.Path('keep').read_text() == str(helper.KEEP)\n"
        "    return turn.cards[helper.KEEP:]"
    )
    for keep in (2, 5):
        files = {"bot.py": source, "helper.py": f"KEEP = {keep}", "keep": str(keep)}
        write(tmp_path / str(keep), files)
    before = os.getcwd(), list(sys.path), sys.modules["random"]

    def pat(turn):
        assert (os.getcwd(), sys.path, sys.modules["random"]) == before
        return []

    expected = simulate(lambda turn: turn.cards[2:], "pat", hands=60, seed=1)
    for opponent in (tmp_path / "5/bot.py", pat):
        assert simulate(tmp_path / "2/bot.py", opponent, hands=60, seed=1) == expected
    assert (pat(None), "helper" in sys.modules) == ([], False)


def test_a_game_gives_the_turns_that_a_match_does():
    expert, asked, due = built_in("expert"), [], []

    def move(turn):
        asked.append(turn)
        return expert.bet(turn)

    watched = SimpleNamespace(exchange=move, bet=move)
    simulate(watched, watched, hands=1, game="limit", seed=1)
    game = Game(shuffle_deck(1), "limit")
    while game.to_move:
        due.append(turn_of(game))
        make_move(game, expert.bet(due[-1]))
    assert asked == due * 2 and len(due) > 4
    for refused, why in ((lambda: turn_of(game), "is over"), (lambda: built_in("me"), "pat, ")):
        with pytest.raises(ValueError, match=why):
            refused()


def test_a_bot_is_told_of_each_start_and_of_the_draws_and_the_blind():
    heard = []
    bot = SimpleNamespace(
        exchange=lambda turn: turn.cards[:2],
        bet=lambda turn: "call" if turn.hand == 1 else turn.legal[0],
        on_start=heard.append,
        on_result=heard.append,
    )
    simulate(bot, "pat", hands=4, game="limit", seed=1)
    starts = [(one.seat, one.opponent, one.hands, one.game) for one in heard[::3]]
    assert starts == [(1, "pat", 2, "limit"), (2, "pat", 2, "limit")]
    results = [(one.first, one.drew, one.opponent_drew) for one in heard[1:3]]
    assert results == [(1, 2, 0), (2, None, None)]


@pytest.mark.parametrize(
    ("name", "moves"), [("draw", [(), ()]), ("limit", ["raise", "call", (), (), "raise", "fold"])]
)
def test_a_situation_gives_the_turn_that_the_game_would(name, moves):
    game = Game(shuffle_deck(42), name)
    for move in moves:
        assert turn_at(situation_in(game)) == turn_of(game)
        game.bet(move) if isinstance(move, str) else game.exchange(move)
