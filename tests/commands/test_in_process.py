"""--in-process gives the wire's report, or says why it cannot."""

import json
import os
import signal

import pytest

from tests.support.commands import Output, call, refusal
from tests.support.contests import PAT, write
from tests.support.peers import PATIENCE

# All that a script takes for its own. Two of these, in two folders, must not meet.
HOUSEHOLD = """
import atexit, os, pickle, random, sys
os.chdir(os.path.dirname(__file__))
sys.path.insert(0, "lib")
random.seed(1)
class Policy: pass
def note(*words):
    with open("log", "a") as file: print(*words, file=file)
def exchange(turn):
    import helper, tool, statistics
    assert type(pickle.loads(pickle.dumps(Policy()))) is Policy
    assert sys.argv == [__file__] and sys.modules["__main__"].Policy is Policy
    with open("data") as file:
        note(turn, helper.NAME, tool.NAME, hasattr(statistics, "mean"), file.read())
    print(helper.NAME, turn.hand, file=sys.stderr)
    return random.sample(turn.cards, 3 if turn.score.wins % 2 else 1)
def bet(turn):
    note(turn)
    return random.choice(turn.legal[-2:])
on_start = on_result = on_end = note
atexit.register(lambda: note("saved", pickle.dumps(Policy())))
"""
FAULTS = {
    "raises": "1 / 0",
    "exits": "sys.exit('\\x1b[2J')",
    "not_held": "[card for card in range(52) if card not in turn.cards][:1]",
    "twice": "turn.cards[:1] * 2",
    "no_card": "[type('Odd', (), {'__repr__': lambda _: '\\x1b[31mQ\\ud800'})()]",
}
PROCESSES = """
import multiprocessing, os, sys
def is_low(rank): return rank < 10
def exchange(turn):
    for way_out in (sys.exit, lambda status: None):
        if not (child := os.fork()):
            return way_out(3)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 3 * (way_out is sys.exit)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        low = pool.map(is_low, [card.rank for card in turn.cards])
    return [card for card, throw in zip(turn.cards, low) if throw]
"""


@pytest.fixture
def both_ways(tmp_path):
    """Return the report, once all that the bots and the command left is the same both ways."""

    def left_by(*args):
        done = call("poker-match", "--json", "--seed", 4, "--report", "site", *args, cwd=tmp_path)
        assert done.stderr == ""
        files = {path: path.read_text("utf-8") for path in tmp_path.glob("site/*")}
        for log in tmp_path.glob("**/log"):
            files[log] = sorted(log.read_text().splitlines())
            log.unlink()
        return json.loads(done.stdout), files

    def play(*args):
        wire = left_by(*args, "--jobs", 2)
        assert left_by(*args, "--in-process", "--jobs", 2) == wire
        return wire

    return play


@pytest.mark.parametrize("game", ["draw", "limit"])
def test_two_scripts_keep_their_own_and_hear_all_that_they_would(both_ways, tmp_path, game):
    for name in ("ann", "ben"):
        files = dict.fromkeys(("helper.py", "lib/tool.py"), f"NAME = {name!r}")
        write(tmp_path / name, {**files, "bot.py": HOUSEHOLD, "data": name})
    write(tmp_path, {"ann/statistics.py": ""})
    report, files = both_ways("ann/bot.py", "ben/bot.py", "--game", game, "--hands", 24)
    assert report["pairings"][0]["forfeits"] == []
    log = "\n".join(files[tmp_path / "ann/log"])
    assert "ann ann False ann" in log and " ben " not in log
    assert (log.count("Result("), log.count("End("), log.count("saved")) == (24, 2, 2)
    assert log.count("Start(") == 2 and "drew=3, opponent_drew=1)" in log


def test_each_fault_is_reported_in_the_same_words(both_ways, tmp_path):
    start = "import sys\nprint('hello', file=sys.stderr)\n"
    files = {
        f"{name}.py": start + PAT.replace("[]", f"[] if turn.hand < 3 else {fault}")
        for name, fault in FAULTS.items()
    }
    files |= {
        "no_bet.py": PAT.replace("'call'", "'check'"),
        "bad_bet.py": PAT.replace("'call'", "'call' if turn.to_call else 'fold'"),
        "start.py": PAT + "def on_start(start): 1 / 0",
        "hook.py": PAT + "def on_result(result): assert result.hand < 3",
        "broken.py": "import missing",
        "no_bot.py": "",
    }
    write(tmp_path, files)
    report, _ = both_ways("--grade", *files, "--game", "limit", "--hands", 20)
    grades = {grade["player"]: grade for grade in report["grades"]}
    assert [name for name, grade in grades.items() if not grade["forfeit"]] == []
    assert {name for name, grade in grades.items() if grade["illegal_moves"] == 1} == {
        "not_held",
        "twice",
        "no_card",
        "no_bet",
        "bad_bet",
    }
    assert "holding" in grades["raises"]["output"]
    assert grades["no_bot"]["forfeit"] == "exited with status 2"
    assert "\\u001b" not in json.dumps(report)


