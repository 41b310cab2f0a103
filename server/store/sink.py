"""One open history file, whose writes never wait and never spoil a neighbour's."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256

from drawpoker.common.files import open_private
from drawpoker.server.store.history_format import OPENING


class Sink:
    """Records go to the operating system at once, or wait in `backlog` while it refuses them."""

    def __init__(self, path: str) -> None:
        """Raise OSError, or ValueError if the file holds something else."""
        self.backlog = bytearray()
        self.is_file = os.path.isfile(path) or not os.path.exists(path)
        self._file = open_private(path, "a+b" if self.is_file else "ab")
        self._opened = os.fstat(self._file.fileno())
        self._wiped = False
        self._size = 0  # the file is at least this long, unless someone has emptied it
        if not stat.S_ISREG(self._opened.st_mode):
            self.is_file = False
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
            return not self.is_file or os.path.samestat(os.stat(path), self._opened)
        except OSError:
            return False

    def is_wiped(self) -> bool:
        """Has the file been removed or emptied?"""
        if self.is_file and not self._wiped:  # once is enough: it may grow again
            now = os.fstat(self._file.fileno())
            self._wiped = not now.st_nlink or now.st_size < max(self._size, self._opened.st_size)
        return self._wiped

    def mark(self) -> str | None:
        if self.backlog or not self.is_file or self.is_wiped():
            return None
        return self.mark_at(self._file.seek(0, os.SEEK_END))

    def lines_after(self, mark: str | None) -> tuple[int | None, Iterator[bytes]]:
        """Return where `mark` lies and the lines since; or if it is not ours, None and all."""
        if not self.is_file:
            return None, iter(())
        offset = int(mark.partition(":")[0]) if mark else 0
        is_same = self.mark_at(offset) == mark
        self._file.seek(offset if is_same else 0)
        return offset if is_same else None, self._lines()

    def _lines(self) -> Iterator[bytes]:
        with open(self._file.fileno(), "rb", closefd=False) as file:
            yield from file

    def mark_at(self, offset: int) -> str:
        start = self._file.seek(max(0, offset - 1024))
        tail = self._file.read(offset - start) or b"%d" % self._opened.st_ino  # all start empty
        return f"{offset}:{sha256(tail).hexdigest()[:16]}"

    def flush(self) -> None:
        """Raise OSError unless the whole backlog is written."""
        while self.backlog:
            if self.is_file:
                self._append()
            else:
                del self.backlog[: os.write(self._file.fileno(), self.backlog)]

    def sync(self) -> None:
        """Wait for the disk, which the dealer itself never does."""
        os.fsync(self._file.fileno())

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
        # A player's record starts alike, but has moves.
        return first is None or bool(re.match(r'(?!.*"moves":)\{.*"format":\s*\d', first))
