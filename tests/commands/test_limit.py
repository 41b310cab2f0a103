"""Betting through the real commands."""

import csv
import json
import shlex
import sys

import pytest

from tests.support.commands import blocks, call, plain, refusal, run


def test_two_people_bet_bluff_and_fold(processes):
    server = processes.server("--seed", 42)
    ann = processes.log(server.address, "--name", "Ann", "--game", "limit")
    ann.out.expect("to play with betting")
    ben = processes.log(server.address, "--name", "Ben", "--game", "limit")
    assert "Hand 1 of 20" in ben.out.expect("Pot 3. Fold, call 1 or raise to 4?")
    for person, typed, answer in [
        (ben, "", "It costs 1 to stay in"),
        (ben, "?", "blinds"),
        (ben, "r", "You raise to 4."),
        (ann, "check", "It costs 2 to stay in"),
        (ann, "c", "You call 2."),
        (ann, "345", "One Pair, Jacks"),
        (ben, "", "You kept all five"),
        (ann, "f", "no need to fold"),
        (ann, "", "You check."),
        (ben, "bet", "You bet 4."),
        (ann, "fold", "Score: You -4, Ben +4."),
    ]:
        person.out.expect("> ")
        person.type(typed + "\n")
        person.out.expect(answer)
    assert "You win 4 chips." in plain(ben.out.expect("Score: You +4, Ann -4."))
    assert "7♦" not in ann.out.text.partition("Hand 2")[0]


def test_hotseat_hides_the_cards_at_each_change_of_player():
    args = "--hotseat", "--seed", 42, "--game", "limit", "--name", "Ann", "--name", "Ben"
    text = run("poker-client", *args, input="r\nc\n345\n5\nb\nc\n").stdout
    *screens, last = text.split("\n" * 25)
    assert [("K♣" in screen, "7♦" in screen) for screen in screens] == [
        (False, True),
        (True, False),
    ] * 2
    assert "Ann bets 4. Ben, your cards" in last
    assert "Ann wins the match: Ann +8, Ben -8." in last


def test_a_bot_that_cannot_bet(tmp_path):
    (tmp_path / "old.py").write_text("def exchange(turn): return []")
    line = refusal("poker-client", "--solo", tmp_path / "old.py", "--game", "limit")
    assert "no function bet(turn)" in line


def test_a_contest_in_chips(tmp_path):
    args = "pat", "textbook", "random", "--game", "limit", "--hands", 200, "--seed", 1, "--jobs", 2
    files = "--history", "h", "--csv", "r.csv"
    report = json.loads(call("poker-match", *args, *files, "--json", cwd=tmp_path).stdout)
    first = report["pairings"][0]
    low, high = first["chips_interval"]
    assert low < first["chips_per_100"] == pytest.approx(first["chips"] / 2) and high < 0
    assert first["verdict"] == "textbook beats pat"
    assert report["standings"][0]["player"] == "textbook"
    assert sum(row["chips"] for row in report["standings"]) == 0
    row = next(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))
    assert int(row["chips"]) == first["chips"]
    assert "Verified 6 matches" in call("poker-replay", tmp_path / "h", "--verify").stdout
    lines = call("poker-replay", tmp_path / "h", "--summary").stdout.splitlines()[1:]
    summed = [(line.split()[0], int(line.split()[2].replace(",", ""))) for line in lines]
    assert summed == [(row["player"], row["chips"]) for row in report["standings"]]


def test_forfeits_in_chips_and_a_bot_that_did_not_ask_for_betting(tmp_path):
    (tmp_path / "draw.py").write_text(blocks("protocol.md", "python")[0])
    (tmp_path / "bad.py").write_text(
        "def exchange(turn): return []\n"
        "def bet(turn): return 'raise' if len(turn.betting) < 2 else 1 / 0"
    )
    bots = "bad.py", "pat", f"cmd:{shlex.quote(sys.executable)} draw.py"
    args = *bots, "--game", "limit", "--hands", 10, "--json", "--jobs", 2
    crashed, _, unasked = json.loads(call("poker-match", *args, cwd=tmp_path).stdout)["pairings"]
    assert (crashed["chips"], unasked["chips"]) == (2 * -(4 + 4 * 2), 20)
    assert 'betting at "crc/"' in crashed["forfeits"][0]["output"]
    assert unasked["forfeits"][0]["reason"].startswith("joined to play draw, not limit")
