"""The record, --progress and --drill, as commands."""

import json
import os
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
    assert "now kept in" in first.stdout and "now kept in" not in second.stdout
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
    assert record.read_text() == ""  # a pipe keeps none unless asked


@pytest.mark.parametrize(("flags", "lines"), [((), 1), (("--no-record",), 0)])
def test_a_terminal_keeps_a_record_unasked(processes, record, flags, lines):
    record.unlink()
    you = processes.log("--solo", "rock", "--seed", 42, *flags)
    assert ("now kept in" in you.out.expect("for help) > ")) == bool(lines)
    you.type("hint\n")
    assert "the way to beat rock" in you.out.expect("for help) > ")
    you.type("\n")
    you.out.expect("q stops. > ")
    assert (record.read_text().count("\n") if record.exists() else 0) == lines
    you.type("last\n")
    assert "keep all five  cost" in you.out.expect("q stops. > ")
    you.type("q\n")
    assert "--solo regular" in you.out.rest()
    assert you.wait(PATIENCE) == 0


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
    assert played.count("Review of 3 hands") == 1
    assert played.index("Review of 3 hands") < played.index("Play another match?")


def test_progress_shows_a_chart_a_likeness_and_leaks(record):
    hands = recorded_hands("station", "limit", 100)
    record.write_text("".join(map(line_text, hands)) + "torn")
    done = call("poker-client", "--progress")
    assert "line 101" in done.stderr and "most like station" in done.stdout
    assert "76-100" in done.stdout and "█" in done.stdout
    assert done.stdout.count("instead of") == 3


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ("--json", "goes with --progress"),
        ("--drill --solo", "no dealer"),
        ("--progress --record nowhere", "no record nowhere"),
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
    assert "ran out of time" in you.out.expect("seeded practice deal")
    assert record.read_text() == ""
