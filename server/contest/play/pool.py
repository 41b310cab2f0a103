"""The parent's side of the workers: start them, give them legs, and take what they send.

A worker for sockets runs no user's code, so it lives on, and keeps what it has judged. One for
--in-process runs both bots, so it plays one leg only.
"""

import asyncio
import json
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from drawpoker.common.errors import Failure
from drawpoker.common.process.bot_process import BotProcess
from drawpoker.common.process.children import SECONDS_TO_EXIT, python_command
from drawpoker.common.process.output import Ending
from drawpoker.common.stats import Hands
from drawpoker.common.tasks import wait_at_most
from drawpoker.common.text import listed, safe
from drawpoker.server.contest.leg_json import read_hands, read_result
from drawpoker.server.contest.legs import LegResult, death_of
from drawpoker.server.contest.play.stop import Stop
from drawpoker.server.contest.play.worker import Job, Order
from drawpoker.server.store.history import History
from drawpoker.server.store.records import Record

_SECONDS_TO_WIND_UP = 10  # for a worker that is told to stop, to end its bots
_LEAVE_OUT = "leave out --in-process, and each bot has a process of its own"


@dataclass
class Run:
    """A job, and what has come of it so far."""

    job: Job
    hands: Hands
    earlier: int = 0  # the hands of the job's earlier legs, for --exploit
    results: list[LegResult] = field(default_factory=list)
    failure: str | None = None
    is_over: asyncio.Event = field(default_factory=asyncio.Event)

    def fail(self, why: str) -> None:
        self.failure = self.failure or why
        self.is_over.set()


class Worker:
    _run: Run

    def __init__(self, stop: Stop, say: Callable[[str], None], history: History | None) -> None:
        self._stop = stop
        self._say = say
        self._history = history
        self._process = BotProcess(lambda: self._run.is_over.set(), on_line=self._receive)
        self.stop = self._process.stop

    async def start(self, run: Run, module: str, variables: Mapping[str, str]) -> None:
        self._run = run
        await self._process.start(python_command(f"server.contest.play.{module}"), variables)
        self.give(run)

    def give(self, run: Run) -> None:
        self._run = run
        self._process.write(pickle.dumps(run.job))

    def _receive(self, line: bytes) -> None:
        run, stop, message = self._run, self._stop, json.loads(line)
        if self._history:
            for record in message.get("records", ()):
                self._history.write(Record(*record))
        match message["type"]:
            case "news":
                if run.job.leg.kind == "exploit" and not message["start"]:
                    run.earlier += len(run.hands)
                run.hands.replace_from(message["start"], read_hands(message["hands"]))
                order = Order.STOP_AT_ONCE if stop.is_urgent else Order.STOP_GENTLY
                self._process.write(pickle.dumps(order if stop.is_set() else Order.GO_ON))
            case "warning":
                self._say(safe(message["text"]))
            case "result":
                run.results.append(read_result(run.job.leg, message["result"]))
                run.is_over.set()
            case "failure":
                run.fail(message["text"])


class Pool:
    def __init__(self, stop: Stop, say: Callable[[str], None], history: History | None) -> None:
        self._stop = stop
        self._say = say
        self._history = history
        self._idle: list[Worker] = []

    def _new_worker(self) -> Worker:
        return Worker(self._stop, self._say, self._history)

    async def close(self) -> None:
        await asyncio.gather(*(worker.stop(SECONDS_TO_EXIT) for worker in self._idle))

    async def play_on_wire(self, run: Run) -> LegResult:
        if self._idle:
            (worker := self._idle.pop()).give(run)
        else:
            await (worker := self._new_worker()).start(run, "wire", {})
        await self._stop.wait_or(run.is_over)
        await wait_at_most(run.is_over, _SECONDS_TO_WIND_UP)
        if run.results:
            self._idle.append(worker)
            return run.results[0]
        return self._outcome(run, await worker.stop(0))

    async def play_in_process(self, run: Run) -> LegResult:
        """The worker sends a result when the match ends, and again after the bots' last hooks."""
        leg, worker, stop = run.job.leg, self._new_worker(), self._stop
        authors = listed(leg.authors)

        def on_call(_: object, caller: asyncio.StreamWriter) -> None:
            run.fail(f"{listed(leg.authors, 'or')} connects to the dealer itself; {_LEAVE_OUT}")
            caller.close()

        async with await asyncio.start_server(on_call, "127.0.0.1", 0) as decoy:
            address = f"127.0.0.1:{decoy.sockets[0].getsockname()[1]}"
            await worker.start(
                run, "in_process", {"POKER_ADDRESS": address, "POKER_GAME": leg.game}
            )
            await stop.wait_or(run.is_over)
            # The two bots' last hooks take turns, where on the wire they run side by side.
            ending = await worker.stop(0 if stop.is_urgent or run.failure else 2 * SECONDS_TO_EXIT)
        if len(run.results) == 1 and not (stop.is_urgent or run.failure):
            self._say(f"an on_end of {authors} did not return, so another may not have run")
        return self._outcome(run, ending, f"; {_LEAVE_OUT}")

    def _outcome(self, run: Run, ending: Ending, advice: str = "") -> LegResult:
        """Take a run whose worker has ended."""
        if run.failure:
            raise Failure(run.failure)
        if run.results or self._stop.is_set():
            return run.results[-1] if run.results else LegResult(run.job.leg, run.hands)
        fault, detail = death_of(ending.status or 0)
        last_words = ending.errors.rpartition("\n")[2]
        raise Failure(
            f"the process that played {listed(run.job.leg.authors)} {fault.value.format(detail)}"
            + (f" ({last_words})" if last_words else "")
            + advice
        )
