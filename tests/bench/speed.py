"""What a hand costs the dealer."""

import tempfile
from contextlib import ExitStack
from functools import partial

from tests.bench.harness import against, dealer, echo, medians
from tests.bench.load import LINE, Crowd


def _microseconds_each(server, work, count):
    before = server.cpu()
    done = work(count)
    return 1e6 * (server.cpu() - before) / done


def _busy_dealer(stack, game, *flags):
    """Return what measures the CPU for a pair of moves at 100 tables, until the stack closes."""
    server = stack.enter_context(dealer(*flags))
    crowd = stack.enter_context(Crowd(server.port, 200))
    crowd.greeted()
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
        trip, draw, saved, limit = medians(
            15,
            partial(_microseconds_each, server, crowd.bounce, 20_000),
            _busy_dealer(stack, "draw"),
            _busy_dealer(stack, "draw", "--state", folder),
            _busy_dealer(stack, "limit"),
        )
    yield "CPU for a hand of `draw`, against an echo", against(draw, trip, "µs", 1)
    yield "CPU for a move of `limit`, against an echo", against(limit / 2, trip, "µs", 1)
    yield "CPU for a hand of `draw` with `--state`, against without", against(saved, draw, "µs", 1)
