"""Play legs, a few at a time, until they are done or someone says stop."""

import asyncio
from collections.abc import Iterable, Sequence

from drawpoker.common.console.progress import Progress
from drawpoker.server import signals
from drawpoker.server.contest.fixture import Fixture
from drawpoker.server.contest.leg import play_leg
from drawpoker.server.contest.process import Reaper
from drawpoker.server.contest.referee import LegResult
from drawpoker.server.play.clock import FairClock
from drawpoker.server.play.events import Observer


async def play_fixtures(
    fixtures: Iterable[Fixture],
    hands: int,
    observers: Sequence[Observer],
    reaper: Reaper,
    jobs: int,
) -> bool:
    """Return whether a signal cut them short. `fixtures` is read only as legs begin."""
    stop, progress, queue = asyncio.Event(), Progress(), iter(fixtures)
    clock = FairClock(asyncio.get_running_loop())
    signals.on_stop_signal(stop.set)
    done = 0
    running: dict[int, LegResult] = {}

    async def work(job: int) -> None:
        nonlocal done
        try:
            while not stop.is_set() and (fixture := next(queue, None)):
                running[job] = fixture.result
                await play_leg(fixture, clock, observers, reaper, stop)
                done += len(running.pop(job).winners)
        except Exception:
            stop.set()  # the other legs must end their bots
            raise

    workers = asyncio.gather(*map(work, range(jobs)), return_exceptions=True)
    while not workers.done():
        progress.show(done + sum(len(result.winners) for result in running.values()), hands)
        await asyncio.wait([workers], timeout=0.1)
    progress.clear()
    for error in filter(None, await workers):
        raise error
    return stop.is_set()
