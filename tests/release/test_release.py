"""All that a release promised still holds. Fields, flags and names may be added."""

import json
import math
import pickle
import sys

import pytest

from tests.release import probe
from tests.support.commands import argv

RELEASE = json.loads((probe.HERE / "1.0.0.json").read_text("utf-8"))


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


@pytest.mark.parametrize("name", RELEASE["conversations"])
def test_messages(name):
    assert_holds(RELEASE["conversations"][name], probe.CONVERSATIONS[name](argv))


@pytest.mark.parametrize("line", RELEASE["commands"])
def test_exit_status_json_and_files(line):
    assert_holds(RELEASE["commands"][line], probe.outcome(argv, line))


@pytest.mark.parametrize("command", RELEASE["flags"])
def test_flags(command):
    assert set(RELEASE["flags"][command]) <= set(probe.flags(argv, command))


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


@pytest.mark.parametrize("shown", RELEASE["pickles"])
def test_what_a_bot_has_pickled(shown):
    assert repr(pickle.loads(bytes.fromhex(RELEASE["pickles"][shown]))) == shown
