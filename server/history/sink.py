"""One open history file, whose writes never wait and never spoil a neighbour's."""

import os
import re
import stat
from contextlib import suppress

from drawpoker.server.history.layout import OPENING


class Sink:
    """Records go to the operating system at once, or wait in `backlog` while it refuses them."""

    def __init__(self, path: str) -> None:
        """Raise OSError, or ValueError if the file holds something else."""
        self.backlog = bytearray()
        self._is_file = os.path.isfile(path) or not os.path.exists(path)
        self._file = open(path, "a+b" if self._is_file else "ab", buffering=0)  # noqa: SIM115
        self._opened = os.fstat(self._file.fileno())
        self._wiped = False
        self._size = 0  # the file is at least this long, unless someone has emptied it
        if not stat.S_ISREG(self._opened.st_mode):
            self._is_file = False
            with suppress(OSError, AttributeError):  # Windows can do it for some pipes only
                os.set_blocking(self._file.fileno(), False)
        elif not self._holds_history():
            self.close()
            raise ValueError(f"{path} is not a history file in UTF-8; name another file")

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()

    def is_at(self, path: str) -> bool:
        try:
            return not self._is_file or os.path.samestat(os.stat(path), self._opened)
        except OSError:
            return False

    def is_wiped(self) -> bool:
        """Has the file been removed or emptied?"""
        if self._is_file and not self._wiped:  # once is enough: it may grow again
            now = os.fstat(self._file.fileno())
            self._wiped = not now.st_nlink or now.st_size < self._size
        return self._wiped

    def flush(self) -> None:
        """Raise OSError unless the whole backlog is written."""
        while self.backlog:
            if self._is_file:
                self._append()
            else:
                del self.backlog[: os.write(self._file.fileno(), self.backlog)]

    def _append(self) -> None:
        """Another dealer may share the file, so a record is never finished later."""
        fd, size = self._file.fileno(), self._file.seek(0, os.SEEK_END)
        if size > self._size:
            self._file.seek(size - 1)
            if self._file.read(1) != b"\n":  # a torn line must not swallow the next record
                size += os.write(fd, b"\n")
        self._size = size
        written = os.write(fd, self.backlog)
        # A record that lacks only its line end is whole. Any other is written again.
        whole = self.backlog.rfind(b"\n", 0, written + 1) + 1
        del self.backlog[:whole]
        self._size += min(whole, written) - (whole > written)

    def _holds_history(self) -> bool:
        self._file.seek(0)
        head = self._file.read(4096).decode("utf-8-sig", "replace").split("\n")
        rows = [row.strip() for row in head if row.strip()]
        # The first record may follow lines that were torn within their first bytes.
        first = next((row for row in rows if not OPENING.startswith(row)), None)
        return first is None or bool(re.match(r'\{.*"format":\s*\d', first))
