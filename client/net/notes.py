"""Notes from which a person's client takes its seat back after it was closed or killed.

A note holds the seat's ticket and entropy, then all that the dealer said and the person
answered. A running client holds its note's lock, so no other takes that seat.
"""

import glob
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from hashlib import sha256
from typing import Any, BinaryIO

from drawpoker.common.console.private_files import (
    make_private_folder,
    open_private,
    try_lock,
    write_whole,
)
from drawpoker.common.protocol.framing import Fields, to_json

NOTE_FORMAT = 1
STALE_SECONDS = 14 * 24 * 3600  # longer than any grace


def state_folder() -> str:
    home = os.path.expanduser("~")
    base = os.environ.get("XDG_STATE_HOME", "")
    if not os.path.isabs(base):
        base = os.path.join(home, ".local", "state")
        if sys.platform == "win32":
            base = os.environ.get("LOCALAPPDATA", home)
    return os.path.join(base, "drawpoker")


class Note:
    def __init__(self, path: str, file: BinaryIO) -> None:
        self._path = path
        self._file = file

    def entries(self) -> list[Any]:
        """Raise one of MALFORMED if it is damaged. A torn last line was never acted on."""
        self._file.seek(0)
        *lines, torn = self._file.read().split(b"\n")
        self._file.truncate(self._file.tell() - len(torn))
        entries = [json.loads(line) for line in lines]
        if entries[0]["format"] != NOTE_FORMAT:
            raise ValueError
        return entries

    def add(self, entry: object) -> None:
        try:
            if not self._file.closed:
                write_whole(self._file, (to_json(entry) + "\n").encode())
        except (OSError, RecursionError):
            self.discard()  # with a gap, an honest deal would fail the check

    def close(self) -> None:
        self._file.close()

    def discard(self) -> None:
        if not self._file.closed:
            with suppress(OSError):
                self._file.truncate(0)  # first, since another client may open it as we close
            self._file.close()
            with suppress(OSError):
                os.remove(self._path)


class Notes:
    """The notes of one command. Where they cannot be kept, there simply are none."""

    def __init__(self, folder: str, *command: object) -> None:
        self._folder = folder
        self._stem = os.path.join(
            folder, f"seat-{sha256(ascii(command).encode()).hexdigest()[:16]}"
        )

    def left_behind(self) -> Iterator[Note]:
        """Yield the notes that no running client holds, newest first."""
        with suppress(OSError):
            paths = glob.glob(os.path.join(glob.escape(self._folder), "seat-*.jsonl"))
            for path in sorted(paths, key=os.path.getmtime, reverse=True):
                is_stale = time.time() - os.path.getmtime(path) > STALE_SECONDS
                if (is_stale or path.startswith(self._stem)) and (note := _locked(path)):
                    if is_stale:
                        note.discard()
                    else:
                        yield note

    def new(self, opening: Fields) -> Note | None:
        with suppress(OSError):
            make_private_folder(self._folder)
            if note := _locked(f"{self._stem}-{os.urandom(8).hex()}.jsonl"):
                note.add({"format": NOTE_FORMAT, **opening})
                return note
        return None


def _locked(path: str) -> Note | None:
    with ExitStack() as stack:
        file = stack.enter_context(open_private(path, "a+b"))
        if not try_lock(file):
            return None
        stack.pop_all()
    return Note(path, file)
