"""Files that survive being cut short: whole replacements, and private logs with their locks."""

import os
import stat
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO


def replace_files(contents: Mapping[str, bytes]) -> None:
    """Write every file whole beside its place before any is replaced, as the disk may be full."""
    drafts: dict[Path, Path] = {}
    try:
        for name, data in contents.items():
            path = Path(os.path.realpath(name))
            is_device = os.path.exists(name) and not path.is_file()  # such as /dev/stdout
            if is_device or not os.access(path.parent, os.W_OK):
                Path(name).write_bytes(data)
                continue
            drafts[path] = path.with_name(f".draft-{os.urandom(8).hex()}")
            drafts[path].write_bytes(data)
            with suppress(OSError):
                drafts[path].chmod(stat.S_IMODE(path.stat().st_mode))
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def users_folder(variable: str, usual: str) -> str:
    """Return our folder under an XDG variable, which by default is ~/.local/USUAL."""
    home = os.path.expanduser("~")
    base = os.environ.get(variable, "")
    if not os.path.isabs(base):
        base = os.path.join(home, ".local", usual)
        if sys.platform == "win32":
            base = os.environ.get("LOCALAPPDATA", home)
    return os.path.join(base, "drawpoker")


def make_private_folder(path: str) -> None:
    """On Windows a folder has no such mode, and is as private as the one that holds it."""
    for parent in reversed(Path(path).absolute().parents):
        if not parent.exists():
            parent.mkdir(0o700, exist_ok=True)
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
        data = self.file.read()
        lines = data.splitlines()
        if lines and not data.endswith((b"\n", b"\r")):
            self.file.truncate(len(data) - len(lines.pop()))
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
