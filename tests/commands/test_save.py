"""--save, build.txt, and what a teacher is told of each entry."""

import csv
import errno
import json
import shlex
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from drawpoker.common.errors import BadInput
from drawpoker.server.contest.play import builds
from drawpoker.server.store.state_folder import StateFolder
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
    assert match(*flags, "--save", "c/s.jsonl", "--report", "site", hands=8) == (first, {"ben"})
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


NO_MATTER = "except ImportError: pass"
READS = "import pathlib\nhere = pathlib.Path(__file__).parent\n"


@pytest.mark.parametrize("way", [(), ("--in-process",)], ids=["sockets", "in process"])
@pytest.mark.parametrize(
    ("source", "changed"),
    [
        (f"{READS}(here / 'data.json').read_text()", "data.json"),
        (f"{READS}sorted((here / 'tables').glob('*'))", "tables/new"),
        ("try: import absent\nexcept ImportError: pass", "absent.py"),
        ("__import__('importlib').import_module('lib.deep')", "lib/deep.py"),
        ("try: open('weights')\nexcept OSError: pass", "../weights"),
        (f"{READS}(here / 'weights').exists()", "weights"),
        (f"import importlib\ntry: importlib.import_module('cfg')\n{NO_MATTER}", "cfg.py"),
    ],
    ids=["data", "listing", "no module", "hidden import", "no file", "looked for", "hidden, none"],
)
def test_a_python_file_is_known_by_what_it_really_reads(match, tmp_path, source, changed, way):
    files = {"data.json": "1", "tables/old": "", "lib/deep.py": "", "unused.py": ""}
    write(tmp_path / "b", {"ann.py": noting(tmp_path, "ann", f"{source}\n{PAT}"), **files})
    flags = "b/ann.py", "--grade", "--save", "s.jsonl", "--csv", "b/g.csv", *way
    for name, started in (("unused.py", {"ann"}), ("unused.py", set()), (changed, {"ann"})):
        write(tmp_path / "b", {name: f"# {len(started)} and changed"})
        assert match(*flags, hands=2)[1] == started


def test_a_file_of_the_same_name_and_text_elsewhere_is_another_bot(match, tmp_path):
    for folder, helper in (("v1", PAT), ("v2", TWO)):
        write(
            tmp_path / folder,
            {"ann.py": noting(tmp_path, "ann", "from h import *"), "h.py": helper},
        )
        assert match(f"{folder}/ann.py", "--grade", "--save", "s.jsonl")[1] == {"ann"}


@pytest.mark.parametrize(
    ("bot", "why"),
    [
        (f"cmd:{shlex.quote(sys.executable)} -m drawpoker.client --bot ann.py", "is a command"),
        ("ann.py", "starts another program"),
    ],
    ids=["command", "child"],
)
def test_what_cannot_be_known_plays_again_and_is_told_how_to_be_saved(tmp_path, bot, why):
    write(tmp_path, {"ann.py": noting(tmp_path, "ann", f"import os; os.system('true')\n{PAT}")})
    for _ in range(2):
        done = call("poker-match", bot, "--grade", "--hands", 2, "--save", "s", cwd=tmp_path)
        assert f"{why}, so it is not saved" in done.stderr and "command.txt" in done.stderr
    assert (tmp_path / "starts").read_text().split() == ["ann"] * 2


def test_a_folder_is_saved_as_it_played_though_it_is_edited_meanwhile(match, tmp_path):
    original = tmp_path / "c/ann/bot.py"
    edit = f"open({str(original)!r}, 'w').write({TWO!r})\n{PAT}"  # in its trial
    write(tmp_path, {"c/ann/bot.py": edit, "c/pat.py": PAT})
    flags = "--class", "c", "--grade", "--save", "s.jsonl"
    losses = [{g["player"]: g["loss"] for g in match(*flags)[0]["grades"]} for _ in range(2)]
    assert losses[0]["ann"] == losses[0]["pat"] > losses[1]["ann"]


@pytest.mark.parametrize("kills", [1, 2])
def test_a_bot_that_is_killed_from_outside_gets_one_more_try(match, tmp_path, kills):
    source = (
        f"import os\nif open('starts').read().count('ann') <= {kills}: os.kill(os.getpid(), 15)"
    )
    write(tmp_path, {"ann.py": noting(tmp_path, "ann", f"{source}\n{PAT}")})
    (grade,) = match("ann.py", "--grade", "--save", "s.jsonl")[0]["grades"]
    assert (bool(grade["forfeit"]), (tmp_path / "s.jsonl").read_text().count("\n")) == (
        kills == 2,
        3 - kills,
    )


def test_a_disk_with_no_locks_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("fcntl.flock", Mock(side_effect=OSError(errno.ENOLCK, "No locks")))
    assert "cannot lock s: No locks" in refusal(
        "poker-match", "pat", "--grade", "--save", "s", cwd=tmp_path
    )
    with pytest.raises(BadInput, match="state: No locks"):
        StateFolder(str(tmp_path / "state"))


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
