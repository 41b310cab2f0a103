"""--in-process and --until-clear."""

import json
import os
import random
import signal

import pytest

from drawpoker.server.contest.referee import LegResult
from drawpoker.server.contest.results import Pairing
from drawpoker.server.contest.stopping import Stopper
from tests.support.commands import Output, blocks, run
from tests.support.peers import PATIENCE

SCRIPT = """
import helper
def exchange(turn):
    print("thinking")
    return turn.cards[helper.KEEP:] if turn.hand < {last} else {fault}
def bet(turn):
    return turn.legal[-1] if turn.cards[0].rank > 12 else "call"
"""


def report(*args, **options):
    return json.loads(run("poker-match", "--json", "--seed", 4, *args, **options).stdout)


@pytest.fixture
def bots(tmp_path):
    def write(last=10**6, fault="[]"):
        for name, keep in (("ann", 2), ("ben", 4)):
            (tmp_path / name).mkdir()
            (tmp_path / name / "helper.py").write_text(f"KEEP = {keep}")
            source = SCRIPT.format(last=last if name == "ann" else 10**6, fault=fault)
            (tmp_path / name / "bot.py").write_text(source)
        return tmp_path / "ann/bot.py", tmp_path / "ben/bot.py"

    return write


@pytest.mark.parametrize("game", ["draw", "limit"])
@pytest.mark.parametrize("mode", [(), ("--grade",), ("--until-clear",)])
def test_the_report_is_that_of_the_wire_for_any_jobs(bots, game, mode):
    args = *bots(), "--game", game, "--hands", 510 if "--grade" in mode else 1020, *mode
    if "--until-clear" in mode and len(os.sched_getaffinity(0)) < 2:
        pytest.skip("the wire needs two processors for that")
    wire = report(*args, "--jobs", 2)
    assert [report(*args, "--in-process", "--jobs", jobs) for jobs in (1, 2)] == [wire] * 2


@pytest.mark.parametrize(
    "fault", ["1 / 0", "[card for card in range(52) if card not in turn.cards][:1]"]
)
def test_a_fault_is_reported_as_on_the_wire_with_its_cards(bots, fault):
    args = *bots(3, fault), "--game", "limit", "--hands", 1200, "--jobs", 2
    found = report(*args, "--in-process")
    assert found == report(*args)
    assert "hand 3, holding" in found["pairings"][0]["forfeits"][0]["output"]


def test_ctrl_c_stops_a_bot_that_hangs(processes, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    source = (
        "def exchange(turn):\n"
        "    print('stuck', file=(pipe := open('pipe', 'w', 1)))\n"
        "    while True: pass"
    )
    (tmp_path / "hang.py").write_text(source)
    fd = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    processes.callback(os.close, fd)
    runner = processes.start("poker-match", "hang.py", "pat", "--in-process")
    (pipe := Output(fd)).expect("stuck\n")
    runner.send_signal(signal.SIGINT)
    assert (runner.wait(PATIENCE), pipe.rest()) == (130, "")


@pytest.mark.parametrize(
    ("bots", "verdict", "most"),
    [
        (("textbook", "pat"), "textbook beats pat", 400),
        (("pat", "pat"), "equal within 0.25 points", 6000),
    ],
)
def test_until_clear_stops_early(bots, verdict, most):
    (pairing,) = report(*bots, "--until-clear", "--in-process")["pairings"]
    assert (pairing["verdict"], pairing["hands"] <= most) == (verdict, True)


def test_until_clear_seldom_parts_equal_bots_however_often_it_looks():
    rng, false = random.Random(1), 0
    for _ in range(400):
        legs = [LegResult(bytearray(rng.choices((1, 2), k=3000)), [0] * 3000) for _ in range(2)]
        pairing = Pairing(("a", "b"), tuple(legs), margin=0.25)
        Stopper(pairing).trim()
        false += bool(pairing.better())
    assert false <= 20


@pytest.mark.parametrize("flags", [(), ("--in-process",)])
def test_a_bot_can_save_what_it_learned_at_the_end(tmp_path, flags):
    source = (
        "def exchange(turn): return []\n"
        "def on_end(end): print(end.score, file=open('log', 'a'), flush=True)"
    )
    (tmp_path / "bot.py").write_text(source)
    (pairing,) = report("bot.py", "textbook", "--hands", 20, *flags, cwd=tmp_path)["pairings"]
    lines = (tmp_path / "log").read_text().splitlines()
    assert (
        sum(int(line[len("Score(wins=") :].partition(",")[0]) for line in lines)
        == pairing["wins"][0]
    )


def test_the_learning_bot_of_the_guide_wins_more_than_expert(tmp_path):
    (tmp_path / "learner.py").write_text(blocks("client/bots/README.md", "python")[3])
    args = "textbook", "--game", "limit", "--hands", 40_000, "--in-process"
    learner, expert = (
        report(bot, *args, cwd=tmp_path)["pairings"][0] for bot in ("learner.py", "expert")
    )
    assert learner["chips_interval"][0] > expert["chips_interval"][1] > 0
