import json
import os
import resource
import shlex
import signal
import sys
from collections import Counter

import pytest

from drawpoker.server.contest import cli, plan
from drawpoker.server.contest.play.machine import count_cores, legs_at_once
from drawpoker.server.contest.report import report_of
from tests.support.commands import SCRIPTS, Output, argv, blocks, call, refusal, run
from tests.support.contests import PAT, results_of, write
from tests.support.peers import PATIENCE

PYTHON = shlex.quote(sys.executable)


@pytest.fixture
def match(tmp_path):
    def play(*args, **files):
        for name, source in files.items():
            (tmp_path / f"{name}.py").write_text(source)
        return json.loads(call("poker-match", "--json", "--jobs", 2, *args, cwd=tmp_path).stdout)

    return play


def test_a_bot_against_itself_scores_exactly_half(match):
    report = match("textbook", "textbook", "--hands", 199)
    (pairing,) = report["pairings"]
    assert (pairing["players"], pairing["hands"]) == (["textbook", "textbook (2)"], 200)
    assert (pairing["score"], pairing["verdict"]) == (0.5, "too close to call")
    assert int(report["seed"]) > 2**64


def test_the_report_is_the_same_for_any_jobs(tmp_path):
    args = "pat", "textbook", "expert", "--hands", 200, "--seed", 0
    text = call("poker-match", *args, "--jobs", 3, "--history", tmp_path / "h").stdout
    assert call("poker-match", *args, "--in-process").stdout == text
    assert "Verdict: textbook beats pat." in text
    assert "\n3  pat " in text.partition("Cross-table")[2]
    hands = map(json.loads, call("poker-replay", tmp_path / "h", "--json").stdout.splitlines())
    deals = Counter((frozenset(hand["players"]), str(hand["dealt"])) for hand in hands)
    assert (set(deals.values()), len({dealt for _, dealt in deals})) == ({2}, 300)
    assert (
        "Verified 6 matches, 600 hands" in call("poker-replay", tmp_path / "h", "--verify").stdout
    )


def test_a_bot_that_iterates_over_a_set_gets_the_same_report(match, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    source = "def exchange(turn): return list({str(card) for card in turn.cards})[:2]"
    args = "--grade", "a=sets.py", "b=sets.py", "--hands", 50
    one, two = match(*args, sets=source)["grades"]
    assert one["loss"] == two["loss"]


def test_no_bot_gets_a_secret_or_shortens_the_match(match, tmp_path, monkeypatch):
    monkeypatch.setenv("POKER_PASSWORD", "the teacher's own")
    spy = blocks("protocol.md", "python")[0].replace('name="pairs"', 'name="x", hands=1, table="t"')
    spy = spy.replace("json.loads(line)", "json.loads(line); print(line, file=log)")
    spy = f"import os, sys\nlog = open('log', 'a', 1)\nprint(os.environ, file=log)\n{spy}"
    nosy = "import sys\nopen('argv', 'w').write(str(sys.orig_argv))\ndef exchange(t): return []"
    seed = "987654321987654321"
    report = match(
        f"spy=cmd:{PYTHON} spy.py", "nosy.py", "--hands", 20, "--seed", seed, spy=spy, nosy=nosy
    )
    (pairing,) = report["pairings"]
    assert (pairing["players"], pairing["hands"], pairing["forfeits"]) == (["spy", "nosy"], 20, [])
    seen = (tmp_path / "log").read_text() + (tmp_path / "argv").read_text()
    assert seen.count('"type":"result"') == 20
    assert seed not in seen
    assert "POKER_PASSWORD" not in seen


@pytest.mark.parametrize(
    ("body", "reason", "output"),
    [
        ("return ['AS', 'AS']", "listed twice", "illegal move in hand 3"),
        ("return None", "exited with status 1", "returned None"),
        ("os.kill(os.getpid(), 9)", "signal 9", ""),
        ("sys.exit('\\x1b[2J')", "exited with status 1", r"\x1b[2J"),
    ],
)
def test_a_bot_that_fails_forfeits_the_rest(match, body, reason, output):
    source = f"import os, sys\ndef exchange(turn):\n    if turn.hand < 3: return []\n    {body}"
    (pairing,) = match("bad.py", "pat", "--hands", 20, "--seed", 1, bad=source)["pairings"]
    assert pairing["wins"] == [2, 18]
    assert pairing["illegal_moves"] == [2 * body.startswith("return"), 0]
    assert [(f["player"], f["leg"], f["hands"]) for f in pairing["forfeits"]] == [
        ("bad", 1, 8),
        ("bad", 2, 8),
    ]
    assert all(reason in f["reason"] and output in f["output"] for f in pairing["forfeits"])


def test_the_first_illegal_move_of_a_bot_that_plays_on(tmp_path):
    source = blocks("protocol.md", "python")[0].replace(
        "            cards = message",
        '            send(type="exchange", hand=message["hand"], discard=[str(message["hand"])])\n'
        "            cards = message",
    )
    (tmp_path / "bot.py").write_text(source)
    args = f"bot=cmd:{PYTHON} bot.py", "pat", "--hands", 4, "--seed", 42
    text = call("poker-match", *args, cwd=tmp_path).stdout
    assert 'bot\'s first illegal move, in hand 1, dealt KC QH 5D 4D 2H: "1" is not a card' in text


@pytest.mark.parametrize(("files", "status"), [(16, 1), (32, 0)])
def test_a_shortage_of_files_is_no_bots_fault(tmp_path, files, status):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))

    args = "a=pat.py", "b=pat.py", "--hands", 2, "--jobs", 2
    folder = write(tmp_path, {"pat.py": PAT})
    done = run("poker-match", *args, status=status, preexec_fn=limit, cwd=folder)
    assert "forfeits" not in done.stdout
    assert len(done.stderr.splitlines()) == 1
    assert ("open files" if status else "--jobs becomes 1") in done.stderr


