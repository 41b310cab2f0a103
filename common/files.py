"""Files that only their owner can read, and that one process at a time may hold."""

import os
import sys
from typing import BinaryIO, Literal


def make_private_folder(path: str) -> None:
    os.makedirs(path, 0o700, exist_ok=True)
    os.chmod(path, 0o700)


def open_private(path: str, mode: Literal["a+b", "wb"]) -> BinaryIO:
    """Open a file with no buffer, so that a write is with the operating system at once."""
    return open(path, mode, buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600))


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


def write_whole(file: BinaryIO, data: bytes) -> None:
    while (written := file.write(data)) < len(data):
        data = data[written:]
