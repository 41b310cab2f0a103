"""The process that files and judges, so that neither holds up a table.

Any input wakes it, and it ends when its input does. It prints a line of JSON for each new rating,
and whenever its trouble changes.
"""

import os
import sqlite3
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

from drawpoker.common.errors import cause
from drawpoker.common.protocol.framing import encode
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.server.club.database import DATABASE, HISTORY, Database, connect
from drawpoker.server.club.filing import file_some
from drawpoker.server.club.standings import rate_bots

_SECONDS_ASLEEP = 1.0
_SECONDS_TO_GATHER = 0.25  # to sync for every match would slow the dealer's own writes
_SECONDS_TO_FINISH = 2.0


class _Clerk:
    def __init__(self, db: Database, history: Path) -> None:
        self._db = db
        self._history = history
        self._woken = threading.Event()
        self._ends_at: float | None = None
        self._unrated = set(VARIANTS)  # the games whose bots have new results
        self._trouble = ""

    def work(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        while True:
            self._woken.clear()
            is_last = self._ends_at is not None
            if (trouble := self._catch_up()) != self._trouble:
                self._trouble = trouble
                _say("trouble", text=trouble)
            if is_last:
                return
            time.sleep(_SECONDS_TO_GATHER)
            self._woken.wait(_SECONDS_ASLEEP)

    def _listen(self) -> None:
        with suppress(OSError):
            while os.read(0, 4096):
                self._woken.set()
        self._ends_at = time.monotonic() + _SECONDS_TO_FINISH
        self._woken.set()

    def _catch_up(self) -> str:
        """Return what has stopped us, if anything."""
        try:
            while True:
                filed = file_some(self._db, self._history)
                for member, rating in filed.ratings:
                    _say("rating", member=member, fields=rating)
                self._unrated |= filed.games
                if not filed.is_more or (self._ends_at and time.monotonic() > self._ends_at):
                    break
            for game in [*self._unrated]:
                rate_bots(self._db, game)
                self._unrated.remove(game)
        except (sqlite3.Error, ValueError) as error:
            return str(error)
        except OSError as error:
            return cause(error)
        return ""


def _say(kind: str, **fields: object) -> None:
    with suppress(OSError):  # the dealer has gone, and what is left can still be filed
        os.write(1, encode(kind, **fields).encode())


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    with closing(connect(Path(sys.argv[1], DATABASE))) as database:
        _Clerk(database, Path(sys.argv[1], HISTORY)).work()
