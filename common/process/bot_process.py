"""The one place where a bot's process is started, and ended with all that it has started.

A build and a contest's worker are started here too.
"""

import asyncio
import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from drawpoker.common.errors import Failure, cause
from drawpoker.common.process.children import WINDOWS_START_FLAGS, adopt, detached_options
from drawpoker.common.process.output import Ending, Output
from drawpoker.common.process.sandbox.box import Box
from drawpoker.common.tasks import wait_at_most

SECONDS_TO_DIE = 2  # once it is killed


class BotProcess(asyncio.SubprocessProtocol):
    def __init__(
        self,
        on_exit: Callable[[], None],
        output: Output | None = None,
        on_line: Callable[[bytes], None] | None = None,
    ) -> None:
        """With `on_line`, it is talked to: that gets its standard output, and `write` its input."""
        self._on_exit = on_exit
        self._output = output or Output()
        self._on_line = on_line
        self._unread = b""
        self._box: Box | None = None
        self._transport: asyncio.SubprocessTransport | None = None
        self._input: asyncio.WriteTransport | None = None
        self._kill: Callable[[], None] = lambda: None
        self._exited = asyncio.Event()
        self._drained = asyncio.Event()

    async def start(
        self,
        command: str | list[str],
        variables: Mapping[str, str],
        folder: str | None = None,
        inherits: Sequence[int] = (),
        box: Box | None = None,
    ) -> None:
        """A command that is text goes to the shell. `inherits` are file descriptors."""
        self._box = box
        if box:
            command = box.command(command, inherits)
        options: Any = {
            "stdin": subprocess.PIPE if self._on_line else subprocess.DEVNULL,
            "env": _environment(box.environment() if box else os.environ, variables),
            "cwd": folder,
            "pass_fds": inherits,
            **detached_options(WINDOWS_START_FLAGS),
        }
        loop = asyncio.get_running_loop()
        try:
            if isinstance(command, str):
                self._transport, _ = await loop.subprocess_shell(lambda: self, command, **options)
            else:
                self._transport, _ = await loop.subprocess_exec(lambda: self, *command, **options)
            self._kill = adopt(self._transport.get_pid())
        except OSError as error:  # the shell reports a bad command, so this is our own trouble
            raise Failure(f"cannot start a process: {cause(error)}") from None
        self._input = cast(asyncio.WriteTransport | None, self._transport.get_pipe_transport(0))

    def write(self, data: bytes) -> None:
        if self._input and not self._input.is_closing():
            self._input.write(data)

    async def stop(self, patience: float) -> Ending:
        """End it and its children, once it has had `patience` seconds to exit by itself."""
        if not (transport := self._transport):
            return Ending(None)
        try:
            if self._input:
                self._input.close()
            await wait_at_most(self._exited, patience)
            status = transport.get_returncode()
            self._kill_once()
            await wait_at_most(self._exited, SECONDS_TO_DIE)
            await wait_at_most(self._drained, 1)  # a child that left the session may hold the pipes
        finally:
            self._kill_once()
            transport.close()  # that ends at least the process itself
        ending = self._output.ending(status)
        return self._box.ending(ending) if self._box else ending

    def _kill_once(self) -> None:
        kill, self._kill = self._kill, lambda: None
        kill()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 1 and self._on_line:
            *lines, self._unread = (self._unread + data).split(b"\n")
            for line in lines:
                self._on_line(line)
        else:
            self._output.add(fd, data)

    def process_exited(self) -> None:
        self._exited.set()
        self._on_exit()

    def connection_lost(self, exc: Exception | None) -> None:
        self._drained.set()


def _environment(given: Mapping[str, str], variables: Mapping[str, str]) -> dict[str, str]:
    return {
        "PYTHONHASHSEED": "0",  # so that sets, and with them a bot's moves, keep their order
        **{name: value for name, value in given.items() if name != "POKER_PASSWORD"},
        "PYTHONUNBUFFERED": "1",  # or a bot that is killed would take its last prints with it
        "PYTHONIOENCODING": "utf-8",  # as `Output` reads it
        **variables,
    }
