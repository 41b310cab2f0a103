"""Hints, reviews and grades, through the real commands."""

import csv
import json

import pytest

from tests.support.commands import call, refusal, run

# It knows the seed, and takes the exchange that ends in the best hand.
CHEAT = """
from drawpoker.common import Game, move_costs, shuffle_deck, strength

def exchange(turn):
    def final(choice):
        game = Game(shuffle_deck(3, hand=turn.hand))
        if turn.opponent_drew is not None:
            game.exchange([])
        player = game.to_move
        game.exchange(choice.move)
        return strength(game.cards(player))
    return max(move_costs(turn), key=final).move
"""


def grades(*args, **options):
    done = call("poker-match", "--grade", "--json", "--jobs", 2, "--seed", 3, *args, **options)
    return json.loads(done.stdout)["grades"]


def test_hint_names_cards_by_the_numbers_to_type():
    text = run("poker-client", "--solo", "--seed", 42, input="hint\n\n").stdout
    assert "3 4 5 5♦ 4♦ 2♥ best 40.4% One Pair 41%, Two Pair 4%" in " ".join(text.split())
    assert "A mistake: better to exchange 5♦ 4♦ 2♥ than to keep all five, by " in text
    text = run("poker-client", "--solo", "--seed", 42, input="\nreview\n").stdout
    assert "Hand 1: K♣ Q♥ 5♦ 4♦ 2♥ (" in text.partition("Review of 1 hand, for you")[2]


def test_hint_at_every_prompt_of_limit_and_the_same_review_from_the_history(tmp_path):
    args = "--solo", "pat", "--seed", 42, "--game", "limit", "--name", "Ann", "--history", "h"
    assert (
        run("poker-client", *args[:-2], input="hint\nc\nhint\nall\nhint\nb\n").stdout.count(
            "Costs: chips lost"
        )
        == 3
    )
    text = run("poker-client", *args, input="c\nall\nb\nreview\n", cwd=tmp_path).stdout
    live = " ".join(text.partition("for you\n")[2].split())
    saved = call("poker-replay", tmp_path / "h", "--review", "--player", "Ann").stdout
    saved = " ".join(saved.partition("\n")[2].replace("Match 1, hand", "Hand").split())
    live, own_luck = live.lower().split("your cards were")
    saved, all_luck = saved.lower().split("ann's cards were")
    assert saved.replace("ann ", "you ") == live
    assert "than average" in own_luck and "than the opponent's" in all_luck
    assert "no such hand" in refusal("poker-replay", tmp_path / "h", "--review", "--player", "Cy")


def test_hotseat_points_out_a_mistake_only_at_the_end():
    text = run("poker-client", "--hotseat", "--seed", 42, input="\n\n").stdout
    assert ("A mistake" in text, text.count("A tip from")) == (False, 1)


@pytest.mark.parametrize("game", ["draw", "limit"])
def test_grades_rank_by_moves_whoever_else_enters(tmp_path, game):
    args = "--game", game, "--hands", 100
    found = grades("pat", "expert", "twin=expert", *args, "--history", "h", cwd=tmp_path)
    assert [(g["player"], g["tier"], g["hands"]) for g in found] == [
        ("expert", 1, 100),
        ("twin", 1, 100),
        ("pat", 2, 100),
    ]
    assert found[0]["loss"] == found[1]["loss"] < 1
    pat = found[2]
    assert grades("pat", *args, "--in-process") == [{**pat, "tier": 1}]
    assert sum(leak["loss"] for leak in pat["leaks"]) == pytest.approx(pat["loss"])
    assert 0.9 < sum(leak["loss"] for leak in pat["named_leaks"]) / pat["loss"] < 1.0001
    assert found[0]["mistakes"] == found[0]["named_leaks"] == []
    done = call("poker-replay", tmp_path / "h", "--review", "--json")
    reviews = {one["player"]: one for one in map(json.loads, done.stdout.splitlines())}
    review = reviews["pat"]
    assert abs(review["luck"]) > 0.1
    assert sum(one["luck"] for one in reviews.values()) == pytest.approx(0, abs=1e-6)
    assert review["loss"] == pytest.approx(pat["loss"])
    assert review["mistakes"][0]["cards"] == pat["mistakes"][0]["cards"]


def test_knowing_the_cards_spoils_a_grade_and_a_forfeit_comes_last(tmp_path):
    (tmp_path / "cheat.py").write_text(CHEAT)
    (tmp_path / "crash.py").write_text("def exchange(turn): 1 / 0")
    bots = "crash.py", "cheat.py", "textbook"
    found = grades(*bots, "--hands", 200, "--in-process", "--csv", "marks.csv", cwd=tmp_path)
    assert [(g["player"], g["tier"]) for g in found] == [
        ("textbook", 1),
        ("cheat", 2),
        ("crash", 3),
    ]
    assert (found[2]["loss"], found[2]["forfeit"]) == (None, "exited with status 1")
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text().splitlines()))
    assert [(row["player"], bool(row["loss"])) for row in rows] == [
        ("textbook", True),
        ("cheat", True),
        ("crash", False),
    ]
