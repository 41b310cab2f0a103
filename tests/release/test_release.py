"""All that the last release's manual showed still holds. Fields, flags and names may be added."""

import json
import math
import os
import pickle
import shutil
import sys
from functools import partial
from hashlib import sha256
from pathlib import Path

import pytest

from tests.release import probe
from tests.support.commands import CALLABLE, argv, call, run
from tests.support.contests import CLASS
from tests.support.peers import PATIENCE, Served

RELEASE = json.loads((probe.HERE / "1.2.0.json").read_text("utf-8"))


def cut_to(old, new):
    """Return `new` without the fields and features that `old` does not have."""
    if isinstance(old, dict) and isinstance(new, dict):
        if old.get("type") == new.get("type") == "hello":
            new = new | {"features": [name for name in new["features"] if name in old["features"]]}
        return {key: cut_to(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [cut_to(*pair) for pair in zip(old, new, strict=True)]
    # The last digit of a sum depends on the version of Python.
    return old if type(old) is type(new) is float and math.isclose(old, new, rel_tol=1e-12) else new


def assert_holds(old, new):
    # As text, since Python takes 1, 1.0 and true for equal and other languages do not.
    new, old = (json.dumps(side, indent=1, sort_keys=True) for side in (cut_to(old, new), old))
    assert new == old


@pytest.mark.parametrize("name", RELEASE["conversations"])
def test_messages(name):
    assert_holds(RELEASE["conversations"][name], probe.CONVERSATIONS[name](argv))


@pytest.mark.parametrize("line", RELEASE["commands"])
def test_exit_status_json_and_files(line):
    old = RELEASE["commands"][line]
    line = line.replace("--class", " ".join(CLASS))
    today = probe.outcome(partial(call if line.startswith(CALLABLE) else run, status=None), line)
    # New columns come after the old ones.
    rows = [row[: len(old["csv"][0])] for row in today.get("csv", ())]
    assert_holds(old, {**today, "csv": rows})


@pytest.mark.parametrize("command", RELEASE["flags"])
def test_flags(command):
    assert set(RELEASE["flags"][command]) <= set(probe.flags(call, command))


def required(shape):
    """Yield the parameters that have no default."""
    yield from (name for name, (_, d) in shape.get("parameters", {}).items() if "_empty" in d)
    for name, member in shape.items():
        if isinstance(member, dict) and "parameters" in member:
            yield from (f"{name}({parameter})" for parameter in required(member))


def test_exported_names():
    today = probe.names(sys.executable)
    assert_holds(RELEASE["names"], today["names"])
    assert_holds(RELEASE["answers"], today["answers"])
    for name, old in RELEASE["names"].items():
        kept = {key: value for key, value in today["names"][name].items() if key in old}
        assert set(required(kept)) == set(required(old)), name


def test_what_a_bot_has_pickled():
    for shown, data in RELEASE["pickles"].items():
        assert repr(pickle.loads(bytes.fromhex(data))) == shown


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