def test_no_more_legs_at_once_than_processors(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {0}, raising=False)
    assert legs_at_once(8) == (1, "processors")


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/a/b", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "max 100000"}, 3),
        ("0::/", {"cpu.max": "50000 100000"}, 1),
        ("4:cpu,cpuacct:/a", {"cpu/cpu.cfs_quota_us": "20", "cpu/cpu.cfs_period_us": "10"}, 2),
        ("4:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "10"}, 8),
    ],
)
def test_a_control_groups_quota_counts(monkeypatch, tmp_path, groups, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(8))
    write(tmp_path, {"proc/self/cgroup": groups})
    write(tmp_path / "sys/fs/cgroup", files)
    assert count_cores(tmp_path) == cores


@pytest.mark.parametrize("body", ["threading.Event().wait()", "while True: print('x' * 999)"])
def test_a_bot_that_hangs(match, body):
    source = f"import threading\ndef exchange(turn):\n    {body}"
    (pairing,) = match("pat", "hang.py", "--turn-seconds", 0.2, hang=source)["pairings"]
    assert pairing["timeouts"][1] == 6
    assert ["ran out of time" in forfeit["reason"] for forfeit in pairing["forfeits"]] == [True] * 2


def test_bots_that_never_join_and_the_contest_goes_on(match, monkeypatch):
    report = match("cmd:no-such-program", "cmd:exit 3", "pat", "--hands", 10)
    both, missing, _ = report["pairings"]
    monkeypatch.setattr(plan, "LEAST_SECONDS_TO_JOIN", 0.2)
    asleep = "cmd:sleep 600", "cmd:exit 3", "--hands", 10, "--turn-seconds", 0.1
    (asleep,) = match(*asleep)["pairings"]
    assert (both["ties"], len(both["forfeits"])) == (10, 4)
    assert (missing["wins"], asleep["ties"]) == ([0, 10], 10)
    assert "not found" in missing["forfeits"][0]["output"]
    assert asleep["forfeits"][0]["reason"] == "did not join within 0.2 s"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interruption_leaves_no_process(processes, tmp_path, number):
    """The bot and its child hold a pipe open, which ends only when both have gone."""
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "parent.py").write_text(
        "import subprocess\n"
        "pipe = open('pipe', 'w', 1)\n"
        "def exchange(turn):\n"
        "    if turn.hand < 5: return []\n"
        "    child = subprocess.Popen(['sleep', '600'], stdout=pipe, process_group=0)\n"
        "    print('stuck', file=pipe)\n"
        "    child.wait()\n"
    )
    fd = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    processes.callback(os.close, fd)
    runner = processes.start("poker-match", "parent.py", "pat", "--json")
    (pipe := Output(fd)).expect("stuck\n")
    runner.send_signal(number)
    assert pipe.rest() == ""
    if number != signal.SIGKILL:
        report = json.loads(runner.out.rest())
        (pairing,) = report["pairings"]
        assert (report["interrupted"], pairing["hands"], pairing["forfeits"]) == (True, 4, [])
        assert runner.wait(PATIENCE) == 130


def test_long_names_stay_apart_in_the_history(match, tmp_path):
    match(f"{'x' * 40}_ann=pat", f"{'x' * 40}_ben=pat", "--hands", 2, "--history", "h")
    summary = call("poker-replay", tmp_path / "h", "--summary").stdout
    assert sorted(row.split()[0][-3:] for row in summary.splitlines()[1:]) == ["ann", "ben"]


def test_csv_spares_other_files(tmp_path):
    (tmp_path / "amy.py").write_text("precious")
    assert "overwrite" in refusal("poker-match", "--csv", tmp_path / "amy.py", "pat", "pat")
    assert (tmp_path / "amy.py").read_text() == "precious"