def test_a_bot_hears_the_end_when_its_opponent_crashes(both_ways, tmp_path):
    keen = PAT + "def on_end(end): print(end.reason, end.score.wins, file=open('log', 'a')); 1 / 0"
    write(tmp_path, {"keen.py": keen, "crash.py": "def exchange(turn): 1 / 0"})
    report, files = both_ways("keen.py", "crash.py", "--hands", 20)
    assert files[tmp_path / "log"] == ["forfeit 10"] * 2
    assert [one["player"] for one in report["pairings"][0]["forfeits"]] == ["crash"] * 2


def test_a_bot_may_fork_and_use_a_pool(both_ways, tmp_path):
    write(tmp_path, {"one.py": PROCESSES, "two.py": PROCESSES})
    report, _ = both_ways("one.py", "two.py", "--hands", 4)
    assert report["pairings"][0]["forfeits"] == []


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="the wire needs two processors")
def test_until_clear_stops_at_the_same_hand_and_lets_a_bot_save(tmp_path):
    source = PAT.replace("[]", "[] if turn.hand < 3000 else ['AS', 'AS']")
    write(tmp_path, {"bot.py": source + "def on_end(end): print(file=open('log', 'a'))"})
    args = "poker-match", "textbook", "bot.py", "--json", "--seed", 4, "--until-clear"
    wire = json.loads(call(*args, cwd=tmp_path).stdout)
    assert (tmp_path / "log").read_text() == "\n\n"
    assert json.loads(call(*args, "--in-process", cwd=tmp_path).stdout) == wire
    (pair,) = wire["pairings"]
    assert (pair["verdict"], pair["hands"]) == ("textbook beats bot", 200)


def test_a_stopped_worker_still_tells_its_bot_the_end(tmp_path):
    write(tmp_path, {"bot.py": PAT + "def on_end(end): print(end.reason, file=open('log', 'a'))"})
    args = "pat", "bot.py", "--json", "--until-clear", "--in-process"
    (pair,) = json.loads(call("poker-match", *args, cwd=tmp_path).stdout)["pairings"]
    assert (pair["verdict"], pair["hands"] <= 6000) == ("equal within 0.25 points", True)
    assert (tmp_path / "log").read_text().split() == ["shutdown"] * 2


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("import os\ndef exchange(turn): os._exit(3)", "played bot exited with status 3"),
        ("from drawpoker.client import play\nplay(list)", "bot connects to the dealer itself"),
    ],
)
def test_what_it_cannot_play_is_refused_and_charged_to_nobody(tmp_path, source, why):
    write(tmp_path, {"bot.py": source})
    line = refusal("poker-match", "bot.py", "pat", "--in-process", cwd=tmp_path, status=1)
    assert why in line and "leave out --in-process" in line


def test_where_the_wire_may_differ_it_says_so(tmp_path):
    source = "import os, time, iniconfig\nos.environ['MINE'] = __name__\n"
    source += PAT.replace("[]", "time.sleep(0.02) or []") + "def on_end(end): assert __name__"
    write(tmp_path, {"a.py": source, "b.py": source})
    args = "a.py", "b.py", "--in-process", "--hands", 2, "--turn-seconds", 0.01, "--jobs", 2
    slow, shared = call("poker-match", *args, cwd=tmp_path).stderr.splitlines()
    assert "a and b took over 0.01 s" in slow
    assert "a and b shared iniconfig and os.environ" in shared


@pytest.mark.parametrize(("ending", "status"), [("return []", 0), ("while True: pass", 130)])
def test_no_process_is_left_and_ctrl_c_stops_a_bot_that_hangs(processes, tmp_path, ending, status):
    """The bot and its child hold a pipe open, which ends only when both have gone."""
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "bot.py").write_text(
        "import subprocess\n"
        "def exchange(turn):\n"
        "    subprocess.Popen(['sleep', '600'], stdout=(pipe := open('pipe', 'w', 1)))\n"
        f"    print('started', file=pipe)\n    {ending}"
    )
    fd = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    processes.callback(os.close, fd)
    runner = processes.start("poker-match", "--grade", "bot.py", "--in-process", "--hands", 1)
    (pipe := Output(fd)).expect("started\n")
    if status:
        runner.send_signal(signal.SIGINT)
    assert (runner.wait(PATIENCE), pipe.rest()) == (status, "")
