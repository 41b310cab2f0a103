"""Play legs, a few at a time, until they are done or someone says stop."""

import asyncio
from collections.abc import Awaitable, Iterable, Sequence
from dataclasses import replace

from drawpoker.common.console.progress import Progress
from drawpoker.common.match.events import Observer
from drawpoker.server import signals
from drawpoker.server.contest.fixture import Bout
from drawpoker.server.contest.leg import play_leg
from drawpoker.server.contest.process import Reaper
from drawpoker.server.play.clock import FairClock


async def play_on_the_wire(
    bouts: Iterable[Bout], hands: int, observers: Sequence[Observer], reaper: Reaper, jobs: int
) -> bool:
    """Return whether a signal cut them short. `bouts` is read only as legs begin."""
    stop, progress = asyncio.Event(), Progress()
    clock = FairClock(asyncio.get_running_loop())
    signals.on_stop_signal(stop.set)
    queue = (part for bout in bouts for part in _parts(bout))
    done = 0
    running: dict[Bout, asyncio.Event] = {}  # with what stops it

    async def work() -> None:
        nonlocal done
        while not stop.is_set() and (bout := next(queue, None)):
            enough = running[bout] = asyncio.Event()
            watchers = [bout.grade.observe, *observers] if bout.grade else observers
            legs = (play_leg(leg, clock, watchers, reaper, enough) for leg in bout.fixtures)
            await _all_of(legs, stop)
            del running[bout]
            done += sum(leg.settings.hands for leg in bout.fixtures)
            if bout.stopper:
                bout.stopper.trim()

    workers = asyncio.gather(_all_of((work() for _ in range(jobs)), stop))
    while not workers.done():
        for bout, enough in running.items():
            if stop.is_set() or (bout.stopper and bout.stopper.is_clear()):
                enough.set()
        playing = sum(len(leg.result.winners) for bout in running for leg in bout.fixtures)
        progress.show(done + playing, hands)
        await asyncio.wait([workers], timeout=0.1)
    progress.clear()
    workers.result()
    return stop.is_set()


def _parts(bout: Bout) -> list[Bout]:
    return [bout] if bout.stopper else [replace(bout, fixtures=[leg]) for leg in bout.fixtures]


async def _all_of(work: Iterable[Awaitable[None]], stop: asyncio.Event) -> None:
    """At an error, say stop, and raise it only once the other legs have ended their bots."""

    async def guarded(one: Awaitable[None]) -> None:
        try:
            await one
        except Exception:
            stop.set()
            raise

    for error in filter(None, await asyncio.gather(*map(guarded, work), return_exceptions=True)):
        raise error
