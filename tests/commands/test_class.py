import csv
import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.commands import call, refusal, run
from tests.support.contests import CLASS, PAT, write

TWO = PAT.replace("[]", "turn.cards[3:]")
UNCONFINED = "--no-sandbox", "--class"  # for entries that tell the test what they see


@pytest.fixture
def match(tmp_path):
    def play(*args, hands=20):
        return call("poker-match", "--hands", hands, "--seed", 1, *args, cwd=tmp_path)

    return play


def test_a_folder_runs_in_a_fresh_copy_and_a_file_where_it_is(match, tmp_path, monkeypatch):
    once = "open('data').close()\nopen('was here', 'x').close()\n"
    write(tmp_path, {"ann/mine.py": once + PAT, "ann/data": "", "data": "", "ben.py": once + PAT})
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    (pairing,) = json.loads(match("ann/", "ben.py", "--json").stdout)["pairings"]
    assert pairing["players"] == ["ann", "ben"]
    assert [(one["player"], one["leg"]) for one in pairing["forfeits"]] == [("ben", 2)]
    assert sorted(os.listdir(tmp_path / "ann")) == ["data", "mine.py"]
    assert os.listdir(tmp_path / "tmp") == []


def test_no_deal_is_seen_twice_and_forfeits_move_nobody(match, tmp_path):
    log = tmp_path / "log"
    spy = PAT.replace("return []", f"print(*turn.cards, file=open({str(log)!r}, 'a')); return []")
    spy += f"def on_result(r): print(*r.theirs.cards, file=open({str(log)!r}, 'a'))"
    write(tmp_path / "c", {"spy.py": spy, "pat/bot.py": PAT})
    before = json.loads(match(*UNCONFINED, "c", "--json", hands=44).stdout)
    seen = log.read_text().splitlines()
    assert len(set(seen)) == len(seen) == 2 * (20 + 44)
    late = PAT.replace("[]", "[] if turn.hand < 22 else 1 / 0")
    write(tmp_path / "c", {"crash.py": "1 / 0", "late.py": late})
    after = json.loads(match(*UNCONFINED, "c", "--json", hands=44).stdout)
    assert [one["player"] for one in after["set_apart"]] == ["crash", "late"]
    assert {**after, "set_apart": []} == before


def test_an_entry_that_forfeits_meets_no_later_opponent(match, tmp_path):
    late = PAT.replace("[]", "[] if turn.hand < 22 else 1 / 0")
    write(tmp_path / "c", {"ann.py": late, "ben.py": PAT, "cy.py": PAT})
    match(*CLASS, "c", "--jobs", 1, "--history", "h.jsonl", hands=44)
    records = map(json.loads, (tmp_path / "h.jsonl").read_text().splitlines())
    pairs = {" ".join(sorted(one["players"])) for one in records if one["type"] == "start"}
    assert pairs == {"ann ben", "ben cy"}


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it needs two legs at once")
def test_a_pair_that_was_passed_over_for_a_void_forfeit_is_played(match, tmp_path):
    """While ann is held up on her way to a forfeit, cy forfeits to her, and so misses ben."""
    os.mkfifo(pipe := tmp_path / "pipe")
    hooks = {
        "ann": f"if start.players == ('ann', 'ben'): open({str(pipe)!r}).read(); 1 / 0",
        "ben": f"if start.players == ('ben', 'dee'): open({str(pipe)!r}, 'w').close()",
        "cy": "assert start.opponent != 'ann'",
        "dee": "pass",
    }
    files = {f"{name}.py": f"{PAT}def on_start(start):\n {hook}" for name, hook in hooks.items()}
    flags = *UNCONFINED, write(tmp_path / "c", files), "--jobs", 2, "--turn-seconds", 60, "--json"
    report = json.loads(match(*flags, hands=2).stdout)
    assert [one["player"] for one in report["set_apart"]] == ["ann"]
    assert len(report["pairings"]) == len(report["standings"]) == 3


def test_a_broken_entry_is_reported_once_and_has_its_row_and_page(match, tmp_path):
    files = {"ann.py": PAT, "crash/bot.py": "import missing", "empty/x": "", "dan.pdf": ""}
    write(tmp_path / "c", files)
    done = match(*CLASS, "c", "--grade", "--csv", "c/out/g.csv", "--report", "c/out")
    assert (done.stdout + done.stderr).count("No module named 'missing'") == 1
    assert 'File "bot.py", line 1' in done.stdout
    assert "dan.pdf" in done.stderr
    assert "1 of 3 work; grading will take roughly" in done.stderr
    rows = list(csv.DictReader((tmp_path / "c/out/g.csv").read_text().splitlines()))
    assert [(row["player"], bool(row["loss"]), row["forfeit"][:6]) for row in rows] == [
        ("ann", True, ""),
        ("crash", False, "exited"),
        ("empty", False, "cannot"),
    ]
    assert "No module named" in next(tmp_path.glob("c/out/entry-crash-*")).read_text()


