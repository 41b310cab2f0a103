"""A contestant's process: its output, its exit, and its end."""

import asyncio
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

from drawpoker.common.console.children import detached_options, python_command
from drawpoker.common.console.terminal import decode_line
from drawpoker.common.text import safe
from drawpoker.server.contest.reaper import WINDOWS_START_FLAGS, adopt

Reaper = Callable[[str], None]

SECONDS_TO_DIE = 2


@contextmanager
def start_reaper() -> Iterator[Reaper]:
    if sys.platform == "win32":  # jobs need no reaper
        yield lambda _: None
        return
    command = python_command("server.contest.reaper")
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, **detached_options()) as process:

        def tell(line: str) -> None:
            assert process.stdin
            with suppress(OSError):
                process.stdin.write(f"{line}\n".encode())

        yield tell


def last_lines(output: str, count: int = 8) -> str:
    return "\n".join(safe(line.expandtabs()[:200]) for line in output.strip().splitlines()[-count:])


class BotProcess(asyncio.SubprocessProtocol):
    def __init__(
        self, reaper: Reaper, on_output: Callable[[], None], on_exit: Callable[[], None]
    ) -> None:
        self.written = 0
        self._reaper = reaper
        self._on_output = on_output
        self._on_exit = on_exit
        self._errors = self._printed = b""
        self._folder: str | None = None
        self._transport: asyncio.SubprocessTransport | None = None
        self._kill: Callable[[], None] = lambda: None
        self._exited = asyncio.Event()
        self._drained = asyncio.Event()

    async def start(
        self, command: str | list[str], variables: dict[str, str], folder: str | None = None
    ) -> None:
        self._folder = folder
        # A fixed hash seed keeps the order of a set, and so a bot's moves, the same in each run.
        environment = {"PYTHONHASHSEED": "0", **os.environ, **variables}
        environment.pop("POKER_PASSWORD", None)
        options: Any = {
            "stdin": subprocess.DEVNULL,
            "env": environment,
            "cwd": folder,
            **detached_options(WINDOWS_START_FLAGS),
        }
        loop = asyncio.get_running_loop()
        if isinstance(command, str):
            await loop.subprocess_shell(lambda: self, command, **options)
        else:
            await loop.subprocess_exec(lambda: self, *command, **options)

    async def stop(self, patience: float) -> int | None:
        """End it and its children. Return its status if it exits by itself within `patience`."""
        if self._transport is None:
            return None
        with suppress(TimeoutError):
            await asyncio.wait_for(self._exited.wait(), patience)
        status = self._transport.get_returncode()
        self.kill()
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

    def error_tail(self) -> str:
        return last_lines(self._text(self._errors))

    def output_tail(self) -> str:
        return last_lines(self._text(self._printed), 30)

    def _text(self, data: bytes) -> str:
        text = "\n".join(map(decode_line, data.splitlines()))
        # The name of a passing copy means nothing to the bot's author.
        return text.replace(self._folder + os.sep, "") if self._folder else text

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self._kill = adopt(self._transport.get_pid())
        self._reaper(f"+{self._transport.get_pid()}")

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self.written += len(data)
        self._printed = (self._printed + data)[-4096:]
        if fd == 2:
            self._errors = (self._errors + data)[-4096:]
        self._on_output()

    def process_exited(self) -> None:
        self._exited.set()
        self._on_exit()

    def connection_lost(self, exc: Exception | None) -> None:
        self._drained.set()

    def kill(self) -> None:
        self._kill()
