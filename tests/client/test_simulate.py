import json
import os
import sys
from types import SimpleNamespace

import pytest

from drawpoker.client import BetTurn, IllegalMove, Turn, simulate
from drawpoker.common import move_costs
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
    for make in (lambda: Turn.of("AS"), lambda: BetTurn.of("AS AC AD AH 2C", "f")):
        with pytest.raises(ValueError, match=r"five cards|no bet follows"):
            make()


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
