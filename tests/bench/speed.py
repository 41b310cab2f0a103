"""What a hand costs the dealer, and how fast a contest plays."""

import json
import os
import subprocess
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from tests.bench.harness import CORES, against, dealer, echo, medians
from tests.bench.load import LINE, Crowd
from tests.support.commands import argv

TEXTBOOK = """\
from drawpoker.client import built_in
bot = built_in("textbook")
exchange, bet = bot.exchange, bot.bet
"""
# Enough hands that starting up is a small part. A hand of limit takes about twice as long.
CONTESTS = {
    "ann.py ben.py": {"draw": 10_000, "limit": 5_000},
    "ann.py textbook": {"draw": 10_000, "limit": 5_000},
    "ann.py ben.py --in-process": {"draw": 50_000, "limit": 25_000},
}


def _microseconds_each(server, work, count):
    before = server.cpu()
    done = work(count)
    return 1e6 * (server.cpu() - before) / done


def _busy_dealer(stack, game, *flags, encrypts=False):
    """Return what measures the CPU for a pair of moves at 100 tables, until the stack closes."""
    server = stack.enter_context(dealer(*flags))
    crowd = stack.enter_context(Crowd(server.port, 200))
    crowd.greeted()
    if encrypts:
        crowd.encrypt()
    crowd.join(games=[game])
    crowd.play(20_000)
    return partial(_microseconds_each, server, crowd.play, 3_000)


def hand_cost():
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        server = stack.enter_context(echo())
        crowd = stack.enter_context(Crowd(server.port, 100))  # one line under way for each table
        for sock in crowd.sockets.values():
            sock.setblocking(True)
            sock.send(LINE)
        trip, draw, saved, limit, secret_draw, secret_limit = medians(
            15,
            partial(_microseconds_each, server, crowd.bounce, 20_000),
            _busy_dealer(stack, "draw"),
            _busy_dealer(stack, "draw", "--state", folder),
            _busy_dealer(stack, "limit"),
            _busy_dealer(stack, "draw", encrypts=True),
            _busy_dealer(stack, "limit", encrypts=True),
        )
    yield "CPU for a hand of `draw`, against an echo", against(draw, trip, "µs", 1)
    yield "CPU for a move of `limit`, against an echo", against(limit / 2, trip, "µs", 1)
    yield "CPU for a hand of `draw` with `--state`, against without", against(saved, draw, "µs", 1)
    yield "An encrypted hand of `draw`, against a plain one", against(secret_draw, draw, "µs", 1)
    yield "An encrypted move of `limit`", against(secret_limit / 2, limit / 2, "µs", 1)


def _hands_a_second(folder, players, game, hands):
    flags = "--game", game, "--hands", hands, "--seed", 1, "--json"
    began = time.perf_counter()
    report = subprocess.check_output(
        argv("poker-match", *players.split(), *flags),
        cwd=folder,
        preexec_fn=partial(os.sched_setaffinity, 0, CORES[-1:]),
    )
    seconds = time.perf_counter() - began
    (pairing,) = json.loads(report)["pairings"]
    assert not pairing["forfeits"], pairing  # forfeited hands take no time
    return hands / seconds


def contests():
    runs = [(players, *size) for players, sizes in CONTESTS.items() for size in sizes.items()]
    with tempfile.TemporaryDirectory() as folder:
        for name in ("ann.py", "ben.py"):
            Path(folder, name).write_text(TEXTBOOK)
        rates = medians(3, *(partial(_hands_a_second, folder, *run) for run in runs))
    for (players, game, _), rate in zip(runs, rates, strict=True):
        yield f"{game}: `poker-match {players}`", f"{rate:,.0f} hands/s"
