"""build.txt: run it once in a copy of its entry, from which the entry then plays."""

import asyncio
import os
import shutil
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from drawpoker.common.errors import BadInput
from drawpoker.common.process.bot_process import BotProcess
from drawpoker.common.process.output import Output
from drawpoker.common.text import safe
from drawpoker.server.clock import Clock
from drawpoker.server.contest.entries.command_line import words_of
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.entries.submissions import passing_folder, whole_folder
from drawpoker.server.contest.legs import Fault, Faults
from drawpoker.server.contest.play.machine import path_with_our_python
from drawpoker.server.contest.play.stop import Stop

MOST_SECONDS = 120


def _lacks_a_program(command: str, status: int, folder: str, path: str) -> bool:
    if sys.platform != "win32":
        return status == 127
    # `cmd /c` says 1, as a compiler does that has found an error.
    program = next(iter(words_of(command)), "")
    return status != 0 and not shutil.which(program, path=os.pathsep.join([folder, path]))


class Builds:
    def __init__(self, clock: Clock, stop: Stop, copies: ExitStack) -> None:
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
        source, room = entry.submission, Path(self._copies.enter_context(passing_folder()))
        assert source and source.build
        folder, is_over = await asyncio.to_thread(source.fresh_copy, room), asyncio.Event()
        process = BotProcess(is_over.set, Output(folder, keeps_start=True))
        timer = self._clock.call_later(MOST_SECONDS, is_over.set)
        path = path_with_our_python(room)
        try:
            await process.start(source.build, {"PATH": path}, folder, box=entry.box(room))
            await self._stop.wait_or(is_over)
        finally:
            timer.cancel()
            status, _, printed, limit = await process.stop(0)
        faults = Faults(fault=Fault.UNBUILT, output=printed, printed=printed)
        if limit:
            return replace(faults, detail=f"build.txt {Fault.OVER_LIMIT.value.format(limit)}")
        if status is None:
            return replace(faults, detail=f"build.txt took over {MOST_SECONDS} s")
        if _lacks_a_program(source.build, status, folder, path):
            return replace(faults, fault=Fault.NO_COMPILER)
        if status:
            return replace(faults, detail=f"build.txt ended with status {status}")
        try:
            built = whole_folder(room / "copy")
            if source.folder not in (Path(), *built.paths) or not os.path.isdir(folder):
                raise BadInput(f"its folder {source.folder.as_posix()} is gone")
            return replace(entry, submission=replace(built, folder=source.folder))
        except (BadInput, OSError) as error:
            return replace(faults, detail=safe(f"after its build, {error}"))
