"""What a hand costs the dealer, what the kit costs a bot, and how fast the dealer starts."""

import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial
from statistics import median

from tests.bench.harness import HERE, dealer, echo, interleaved, ratio
from tests.bench.load import LINE, Crowd
from tests.support.commands import argv


def cpu_each(server, work, count):
    before = server.cpu()
    done = work(count)
    return (server.cpu() - before) / done


def busy_dealer(stack, tables, game, installed=None):
    """Return what measures a dealer's CPU for a pair of moves, until the stack closes."""
    server = stack.enter_context(dealer(installed=installed))
    crowd = stack.enter_context(Crowd(server.port, 2 * tables))
    crowd.greeted()
    crowd.join(games=[game])
    crowd.play(20_000)
    return partial(cpu_each, server, crowd.play, 3_000)


def hand_cost():
    with ExitStack() as stack:
        server = stack.enter_context(echo())
        crowd = stack.enter_context(Crowd(server.port, 100))  # one line under way for each table
        for sock in crowd.sockets.values():
            sock.setblocking(True)
            sock.send(LINE)
        trip, hundred, thousand, limit = interleaved(
            31,
            partial(cpu_each, server, crowd.bounce, 20_000),
            busy_dealer(stack, 100, "draw"),
            busy_dealer(stack, 1000, "draw"),
            busy_dealer(stack, 100, "limit"),
        )
    cost, growth = ratio(hundred, trip), ratio(thousand, hundred)
    times = f"{median(hundred) * 1e6:.0f} µs against {median(trip) * 1e6:.1f} µs"
    what = "Server CPU for one hand"
    yield (
        f"{what}, 100 tables, in echo round trips",
        "≤ 10",
        f"{cost:.1f} ({times})",
        cost <= 10,
    )
    yield f"{what}, 1,000 tables against 100", "≤ 1.3×", f"{growth:.2f}×", growth <= 1.3
    move = ratio(limit, trip) / 2
    yield "Server CPU for one move of `limit`, in echo round trips", "≤ 5", f"{move:.1f}", move <= 5


def kit():
    hands = 20_000

    def rate(command):
        start = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        bots = [subprocess.Popen(command, **quiet) for _ in range(2)]
        assert [bot.wait(120) for bot in bots] == [0, 0]
        return hands / (time.perf_counter() - start)

    with dealer(pin=False) as server:
        ours = argv("poker-client", server.address, "--bot", "pat", "--hands", hands)
        bare = [sys.executable, HERE / "bare_bot.py", str(server.port), str(hands)]
        kits, bares = interleaved(7, partial(rate, ours), partial(rate, bare))
    share = ratio(kits, bares)
    result = f"{share:.2f}× ({median(kits):,.0f} against {median(bares):,.0f} hands/s)"
    yield "Two `pat` bots of the kit against two bare socket bots", "≥ 0.6×", result, share >= 0.6
