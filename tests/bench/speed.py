"""What a hand costs the dealer."""

from contextlib import ExitStack
from functools import partial
from statistics import median

from tests.bench.harness import dealer, echo, interleaved, ratio
from tests.bench.load import LINE, Crowd


def cpu_each(server, work, count):
    before = server.cpu()
    done = work(count)
    return (server.cpu() - before) / done


def busy_dealer(stack, tables, game):
    """Return what measures a dealer's CPU for a pair of moves, until the stack closes."""
    server = stack.enter_context(dealer())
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
