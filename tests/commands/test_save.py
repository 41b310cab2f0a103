"""--save, build.txt, and what a teacher is told of each entry."""

import csv
import json
import shlex
import sys
from pathlib import Path

import pytest

from drawpoker.server.contest.play import builds
from tests.support.commands import call, refusal
from tests.support.contests import PAT, write, zipped

SAMPLE = Path(__file__).parents[1] / "server/contest-format-1.jsonl"
TWO = PAT.replace("[]", "turn.cards[3:]")


@pytest.fixture
def match(tmp_path):
    """Return the report, and the bots that were started, which no sandbox would let say so."""

    def play(*args, hands=20):
        (log := tmp_path / "starts").write_text("")
        done = call("poker-match", "--hands", hands, "--json", "--no-sandbox", *args, cwd=tmp_path)
        return json.loads(done.stdout), set(log.read_text().split())

    return play


def noting(folder, name, source=PAT):
    return f"print({name!r}, file=open({str(folder / 'starts')!r}, 'a'), flush=True)\n{source}"


@pytest.mark.parametrize("kind", ["--grade", "--exploit", "--game=limit"])
def test_only_what_is_missing_or_changed_is_played_again(match, tmp_path, kind):
    write(
        tmp_path / "c",
        {"ann.py": noting(tmp_path, "ann"), "ben/bot.py": noting(tmp_path, "ben", "1/0")},
    )
    write(tmp_path / "c", {"cy/report.pdf": ""})
    flags = "--class", "c", "textbook", kind
    first, started = match(*flags, "--save", "c/s.jsonl", hands=8)
    assert started == {"ann", "ben"}
    assert match(*flags, "--save", "c/s.jsonl", "--report", "site", hands=8) == (first, set())
    write(tmp_path / "c", {"ben/bot.py": noting(tmp_path, "ben", TWO)})
    mended, started = match(*flags, "--save", "c/s.jsonl", "--report", "site", hands=8)
    assert started == ({"ann", "ben"} if "limit" in kind else {"ben"})
    assert match(*flags, "--seed", first["seed"], "--report", "fresh", hands=8)[0] == mended
    pages = [
        {page.name: page.read_bytes() for page in tmp_path.glob(f"{one}/*")}
        for one in ("site", "fresh")
    ]
    assert pages[0] == pages[1]


def test_a_killed_contest_goes_on_and_a_changed_helper_counts(match, tmp_path):
    files = {
        "ann.py": noting(tmp_path, "ann"),
        "ben.py": noting(tmp_path, "ben", "from helper import *"),
    }
    write(tmp_path, {**files, "helper.py": TWO})
    flags = "ann.py", "ben.py", "--grade", "--save", "s.jsonl", "--in-process"
    whole, _ = match(*flags)
    save = tmp_path / "s.jsonl"
    save.write_bytes(save.read_bytes()[:-30])
    assert match(*flags) == (whole, {"ben"})
    save.write_text(save.read_text().replace('"cost":', '"cost":1', 1))
    assert match(*flags) == (whole, {"ann"})
    write(tmp_path, {"helper.py": PAT})
    assert match(*flags)[1] == {"ben"}


def test_a_command_has_changed_when_any_file_that_it_names_has(match, tmp_path):
    command = f"cmd:{shlex.quote(sys.executable)} -m drawpoker.client --bot='my bot.py' 2>> log"
    flags = command, "--grade", "--save", "s.jsonl", "--seed", 1
    write(tmp_path, {"my bot.py": noting(tmp_path, "ann")})
    first, _ = match(*flags)
    assert match(*flags) == (first, set())
    write(tmp_path, {"my bot.py": noting(tmp_path, "ann", TWO)})
    assert match(*flags)[0]["grades"][0]["loss"] < first["grades"][0]["loss"]


