"""Files that only their owner can read: locks, and a log that survives being cut short."""

import os
import sys
from contextlib import suppress
from typing import BinaryIO


def make_private_folder(path: str) -> None:
    os.makedirs(path, 0o700, exist_ok=True)
    os.chmod(path, 0o700)


def open_private(path: str) -> BinaryIO:
    """Open a file to append to. With no buffer, a write is with the operating system at once."""
    return open(path, "a+b", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600))


def try_lock(file: BinaryIO) -> bool:
    """Hold a file until it is closed or this process ends, however it ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(0)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


class LineLog:
    """A private file of JSON lines that only grows. Each is written before it is acted on."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.file = open_private(path)

    def read(self) -> list[bytes]:
        """Return the whole lines. A torn last one was never acted on, and is cut off."""
        self.file.seek(0)
        *lines, torn = self.file.read().split(b"\n")
        if torn:
            self.file.truncate(self.file.tell() - len(torn))
        return lines

    def append(self, text: str) -> None:
        data = text.encode()
        while (written := self.file.write(data)) < len(data):
            data = data[written:]

    def close(self) -> None:
        self.file.close()

    def remove(self) -> None:
        if not self.file.closed:
            with suppress(OSError):
                self.file.truncate(0)  # first, since another process may open it as we close
            self.file.close()
            with suppress(OSError):
                os.remove(self.path)
