"""What poker-match does with the sandbox. tests/common/test_sandbox.py tries the walls."""

import json
import os
import shlex
import sys

import pytest

from drawpoker.common.process.sandbox.box import NoSandbox
from drawpoker.server.contest.entries import sandboxing
from tests.support.commands import call, refusal
from tests.support.contests import PAT, needs_sandbox, write


def built(name, line, source=PAT):
    command = "python3 -m drawpoker.client --bot bot.py"
    files = {"build.txt": line, "command.txt": command, "bot.py": source}
    return {f"c/{name}/{file}": text for file, text in files.items()}


@pytest.fixture
def grade(tmp_path):
    def play(*args):
        flags = "--grade", "--hands", 20, "--seed", 1, "--json"
        report = json.loads(call("poker-match", *flags, *args, cwd=tmp_path).stdout)
        return report["sandboxed"], {one["player"]: one for one in report["grades"]}

    return play


@needs_sandbox
@pytest.mark.parametrize(
    ("flags", "is_sandboxed", "stopped"),
    [
        ("--class c", True, {"ann", "ben"}),
        ("--class c --sandbox", True, {"ann", "ben", "mine", "cmd"}),
        ("--class c --no-sandbox", False, set()),
        ("--sandbox", True, {"mine", "cmd"}),
        ("", False, set()),
    ],
)
def test_who_is_confined(grade, tmp_path, flags, is_sandboxed, stopped):
    spy = f"open({str(tmp_path / 'secret')!r}).close()\n{PAT}"
    write(tmp_path, {"secret": "", "mine.py": spy, "c/ann.py": spy, "honest.py": PAT})
    write(tmp_path, built("ben", f"cat {tmp_path}/secret"))
    command = f"cmd:{shlex.quote(sys.executable)} -m drawpoker.client --bot"
    bots = "mine.py", "honest.py", f"cmd={command} mine.py", f"{command} honest.py", "pat"
    said, grades = grade(*bots, *flags.split())
    failed = {name: one["output"] for name, one in grades.items() if one["forfeit"]}
    assert (said, set(failed)) == (is_sandboxed, stopped)
    assert all("Permission denied" in output for output in failed.values())


@needs_sandbox
def test_an_entry_past_a_limit_is_told_which_and_moves_no_other_grade(grade, tmp_path):
    write(tmp_path / "c", {"ann.py": PAT})
    _, alone = grade("--class", "c")
    forks = "import os, signal; [os.fork() for _ in range(7)]; signal.pause()"
    build = "for name in a b c; do truncate -s 80M $name; done"
    write(tmp_path, {"c/forks.py": forks, **built("big", build)})
    _, grades = grade("--class", "c", "--report", "site")
    assert grades["ann"] == alone["ann"]
    assert grades["forks"]["forfeit"] == "went over the sandbox's limit of 64 processes and threads"
    assert grades["big"]["forfeit"].endswith("went over the sandbox's limit of 200 MB of files")
    assert "multiprocessing" in next(tmp_path.glob("site/entry-forks-*")).read_text()


@needs_sandbox
def test_a_save_does_not_mix_confined_legs_with_others(grade, tmp_path):
    write(tmp_path, {"c/ann.py": PAT})
    flags = "--class", "c", "--grade", "--hands", 20, "--save", "s.jsonl"
    grade(*flags, "--no-sandbox")
    assert "saved with no --sandbox" in refusal("poker-match", *flags, cwd=tmp_path)


@needs_sandbox
def test_a_link_that_a_build_makes_brings_nothing_in(grade, tmp_path):
    entry = built("ann", f"ln -s {tmp_path}/secret data", f"open('data').close()\n{PAT}")
    write(tmp_path, {"secret": "", **entry})
    assert "FileNotFoundError" in grade("--class", "c")[1]["ann"]["output"]


@needs_sandbox
@pytest.mark.parametrize("flags", ["--class open/c", "--class c --save open/s.jsonl"])
def test_nothing_private_may_lie_among_the_programs(tmp_path, monkeypatch, flags):
    write(tmp_path, {"open/c/ann.py": PAT, "c/ann.py": PAT})
    monkeypatch.setenv("PATH", f"{tmp_path}/open:{os.defpath}")
    line = refusal("poker-match", "--grade", *flags.split(), cwd=tmp_path)
    assert f"could read {flags.split()[-1]}, since it lies in {tmp_path}/open" in line


@pytest.mark.parametrize("flags", ["--class c", "c/ann.py --sandbox"])
def test_with_no_sandbox_nothing_runs(tmp_path, monkeypatch, flags):
    def find_none():
        raise NoSandbox("it needs Linux")

    monkeypatch.setattr(sandboxing, "find_sandbox", find_none)
    write(tmp_path, {"c/ann.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    assert "--no-sandbox" in refusal("poker-match", "--grade", *flags.split(), cwd=tmp_path)
    assert not (tmp_path / "ran").exists()