def test_a_verdict_that_is_clear_is_saved(match, tmp_path):
    write(tmp_path, {"ann.py": noting(tmp_path, "ann")})
    flags = "ann.py", "textbook", "--until-clear", "--in-process", "--save", "s.jsonl"
    first, _ = match(*flags, hands=100_000)
    assert first["pairings"][0]["hands"] < 2000
    assert match(*flags, hands=100_000) == (first, set())


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_a_save_of_format_1_opens_whole(match, tmp_path, ending):
    saved = SAMPLE.read_bytes().replace(b"\n", ending)
    (tmp_path / "s.jsonl").write_bytes(saved)
    write(tmp_path / "c", {"ann.py": PAT, "ben.py": "1 / 0"})
    report, _ = match("--class", "c", "--exploit", "--save", "s.jsonl", hands=40)
    grades = json.loads(SAMPLE.with_suffix(".json").read_text())
    for old, new in zip(grades, report["grades"], strict=True):
        assert {key: new[key] for key in old} == old
    assert (tmp_path / "s.jsonl").read_bytes() == saved


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ("--save s.jsonl --grade --seed 1", "has --game draw, no --exploit, no --class"),
        ("--save s.jsonl --exploit --hands 40 --seed 2", "saved with --class, --seed 1"),
        ("--save s.jsonl --exploit --turn-seconds 9", "--turn-seconds 5"),
        ("--grade --save bot.py", "not a saved contest"),
        ("--grade --save s.csv --csv s.csv", "would overwrite"),
    ],
)
def test_refusals(tmp_path, flags, why):
    write(tmp_path, {"s.jsonl": SAMPLE.read_bytes(), "bot.py": "no newline"})
    assert why in refusal("poker-match", "pat", *flags.split(), cwd=tmp_path)
    assert (tmp_path / "bot.py").read_text() == "no newline"


def test_a_build_runs_once_and_its_errors_reach_the_page(match, tmp_path, monkeypatch):
    monkeypatch.setattr(builds, "MOST_SECONDS", 0.5)
    lines = {
        "made": f"echo built >> {tmp_path}/builds; cp source bot.py",
        "broken": "echo 'first <error>' >&2; seq 100 >&2; exit 3",
        "slow": "sleep 60",
    }
    for name, line in lines.items():
        files = {
            "build.txt": line,
            "source": PAT,
            "command.txt": "python3 -m drawpoker.client --bot bot.py",
        }
        write(
            tmp_path / "c" / name,
            {"hw.zip": zipped({f"src/{k}": v for k, v in files.items()} | {"x": ""})},
        )
    report, _ = match("--class", "c", "pat", "--report", "site", "--standings", "rows.csv")
    assert (tmp_path / "builds").read_text() == "built\n"
    assert [one["reason"] for one in report["set_apart"]] == [
        "could not be built: build.txt ended with status 3",
        "could not be built: build.txt took over 0.5 s",
    ]
    assert "first &lt;error&gt;" in next(tmp_path.glob("site/entry-broken-*")).read_text("utf-8")
    rows = csv.DictReader((tmp_path / "rows.csv").read_text().splitlines())
    found = {
        row["player"]: (row["hands"], bool(row["score"]), bool(row["forfeit"])) for row in rows
    }
    assert found == dict.fromkeys(("made", "pat"), ("20", True, False)) | dict.fromkeys(
        ("broken", "slow"), ("0", False, True)
    )


def test_a_teacher_is_told_who_is_late_who_takes_advice_and_who_plays_alike(match, tmp_path):
    advised = (
        "from drawpoker.common import advise\ndef exchange(t): return advise(t.cards)[0].discard"
    )
    files = {
        "ann_LATE_007_501_bot.py": TWO,
        "ann_007_500_notes.txt": "",
        "ben_8_502_bot.py": "from drawpoker.common import advise\n"
        + TWO.replace("[3:]", "[:2:-1]"),
        "cy_9_503_bot.py": advised,
        "dee_10_504_command.txt": "python3 -m drawpoker.client --bot pat",
        "=eve_11_505_notes.pdf": "",
    }
    write(tmp_path, {"all.zip": zipped(files)})
    report, _ = match("--class", "all.zip", "--grade", "--csv", "g.csv", "--report", "site")
    facts = {
        one["name"]: (one["id"], one["late"], one["uses_advice"], one["same_as"])
        for one in report["grades"]
    }
    assert facts == {
        "ann": ("007", True, False, ["ben"]),
        "ben": ("8", False, False, ["ann"]),
        "cy": ("9", False, True, []),
        "dee": ("10", False, True, []),
        "=eve": ("11", False, None, []),
    }
    rows = {
        row["name"]: row for row in csv.DictReader((tmp_path / "g.csv").read_text().splitlines())
    }
    assert [rows["ann"][key] for key in ("id", "late", "same_as")] == ["007", "true", "ben"]
    assert "hand in the bot" in rows["'=eve"]["forfeit"]
    index, page = (
        next(tmp_path.glob(f"site/{name}*")).read_text("utf-8") for name in ("index", "entry-ann")
    )
    assert "same moves" in index and "href" not in page and ">ben<" not in page
