"""build.txt: run it once in a copy of its entry, from which the entry then plays."""

import asyncio
import os
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.common.process.bot_process import BotProcess, Stop
from drawpoker.common.process.output import Output
from drawpoker.common.process.reaper import Reaper
from drawpoker.server.clock import Clock
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.entries.submissions import whole_folder
from drawpoker.server.contest.legs import Fault, Faults
from drawpoker.server.contest.play.machine import path_with_our_python
from drawpoker.server.contest.play.wire import fresh_copy

MOST_SECONDS = 120
_NOT_INSTALLED = "build.txt needs a program that this machine lacks"
_NO_SUCH_COMMAND = (127, 9009)  # from sh, and from cmd


def lacks_a_program(faults: Faults) -> bool:
    """That is for the teacher to mend, so it is not saved as the entry's result."""
    is_not_found = faults.fault is Fault.EXITED and faults.detail in _NO_SUCH_COMMAND
    return is_not_found or faults.detail == _NOT_INSTALLED


class Builds:
    def __init__(self, reaper: Reaper, clock: Clock, stop: Stop, copies: ExitStack) -> None:
        self._reaper = reaper
        self._clock = clock
        self._stop = stop
        self._copies = copies
        self._builds: dict[str, asyncio.Task[Entry | Faults]] = {}

    async def built(self, entry: Entry) -> Entry | Faults:
        """Return the entry as it is to play, or why it cannot."""
        if not (entry.submission and entry.submission.build):
            return entry
        if entry.name not in self._builds:
            self._builds[entry.name] = asyncio.create_task(self._build(entry))
        return await self._builds[entry.name]

    async def _build(self, entry: Entry) -> Entry | Faults:
        source = entry.submission
        assert source and source.build
        folder = await fresh_copy(entry, self._copies) or ""
        output, is_over = Output(folder, keeps_start=True), asyncio.Event()
        process = BotProcess(self._reaper, output.add, is_over.set)
        timer = self._clock.call_later(MOST_SECONDS, is_over.set)
        try:
            await process.start(source.build, {"PATH": path_with_our_python()}, folder)
            await self._stop.wait_or(is_over)
        except OSError as error:
            raise Failure(f"cannot start a build: {cause(error)}; try fewer --jobs") from None
        finally:
            timer.cancel()
            status = await process.stop(0)
        if status is None:
            why = f"build.txt took over {MOST_SECONDS} s"
        elif status in _NO_SUCH_COMMAND:
            why = _NOT_INSTALLED
        elif status:
            why = f"build.txt ended with status {status}"
        else:
            root = Path(folder, *[os.pardir] * len(source.folder.parts))
            try:
                return replace(entry, submission=replace(whole_folder(root), folder=source.folder))
            except (BadInput, OSError) as error:
                why = f"after its build, {error}"
        return Faults(
            fault=Fault.UNBUILT, detail=why, output=output.printed(), printed=output.printed()
        )
