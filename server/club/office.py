"""The dealer's ways to the database, none of which makes a table wait."""

import asyncio
import json
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from drawpoker.common.errors import cause
from drawpoker.common.process.children import detached_options, python_command
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields
from drawpoker.server.club.database import Database, connect
from drawpoker.server.log import log

P = ParamSpec("P")
T = TypeVar("T")
_SECONDS_TO_RESTART = 2
_SECONDS_TO_FINISH = 4


class Desk:
    """A connection in a thread of its own. One that only reads never waits for a lock."""

    def __init__(self, path: Path) -> None:
        self._db = connect(path)
        self._thread = ThreadPoolExecutor(1)
        self._trouble = ""

    async def ask(
        self, work: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        try:
            return await asyncio.wrap_future(self._thread.submit(work, self._db, *args, **kwargs))
        except sqlite3.Error as error:
            if self._trouble != str(error):
                self._trouble = str(error)
                log.warning("club: a request has failed: %s", error)
            why = "the club's records cannot be reached just now; try again soon"
            raise ProtocolError("club_unavailable", why) from None

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._db.close()


class ClerkProcess:
    def __init__(self, folder: Path, on_rating: Callable[[str, Fields], None]) -> None:
        self.is_in_trouble = False
        self._folder = folder
        self._on_rating = on_rating
        self._process: asyncio.subprocess.Process | None = None

    def wake(self) -> None:
        if self._process and self._process.stdin and not self._process.stdin.is_closing():
            self._process.stdin.write(b"\n")

    async def keep_running(self) -> None:
        while True:
            try:
                await self._run()
                log.warning("club: the clerk has stopped, and is started again")
            except OSError as error:
                log.warning("club: cannot start the clerk: %s", cause(error))
            await asyncio.sleep(_SECONDS_TO_RESTART)

    async def finish(self) -> None:
        """Let it file the last matches. Whatever it cannot is filed after the next start."""
        if process := self._process:
            with suppress(TimeoutError):
                await asyncio.wait_for(process.communicate(b"\n"), _SECONDS_TO_FINISH)
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    async def _run(self) -> None:
        self.is_in_trouble = False
        pipe, command = asyncio.subprocess.PIPE, python_command("server.club.clerk")
        self._process = process = await asyncio.create_subprocess_exec(
            *command, self._folder, stdin=pipe, stdout=pipe, **detached_options()
        )
        while process.stdout and (line := await process.stdout.readline()):
            news = json.loads(line)
            if news["type"] == "rating":
                self._on_rating(news["member"], news["fields"])
                continue
            self.is_in_trouble = bool(news["text"])
            if self.is_in_trouble:
                log.warning("club: matches cannot be filed for now: %s", news["text"])
            else:
                log.warning("club: matches are being filed again")
        await process.communicate(b"\n")
        self._process = None
