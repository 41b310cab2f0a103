"""The worker for sockets. It plays each job's leg, or the series of legs for --exploit."""

import asyncio
import gc
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from drawpoker.common.errors import Failure
from drawpoker.common.opponents.built_in import Strategy
from drawpoker.common.stats import Hands
from drawpoker.common.tasks import race
from drawpoker.server.clock import FairClock
from drawpoker.server.contest.entries.submissions import passing_folder
from drawpoker.server.contest.exploit.series import Transcript, exploit
from drawpoker.server.contest.legs import Leg, LegResult
from drawpoker.server.contest.play.stop import Stop
from drawpoker.server.contest.play.wire_leg import WireLeg
from drawpoker.server.contest.play.worker import SECONDS_BETWEEN_NEWS, Job, Order, Parent, serve
from drawpoker.server.store.records import Recorder

MOST_ATTEMPTS = 10


class _Work:
    def __init__(self, job: Job, parent: Parent) -> None:
        self._job = job
        self._parent = parent
        self._stop = Stop()
        self._observers = [Recorder(parent.add_record).observe] if job.keeps_history else []
        self._errors: list[BaseException] = []

    async def result(self) -> LegResult:
        asyncio.get_running_loop().set_exception_handler(self._on_error)
        if self._job.leg.kind == "exploit":
            return await exploit(self._job.leg, self._play)
        return (await self._play(self._job.leg, {}))[0]

    async def _play(
        self, leg: Leg, stand_ins: Mapping[int, Strategy]
    ) -> tuple[LegResult, Transcript]:
        was_killed = False
        for _ in range(MOST_ATTEMPTS):
            # A new clock, to which our work between two legs is no pause.
            clock, transcript = FairClock(asyncio.get_running_loop()), Transcript()
            observers = [transcript.observe] if leg.kind == "exploit" else self._observers
            with passing_folder(self._job.folder) as folder:
                attempt = WireLeg(leg, Path(folder), clock, observers, stand_ins)
                news = self._send_news(attempt.referee.hands)
                result = await race(attempt.play(self._stop), news)
            if self._errors:
                raise self._errors[0]
            # A shutdown ends a bot before we hear of it, and a lack of memory may end any.
            is_killed = any(faults.is_killed for faults in result.faults)
            if is_killed and self._stop.is_urgent:
                return LegResult(leg), Transcript()
            if self._stop.is_set() or not (attempt.is_void or (is_killed and not was_killed)):
                return result, transcript
            was_killed |= is_killed
            if leg.fresh_deals:  # a pair's other leg has the next number
                leg = replace(leg, match=leg.match + 2)
        raise Failure("this machine keeps stalling, so a leg cannot be judged; try fewer --jobs")

    async def _send_news(self, hands: Hands) -> NoReturn:
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_NEWS)
            order = self._parent.send_news(hands)
            if order is not Order.GO_ON:
                (self._stop.gently if order is Order.STOP_GENTLY else self._stop.at_once)()

    def _on_error(self, _: object, context: dict[str, Any]) -> None:
        # On Windows, asyncio reports a connection that a bot has reset.
        if (error := context.get("exception")) and not isinstance(error, ConnectionError):
            self._errors.append(error)
            self._stop.at_once()


def _work(parent: Parent) -> None:
    async def result_of(job: Job) -> LegResult:
        return await _Work(job, parent).result()

    gc.set_threshold(100_000)  # play makes no cyclic garbage, and the judge's memory is large
    for job in parent.jobs():
        os.environ["POKER_OPENED_FILES"] = str(job.opened_files or "")  # the bots inherit it
        parent.send_result(asyncio.run(result_of(job)))


if __name__ == "__main__":
    serve(_work)
    os._exit(0)  # or the parent would wait while the judge's memory is freed
