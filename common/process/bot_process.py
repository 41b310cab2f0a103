"""A process that runs a bot: starting it, and ending it with all that it has started."""

import asyncio
import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from drawpoker.common.process.children import (
    WINDOWS_START_FLAGS,
    adopt,
    detached_options,
)
from drawpoker.common.process.reaper import Reaper

SECONDS_TO_DIE = 2  # once it is killed


class Stop:
    """Tells the legs to end early: gently, so that bots can finish, or at once."""

    def __init__(self) -> None:
        self.is_urgent = False
        self._event = asyncio.Event()

    def gently(self) -> None:
        self._event.set()

    def at_once(self) -> None:
        self.is_urgent = True
        self._event.set()

    def is_set(self) -> bool:
        return self._event.is_set()

    async def wait_or(self, other: asyncio.Event) -> None:
        waits = [asyncio.create_task(event.wait()) for event in (self._event, other)]
        try:
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()


class BotProcess(asyncio.SubprocessProtocol):
    def __init__(
        self, reaper: Reaper, on_output: Callable[[int, bytes], None], on_exit: Callable[[], None]
    ) -> None:
        self._reaper = reaper
        self._on_output = on_output
        self._on_exit = on_exit
        self._transport: asyncio.SubprocessTransport | None = None
        self._input: asyncio.WriteTransport | None = None
        self._kill: Callable[[], None] = lambda: None
        self._exited = asyncio.Event()
        self._drained = asyncio.Event()

    async def start(
        self,
        command: str | list[str],
        variables: dict[str, str],
        folder: str | None = None,
        has_input: bool = False,
    ) -> None:
        """A command that is text goes to the shell."""
        # A fixed hash seed keeps the order of a set, and so a bot's moves, the same in each run.
        # With a buffer, a bot that is killed would take its last prints with it.
        environment = {"PYTHONHASHSEED": "0", **os.environ, "PYTHONUNBUFFERED": "1", **variables}
        environment["PYTHONIOENCODING"] = "utf-8"  # as `Output` reads it
        environment.pop("POKER_PASSWORD", None)
        options: Any = {
            "stdin": subprocess.PIPE if has_input else subprocess.DEVNULL,
            "env": environment,
            "cwd": folder,
            **detached_options(WINDOWS_START_FLAGS),
        }
        loop = asyncio.get_running_loop()
        if isinstance(command, str):
            transport, _ = await loop.subprocess_shell(lambda: self, command, **options)
        else:
            transport, _ = await loop.subprocess_exec(lambda: self, *command, **options)
        self._input = cast(asyncio.WriteTransport | None, transport.get_pipe_transport(0))

    def write(self, data: bytes) -> None:
        if self._input and not self._input.is_closing():
            self._input.write(data)

    def close_input(self) -> None:
        if self._input:
            self._input.close()

    async def stop(self, patience: float) -> int | None:
        """End it and its children. Return its status if it exits by itself within `patience`."""
        if self._transport is None:
            return None
        with suppress(TimeoutError):
            await asyncio.wait_for(self._exited.wait(), patience)
        status = self._transport.get_returncode()
        self._kill()
        self._reaper(f"-{self._transport.get_pid()}")
        try:
            await asyncio.wait_for(self._exited.wait(), SECONDS_TO_DIE)
        except TimeoutError:  # end at least the process itself, and never wait for ever
            with suppress(OSError):
                self._transport.kill()
        with suppress(TimeoutError):  # a child that left the session may hold the pipes
            await asyncio.wait_for(self._drained.wait(), 1)
        self._transport.close()
        return status

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self._kill = adopt(self._transport.get_pid())
        self._reaper(f"+{self._transport.get_pid()}")

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._on_output(fd, data)

    def process_exited(self) -> None:
        self._exited.set()
        self._on_exit()

    def connection_lost(self, exc: Exception | None) -> None:
        self._drained.set()
