import asyncio
import weakref

import pytest

from drawpoker.server.clock import FairClock
from tests.support.clock import SteppedClock


@pytest.fixture
def loop():
    return SteppedClock()


def test_a_timer_rings_on_time(loop):
    clock, rang = FairClock(loop), []
    clock.call_later(10, lambda: rang.append(loop.time()))
    clock.call_later(5, lambda: rang.append("cancelled")).cancel()
    loop.advance(20)
    assert rang == [pytest.approx(10, abs=0.03)]
    assert clock.recent_pause() == 0


@pytest.mark.parametrize("pause", [0.2, 2, 100_000])
@pytest.mark.parametrize("before", [0, 5, 9.99])
def test_no_pause_is_counted_and_players_get_a_moment_after_it(loop, before, pause):
    clock, rang = FairClock(loop), []
    clock.call_later(10, lambda: rang.append(loop.time()))
    loop.advance(before)
    loop.stall(pause)
    assert clock.recent_pause() == pytest.approx(pause, abs=0.06)
    loop.advance(20)
    assert rang == [pytest.approx(10 + pause + min(pause, 3) * (pause >= 1), abs=0.15)]


def test_stalls_that_keep_coming_do_not_stop_the_clock(loop):
    clock = FairClock(loop)
    for _ in range(20):
        loop.stall(0.3)
        loop.advance(0.25)
    assert 2.5 < clock.time() <= 5


def test_what_came_during_a_short_stall_is_read_before_a_timer_rings(loop):
    clock, rang = FairClock(loop), []
    clock.call_later(0.02, lambda: rang.append(True))
    loop.stall(0.08)
    loop.advance(0)
    assert not rang
    loop.advance(0.02)
    assert rang


async def test_a_cancelled_timer_lets_go_of_its_owner():
    owner = weakref.ref(event := asyncio.Event())
    timer = FairClock(asyncio.get_running_loop()).call_later(1, event.set)
    del event
    timer.cancel()
    assert owner() is None
