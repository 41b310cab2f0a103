"""All that a release promised still holds. Fields, flags and names may be added."""

import json
import math
import os
import pickle
import shutil
import sys
from dataclasses import replace
from functools import cache, partial
from hashlib import sha256
from pathlib import Path

import pytest

from tests.release import probe
from tests.support.commands import CALLABLE, argv, call, run
from tests.support.peers import PATIENCE, Served

RELEASES = {path.stem: json.loads(path.read_text("utf-8")) for path in probe.HERE.glob("*.json")}


def recorded(section, key):
    """Return what each release that had `key` answered."""
    answers = [release[section][key] for release in RELEASES.values() if key in release[section]]
    assert answers
    return answers


def cut_to(old, new):
    """Return `new` without the fields that `old` does not have."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [cut_to(*pair) for pair in zip(old, new, strict=True)]
    # The last digit of a sum depends on the version of Python.
    return old if type(old) is type(new) is float and math.isclose(old, new, rel_tol=1e-12) else new


def assert_holds(old, new):
    # As text, since Python takes 1, 1.0 and true for equal and other languages do not.
    new, old = (json.dumps(side, indent=1, sort_keys=True) for side in (cut_to(old, new), old))
    assert new == old


@pytest.mark.parametrize("name", probe.CONVERSATIONS)
def test_messages(name):
    today = probe.CONVERSATIONS[name](argv)
    for old in recorded("conversations", name):
        assert_holds(old, today)


@pytest.mark.parametrize("line", probe.COMMANDS)
def test_exit_status_json_and_files(line):
    today = probe.outcome(partial(call if line.startswith(CALLABLE) else run, status=None), line)
    for old in recorded("commands", line):
        # New columns come after the old ones.
        rows = [row[: len(old["csv"][0])] for row in today.get("csv", ())]
        assert_holds(old, {**today, "csv": rows})


@pytest.mark.parametrize("version", RELEASES)
def test_every_recorded_question_is_still_asked(version):
    assert set(RELEASES[version]["commands"]) <= set(probe.COMMANDS)
    assert set(RELEASES[version]["conversations"]) <= set(probe.CONVERSATIONS)


@pytest.mark.parametrize("command", RELEASES["1.0.0"]["flags"])
def test_flags(command):
    today = probe.flags(call, command)
    for old in recorded("flags", command):
        assert set(old) <= set(today)


def required(shape):
    """Yield the parameters that have no default."""
    yield from (name for name, (_, d) in shape.get("parameters", {}).items() if "_empty" in d)
    for name, member in shape.items():
        if isinstance(member, dict) and "parameters" in member:
            yield from (f"{name}({parameter})" for parameter in required(member))


@cache
def todays_names():
    return probe.names(sys.executable)


@pytest.mark.parametrize("version", RELEASES)
def test_exported_names(version):
    release, today = RELEASES[version], todays_names()
    assert_holds(release["names"], today["names"])
    assert_holds(release["answers"], today["answers"])
    for name, old in release["names"].items():
        kept = {key: value for key, value in today["names"][name].items() if key in old}
        assert set(required(kept)) == set(required(old)), name


@pytest.mark.parametrize("version", RELEASES)
def test_what_a_bot_has_pickled(version):
    for shown, data in RELEASES[version]["pickles"].items():
        assert repr(pickle.loads(bytes.fromhex(data))) == shown
    for name, old in RELEASES[version].get("objects", {}).items():
        thing = pickle.loads(bytes.fromhex(old["pickle"]))
        assert type(thing).__name__ == name
        assert {field: repr(getattr(thing, field)) for field in old["fields"]} == old["fields"]


def test_a_pickled_game_plays_on():
    game = pickle.loads(bytes.fromhex(RELEASES["1.1.0"]["objects"]["Game"]["pickle"]))
    game.bet("call")
    game.exchange(game.cards(1)[2:])
    game.exchange([])
    game.bet("raise")
    game.bet("call")
    assert game.won == (8, -8)


async def test_a_seat_is_taken_back_from_a_note_of_format_1(serve, processes, tmp_path):
    """The dealer and Ann's client were killed at her exchange in hand 2, and both are upgraded."""
    (tmp_path / "state").mkdir()
    (tmp_path / "state/lock").touch()
    shutil.copy(probe.HERE / "seat-format-1-journal.jsonl", tmp_path / "state/journal.jsonl")
    server = processes.server("--state", "state")
    command = sha256(ascii((server.address, "Ann", None, "limit")).encode()).hexdigest()[:16]
    note = Path(os.environ["XDG_STATE_HOME"], "drawpoker", f"seat-{command}-{'0' * 16}.jsonl")
    note.parent.mkdir()
    shutil.copy(probe.HERE / "seat-format-1.jsonl", note)
    ann = processes.log(server.address, "--name", "Ann", "--game", "limit")
    assert "You have your seat back: You +1, Ben -1." in ann.out.expect("Exchange which")
    (ben := await Served(server.port).peer()).send("join", name="Ben", ticket="bb" * 32)
    await ben.until("start")
    ben.send("leave")
    ann.out.expect("Deal verified")
    ann.out.expect("q stops. > ")
    ann.type("q\n")
    assert (ann.wait(PATIENCE), note.exists()) == (0, False)


def test_a_pickled_result_gains_the_new_fields():
    result = pickle.loads(bytes.fromhex(RELEASES["1.1.0"]["objects"]["Result"]["pickle"]))
    assert (result.first, result.drew, result.opponent_drew) == (1, None, None)
    later = replace(result, hand=4, first=2, drew=3, opponent_drew=0)
    assert pickle.loads(pickle.dumps(later)) == later
