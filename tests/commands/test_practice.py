"""The record, --progress and --drill, as commands."""

import json
import os
import re
import resource
from pathlib import Path

import pytest

from drawpoker.client.practice.lines import line_text
from tests.support.commands import call, refusal, run
from tests.support.contests import PAT, write
from tests.support.losses import recorded_hands
from tests.support.peers import PATIENCE

SOLO = "--solo", "--seed", 42


@pytest.fixture
def record():
    return Path(os.environ["XDG_DATA_HOME"], "drawpoker/record.jsonl")


def test_a_mistake_is_recorded_and_drilled_until_it_is_mended(tmp_path, record):
    mine = "--record", tmp_path / "mine.jsonl"
    first, second = (
        run("poker-client", "--solo", "--seed", seed, *mine, input=keys)
        for seed, keys in ((42, "\n"), (1, "345\n"))
    )
    assert "are saved in" in first.stdout and "are saved in" not in second.stdout
    (progress,) = map(
        json.loads, call("poker-client", "--progress", "--json", *mine).stdout.splitlines()
    )
    assert (progress["game"], progress["hands"], progress["trend"]) == ("draw", 2, "unclear")
    assert progress["interval"][0] < progress["loss"] < progress["interval"][1]
    missed, hit, fresh = (
        run("poker-client", "--drill", "--hands", 1, "--seed", 1, *mine, input=keys).stdout
        for keys in ("1\n", "345\n", "all\n")
    )
    assert "K♣" in missed and "A mistake: better to exchange 5♦ 4♦ 2♥" in missed
    assert "went wrong here" in hit and "comes back in 1 day" in hit
    assert "A new position" in fresh
    run("poker-client", *SOLO, input="\n")
    assert not record.exists()  # a pipe keeps none unless asked


@pytest.mark.parametrize(("flags", "lines"), [((), 1), (("--no-record",), 0)])
def test_a_terminal_keeps_a_record_unasked(processes, record, flags, lines):
    you = processes.log("--solo", "rock", "--seed", 42, *flags)
    assert "record" not in you.out.expect("for help) > ")
    you.type("\n")
    you.out.expect("q stops. > ")
    assert (record.read_text().count("\n") if record.exists() else 0) == lines
    you.type("last\n")
    assert "keep all five  cost" in you.out.expect("q stops. > ")
    you.type("q\n")
    left = you.out.rest()
    assert left.count("--no-record") == lines and "--solo" not in left
    assert you.wait(PATIENCE) == 0


def progress(*flags):
    done = call("poker-client", "--progress", "--json", *flags)
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_two_names_have_a_record_each(tmp_path):
    mine = "--record", tmp_path / "r"
    for name, keys in (("Ann", "3 4 5\n"), ("Ben", "\n")):
        run("poker-client", *SOLO, *mine, "--name", name, input=keys)
    (ann,), (latest,) = progress(*mine, "--name", "ann"), progress(*mine)
    assert (ann["hands"], ann["skill"], latest["player"], latest["hands"]) == (1, 100, "Ben", 1)
    drills = [
        run("poker-client", "--drill", *mine, "--name", name, input="q\n")
        for name in ("Ann", "Ben")
    ]
    assert ["went wrong here" in done.stdout for done in drills] == [False, True]


def test_moves_from_a_hint_on_do_not_count(tmp_path):
    mine = "--record", tmp_path / "r"
    keys = "hint\n3 4 5\nall\nreview\n"
    text = run("poker-client", *SOLO, *mine, "--hands", 2, input=keys).stdout
    assert "Review of 1 hand" in text and "You took a hint in 1 hand" in text
    run(
        "poker-client",
        "--solo",
        "pat",
        "--seed",
        42,
        "--game",
        "limit",
        *mine,
        input="c\nhint\n\nc\n",
    )
    draw, limit = map(json.loads, (tmp_path / "r").read_text().splitlines())
    assert [len(move["move"]) for move in draw["moves"]] == [5]
    assert [move["betting"] for move in limit["moves"]] == ["c"]


def test_one_who_never_exchanges_is_sent_to_novice_with_their_skill():
    text = run("poker-client", *SOLO, "--hands", 50, input="\n" * 50).stdout
    left = text.rpartition("Play another match?")[2]
    assert re.search(r"Skill: 1?\d of 100", left) and left.count("A tip from") == 1
    assert left.rstrip().endswith("--solo novice")


def test_hotseat_and_bots_write_nothing(tmp_path):
    for flags in (("--hotseat", "--seed", 1), ("--solo", "--bot", "pat")):
        done = run("poker-client", *flags, "--record", tmp_path / "no.jsonl", input="\n\n")
        assert "nothing is written" in done.stderr and not [*tmp_path.iterdir()]


def test_a_full_disk_never_stops_a_game(tmp_path):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    flags = *SOLO, "--hands", 3, "--record", tmp_path / "full.jsonl"
    played = run("poker-client", *flags, input="\n" * 3, preexec_fn=fill).stdout
    assert played.count("cannot be recorded") == 1
    assert "Hand 3 of 3" in played


def test_progress_shows_a_chart_a_likeness_and_leaks(record):
    hands = recorded_hands("station", "limit", 100)
    record.parent.mkdir()
    hands = [hand._replace(opponent="novice", id=str(at)) for at, hand in enumerate(hands)]
    record.write_text("".join(map(line_text, hands)) + "torn")
    done = call("poker-client", "--progress")
    assert "line 101" in done.stderr and "most like station" in done.stdout
    assert "76-100" in done.stdout and "█" in done.stdout
    assert done.stdout.count("instead of") == 3
    assert done.stdout.splitlines()[1].startswith("Skill: ") and "outplayed novice" in done.stdout


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ("--json", "goes with --progress"),
        ("--drill --solo", "no dealer"),
        ("--progress --record nowhere", "no record nowhere"),
        ("--solo --record a --history a", "both the record and the history"),
        ("--record a --no-record", "cannot go with"),
    ],
)
def test_refusals(flags, why):
    assert why in refusal("poker-client", *flags.split(), start=call)


def test_a_folder_called_like_a_style_still_plays(tmp_path):
    write(tmp_path, {"rock/bot.py": PAT})
    flags = "--grade", "--hands", 20, "--seed", 1, "--json"
    grades = json.loads(call("poker-match", "rock", "pat", *flags, cwd=tmp_path).stdout)["grades"]
    assert grades[0]["loss"] == grades[1]["loss"]


def test_a_hand_in_which_the_clock_moved_is_not_recorded(processes, record):
    server = processes.server("--seed", 42, "--turn-seconds", 0.2)
    you = processes.log(server.address)
    you.out.expect("Waiting for an opponent")
    processes.start("poker-client", server.address, "--bot", "pat")
    assert "ran out of time" in you.out.expect("q stops")
    assert record.read_text() == ""
