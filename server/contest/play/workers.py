"""--in-process: start a worker for a leg, and take what it sends. `worker.py` is its side."""

import asyncio
from collections.abc import Callable, Mapping

from drawpoker.common.errors import Failure, cause
from drawpoker.common.process.bot_process import BotProcess, Stop
from drawpoker.common.process.children import SECONDS_TO_EXIT, python_command
from drawpoker.common.process.output import Output
from drawpoker.common.process.reaper import Reaper
from drawpoker.common.stats import Hands
from drawpoker.server.contest.legs import Leg, LegResult
from drawpoker.server.contest.play.in_process import NO_DEALER, as_line, authors_of, from_line


class WorkerLeg:
    def __init__(
        self, leg: Leg, reaper: Reaper, say: Callable[[str], None], variables: Mapping[str, str]
    ) -> None:
        self.hands = Hands()  # so far
        self._leg = leg
        self._say = say
        self._variables = variables
        self._process = BotProcess(reaper, self._receive, lambda: self._is_over.set())
        self._is_over = asyncio.Event()
        self._unread = b""
        self._errors = Output()
        self._results: list[LegResult] = []  # from before the bots' last hooks, and after them
        self._refusal: Failure | None = None

    @property
    def played(self) -> int:
        return len(self.hands)

    async def play(self, stop: Stop) -> LegResult:
        leg, process = self._leg, self._process
        variables = {"POKER_ADDRESS": NO_DEALER, "POKER_GAME": leg.game, **self._variables}
        try:
            await process.start(
                python_command("server.contest.play.in_process"), variables, has_input=True
            )
            process.write(as_line(leg))  # it holds the seed, which no process list may show
            await stop.wait_or(self._is_over)
        except OSError as error:
            raise Failure(f"cannot start a leg: {cause(error)}; try fewer --jobs") from None
        finally:
            process.close_input()
            # The two bots' last hooks take turns, where on the wire they run side by side.
            status = await process.stop(0 if stop.is_urgent else 2 * SECONDS_TO_EXIT)
        if self._refusal:
            raise self._refusal
        if not self._results and not stop.is_set():
            raise self._death(status)
        if len(self._results) == 1 and not stop.is_urgent:
            self._say(f"an on_end of {authors_of(leg)} did not return, so another may not have run")
        result = self._results[-1] if self._results else LegResult(leg, self.hands)
        self.hands = result.hands
        return result

    def _receive(self, stream: int, data: bytes) -> None:
        if stream == 2:
            self._errors.add(stream, data)
            return
        *lines, self._unread = (self._unread + data).split(b"\n")
        for message in map(from_line, lines):
            match message:
                case Hands():
                    self.hands.extend(message)
                    self._process.write(b"\n")
                case LegResult():
                    self._results.append(message)
                    self._is_over.set()
                case Failure():
                    self._refusal = message
                case str():
                    self._say(message)

    def _death(self, status: int | None) -> Failure:
        how = f"signal {-status}" if status and status < 0 else f"status {status}"
        last_words = self._errors.errors().rpartition("\n")[2]
        return Failure(
            f"the process that played {authors_of(self._leg)} ended with {how}"
            + (f" ({last_words})" if last_words else "")
            + "; leave out --in-process, and each bot has a process of its own"
        )