def test_a_history_that_was_not_written_fails_the_run_but_keeps_the_report():
    done = call("poker-match", "pat", "pat", "--hands", 2, "--history", "/dev/full", status=1)
    assert "Verdict" in done.stdout
    assert "the history in /dev/full is not complete" in done.stderr


def test_an_interrupted_run_leaves_earlier_results_as_they_were(tmp_path, monkeypatch):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*.*")}

    def contest(interrupted, csv):
        def run_contest(plan, *_):
            return report_of(plan, results_of(plan, [1 + interrupted], [1]), interrupted)

        monkeypatch.setattr(cli, "run_contest", run_contest)
        args = "pat", "expert", "--csv", csv, "--report", "out"
        return call("poker-match", *args, cwd=tmp_path, status=130 * interrupted).stderr

    contest(False, "a.csv")
    before = files()
    assert contest(True, "a.csv").count("is left as it was: the contest was interrupted") == 2
    assert files() == before
    assert "b.csv holds only the results so far" in contest(True, "b.csv")


def test_progress_shows_on_a_terminal(processes):
    text = processes.terminal("poker-match", "pat", "pat", "--hands", 2).out.rest()
    assert "0 of 2 hands" in text


@pytest.mark.parametrize(
    ("args", "why"),
    [
        ("pat", "at least two"),
        ("pat bot.js", "cmd:COMMAND"),
        ("pat cmd:", "needs a command"),
        ("pat pat --csv /nowhere/x", "cannot write"),
        ("pat pat --csv h --history h", "overwrite"),
    ],
)
def test_bad_usage(args, why, tmp_path):
    assert why in refusal("poker-match", *args.split(), cwd=tmp_path)


@pytest.mark.parametrize("command", SCRIPTS)
def test_ctrl_c_while_a_command_is_imported(processes, command):
    prelude = (
        "import signal, sys; sys.addaudithook(lambda event, args: event == 'import' "
        "and args[0] == 'drawpoker.common.rules' and signal.raise_signal(signal.SIGINT)); "
    )
    process = processes.popen(argv(command, "--help", prelude=prelude))
    assert (process.wait(PATIENCE), process.err.rest()) == (130, "")


BROKEN_DEALER = """
import drawpoker.common.match.match as match
real = match.cards_in_play
def cards_in_play(key, hand):
    if hand == 3: raise {}("planted")
    return real(key, hand)
match.cards_in_play = cards_in_play
"""
BROKEN_EXPERT = """
from drawpoker.common.opponents.built_in import STRATEGIES
STRATEGIES["expert"] = lambda situation, hand: {}
"""


@pytest.mark.parametrize("way", [(), ("--in-process",)], ids=["wire", "in-process"])
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (BROKEN_DEALER.format("RuntimeError"), "no bot is to blame (RuntimeError: planted"),
        (BROKEN_DEALER.format("OSError"), "planted"),
        (BROKEN_EXPERT.format("1 / 0"), "no bot is to blame (ZeroDivisionError"),
        (BROKEN_EXPERT.format("[0, 0]"), "no bot is to blame"),
    ],
    ids=["dealer", "dealer's file", "expert crashes", "expert moves illegally"],
)
def test_our_own_fault_is_charged_to_no_bot(tmp_path, monkeypatch, way, fault, words):
    write(tmp_path, {"site/sitecustomize.py": fault, "bot.py": PAT})
    monkeypatch.setenv("PYTHONPATH", f"{os.environ['PYTHONPATH']}:{tmp_path / 'site'}")
    args = "bot.py", "expert", "--hands", 20, "--save", "saved", *way
    assert words in refusal("poker-match", *args, status=1, cwd=tmp_path)
    assert len((tmp_path / "saved").read_text().splitlines()) == 1


def test_one_worker_plays_leg_after_leg_and_its_death_is_no_forfeit(match, tmp_path):
    source = PAT + "import os; print(os.getppid(), file=open('parents', 'a'))"
    match("bot.py", "pat", "--hands", 2, "--jobs", 1, bot=source)
    one, two = (tmp_path / "parents").read_text().split()
    assert one == two != str(os.getpid())
    write(tmp_path, {"bot.py": "import os; os.kill(os.getppid(), 9)"})
    line = refusal("poker-match", "bot.py", "pat", status=1, cwd=tmp_path)
    assert "the process that played bot was ended by signal 9" in line


def test_a_bot_that_asks_for_only_its_turns(match, tmp_path):
    spy = blocks("protocol.md", "python")[0].replace('name="pairs"', 'name="x", only_turns=True')
    spy = spy.replace("json.loads(line)", "json.loads(line); print(message['type'], file=log)")
    match(f"cmd:{PYTHON} spy.py", "pat", "--hands", 4, spy=f"log = open('log', 'a', 1)\n{spy}")
    heard = Counter((tmp_path / "log").read_text().split())
    assert heard - Counter(waiting=2) == {"hello": 2, "start": 2, "turn": 4, "result": 4, "end": 2}
