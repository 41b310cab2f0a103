"""Reading text, replacing files whole, and private logs with their locks."""

import codecs
import io
import os
import re
import stat
import sys
import tokenize
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal

from drawpoker.common.errors import BadInput, cause

LONGEST_LINE = 65_536


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot read {name}: {cause(error)}") from None
    except (UnicodeError, SyntaxError):  # Python's own reader raises the second
        raise BadInput(f"{name} is not in UTF-8; save it as UTF-8") from None


def read_utf8(path: Path) -> str:
    with _reading(path.name):
        return path.read_text("utf-8-sig")


def read_python(path: Path) -> str:
    with _reading(path.name), tokenize.open(path) as file:
        return file.read()


def read_lines(path: str, may_be_utf16: bool = False) -> Iterator[tuple[int, str | None]]:
    """Yield each line that is not blank, with its number. "-" is standard input.

    One bad line must not cost the rest. So a byte that does not decode becomes U+FFFD, and a line
    longer than LONGEST_LINE yields None.
    """
    source = sys.stdin.fileno() if path == "-" else path
    with _reading(path), open(source, "rb", closefd=path != "-") as raw:
        head = raw.peek(4)
        if head.startswith((b"PK\x03\x04", b"\x1f\x8b")):
            raise BadInput(f"{path} is a workbook or an archive; save it as plain text")
        is_utf16 = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if is_utf16 and not may_be_utf16:
            raise UnicodeError
        with io.TextIOWrapper(raw, "utf-16" if is_utf16 else "utf-8-sig", "replace") as file:
            yield from _numbered(file)


def _numbered(file: io.TextIOBase) -> Iterator[tuple[int, str | None]]:
    number = 0
    while line := file.readline(LONGEST_LINE):
        number += 1
        if len(line) == LONGEST_LINE and not line.endswith("\n"):
            while line and not line.endswith("\n"):
                line = file.readline(LONGEST_LINE)
            yield number, None
        # Joined files have byte-order marks inside, and DOS ends a file with Ctrl-Z.
        elif (line := line.strip(" \n\ufeff\x1a")) and not line.isspace():
            yield number, line


def replace_files(contents: Mapping[str, bytes], private: bool = False) -> None:
    """Write every file whole beside its place before any is replaced, as the disk may be full.

    A device, or a file in a folder that takes no draft, is written in place unless it is private.
    """
    with ExitStack() as stack:
        drafts: dict[Path, Path] = {}
        for name, data in contents.items():
            path = Path(os.path.realpath(name))
            is_device = os.path.exists(name) and not path.is_file()  # such as /dev/stdout
            if not private and (is_device or not os.access(path.parent, os.W_OK)):
                Path(name).write_bytes(data)
            else:
                drafts[path] = stack.enter_context(draft_of(path, [data], private))
        for path, draft in drafts.items():
            draft.replace(path)


@contextmanager
def draft_of(path: Path, chunks: Iterable[bytes], private: bool) -> Iterator[Path]:
    """Yield a file that is on the disk and ready to replace `path`. If unused, it is removed."""
    draft = path.with_name(_draft_prefix(path) + os.urandom(8).hex())
    mode = 0o600 if private or path.exists() else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if not private:
            with suppress(OSError):
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _draft_prefix(path: Path) -> str:
    return f".draft-{zlib.crc32(os.fsencode(path.name)):08x}-"  # the name itself may be too long


def remove_drafts(path: Path) -> None:
    """Clear up after a process that was killed while it replaced `path`."""
    with suppress(OSError):
        for draft in path.parent.glob(f"{_draft_prefix(path)}*"):
            draft.unlink()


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


def open_private(path: str, mode: Literal["a+b", "ab"] = "a+b") -> BinaryIO:
    """Open a file to append to. With no buffer, a write is with the operating system at once."""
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


class LineLog:
    """A private file of JSON lines that only grows. Each is written before it is acted on."""

    def __init__(self, path: str, read_only: bool = False) -> None:
        self.path = path
        self.file = open(path, "rb") if read_only else open_private(path)  # noqa: SIM115

    def is_ours(self, opening: bytes) -> bool:
        """Tell whether an early line starts with `opening`, or no line has got that far yet.

        Spaces do not count, and a number stands for any, since it may be a later format's.
        """
        self.file.seek(0)
        head = self.file.read(4096).removeprefix(codecs.BOM_UTF8).replace(b" ", b"")
        opening, *lines = re.sub(rb"\d+", b"0", opening + b"\n" + head).split()
        has_begun = any(line.startswith(opening) for line in lines)
        return has_begun or all(opening.startswith(line) for line in lines)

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

    def append_on_new_line(self, text: str) -> None:
        """For a file that others write too, where a torn last line is not ours to cut off."""
        size = self.file.seek(0, os.SEEK_END)
        self.file.seek(max(0, size - 1))
        is_torn = size > 0 and self.file.read(1) != b"\n"
        self.append("\n" + text if is_torn else text)

    def close(self) -> None:
        self.file.close()

    def remove(self) -> None:
        if not self.file.closed:
            with suppress(OSError):
                self.file.truncate(0)  # first, since another process may open it as we close
            self.file.close()
            with suppress(OSError):
                os.remove(self.path)