def test_python3_in_a_command_has_drawpoker(match, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    write(tmp_path, {"ann/command.txt": "python3 -c 'import sys; sys.exit(sys.prefix)'"})
    (grade,) = json.loads(match("ann", "--grade", "--json").stdout)["grades"]
    assert grade["output"].strip() == sys.prefix


def test_a_time_bank_ends_a_slow_bot(match, tmp_path):
    write(tmp_path, {"slow.py": "import time\n" + PAT.replace("[]", "time.sleep(0.1) or []")})
    report = match("slow.py", "--grade", "--json", "--time-bank", 0.2, hands=500).stdout
    assert json.loads(report)["grades"][0]["forfeit"] == "used up its time bank of 0.2 s"


@pytest.mark.parametrize("flags", [["--grade"], ["--game", "limit"]])
def test_the_pages(match, tmp_path, flags):
    write(tmp_path / "c", {'<img src="x">.py': "print('<script>')\n" + PAT, "index.py": TWO})
    stale = '<!doctype html>\n<meta charset="utf-8">\n<meta name="generator" content="poker-match">'
    write(tmp_path / "out", {"mine.html": "mine", "entry-old-0123456789ab.html": stale})
    match(*CLASS, "c", "--report", "out", *flags)
    pages = {path.name: path.read_text("utf-8") for path in (tmp_path / "out").iterdir()}
    assert pages.pop("mine.html") == "mine"
    everything = "".join(pages.values())
    assert set(re.findall('href="(.*?)"', everything)) | {"index.html"} == set(pages)
    assert not re.search("<script|<img|url\\(|https?:", everything)
    assert "<pre>&lt;script&gt;</pre>" in everything
    assert 'class="heat"' in pages.pop("index.html")
    for page in pages.values():  # a bet shows the hand once, and an exchange both ways
        bets, moves = len(re.findall("Played: <b>[cfbr]", page)), page.count("Played: ")
        assert (moves, bool(bets)) == (5, "limit" in flags)
        assert page.count('<span class="card') == 10 * moves - 5 * bets
        assert page.count('class="told"') == 2 * moves and "most often has" in page


@pytest.mark.parametrize(
    ("flags", "error"),
    [
        ("--class c --in-process", "trusted code"),
        ("c/ann pat --in-process", "trusted code"),
        ("pat pat --in-process --time-bank 5", "trusted code"),
        ("--class c --report site", "would overwrite site/index.html"),
        ("--class c --report new --save new/index.html", "would overwrite new/index.html"),
        ("--class c --report c/ben.py", "is a file"),
        ("--class nowhere", "cannot read the class"),
        ("--class site", "holds no folder"),
        ("site pat", "no bot.py"),
    ],
)
def test_refusals(tmp_path, flags, error):
    write(tmp_path, {"c/ann/bot.py": PAT, "c/ben.py": PAT, "site/index.html": "mine"})
    assert error in refusal("poker-match", *flags.split(), "--no-sandbox", cwd=tmp_path)


def test_a_pause_costs_no_time_bank_and_a_spoilt_leg_is_played_afresh(tmp_path):
    with ThreadPoolExecutor() as pool:  # so that the two pauses pass together
        deals = pool.map(deals_around_a_pause, (tmp_path / "a", tmp_path / "b"), (False, True))
    assert list(deals) == [8, 10]


def deals_around_a_pause(folder, gives_up):
    # The length of the pause is the input here.
    source = f"""
import os, signal, subprocess, time
def exchange(turn):
    print(*turn.cards, file=open('log', 'a'))
    if turn.hand == 2 and not os.path.exists('paused'):
        open('paused', 'w').close()
        os.kill(runner := os.getppid(), signal.SIGSTOP)
        subprocess.Popen(f'sleep 1.3; kill -CONT {{runner}}', shell=True)
        assert not {gives_up}
    return []
"""
    write(folder, {"bot.py": source})
    flags = "--grade", "--fresh-deals", "--time-bank", 1, "--json", "--hands", 8
    (grade,) = json.loads(run("poker-match", "bot.py", *flags, cwd=folder).stdout)["grades"]
    assert (grade["forfeit"], grade["hands"]) == (None, 8)
    seen = (folder / "log").read_text().splitlines()
    assert len(set(seen)) == len(seen)
    return len(seen)
