"""Evidence that the journal has lost nothing, so that no player is believed who says otherwise.

What the dealer has written survives its own death, but not always the machine's. So the seal
names the journal and its length, and holds until the next boot; after a clean stop, for good.
"""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

_FOR_GOOD = "stopped"


def _this_boot() -> str | None:
    with suppress(OSError):  # only Linux tells
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return None


def _identity(journal: os.stat_result, until: str | None) -> int:
    """A copy has another. So has a backup that is written over the journal of a stopped dealer."""
    return journal.st_ctime_ns if until == _FOR_GOOD else journal.st_ino


class Seal:
    def __init__(self, path: str, journal_path: str) -> None:
        self._fd = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        self._journal_path = journal_path
        self._boot = _this_boot()
        self._head = ""
        self._length = 0
        self._update: asyncio.Handle | None = None

    def close(self) -> None:
        self._write_if_due()
        os.close(self._fd)

    def holds(self) -> bool:
        try:
            until, number, length = os.read(self._fd, 200).decode().split()
            journal = os.stat(self._journal_path)
            is_same = _identity(journal, until) == int(number) and journal.st_size >= int(length)
        except (OSError, ValueError):
            return False
        return is_same and until in (_FOR_GOOD, self._boot)

    def renew(self, is_whole: bool, has_stopped: bool) -> None:
        """The journal has been written afresh."""
        journal = os.stat(self._journal_path)
        until = (_FOR_GOOD if has_stopped else self._boot) if is_whole else None
        self._head, self._length = (
            f"{until or 'unsure'} {_identity(journal, until)}",
            journal.st_size,
        )
        self._write()
        os.fsync(self._fd)  # or a power cut could bring back the seal of the last stop

    def extend(self, count: int) -> None:
        """It is written once in a turn of the loop, since a journal may be longer than sealed."""
        self._length += count
        self._update = self._update or asyncio.get_running_loop().call_soon(self._write_if_due)

    def _write_if_due(self) -> None:
        if self._update:
            self._update = None
            with suppress(OSError):
                self._write()

    def _write(self) -> None:
        os.lseek(self._fd, 0, os.SEEK_SET)
        os.write(self._fd, f"{self._head} {self._length}".ljust(100).encode())
