"""The state folder: one journal, which is appended to and now and then replaced whole."""

import os
from contextlib import suppress
from typing import BinaryIO

from drawpoker.common.console.exit import BadInput, Failure, cause
from drawpoker.common.files import (
    make_private_folder,
    open_private,
    try_lock,
    write_whole,
)

_JOURNAL, _NEXT, _LOCK = "journal.jsonl", "journal.next", "lock"


class StateFolder:
    def __init__(self, path: str) -> None:
        self.journal_path = os.path.join(path, _JOURNAL)
        self._next_path = os.path.join(path, _NEXT)
        self._journal: BinaryIO | None = None
        try:
            # It is about to be closed to everyone else, so it must be ours alone.
            names = set(os.listdir(path)) if os.path.exists(path) else set()
            if names - {"lost+found"} and _LOCK not in names:
                raise BadInput(f"{path} holds other files; give --state a new or empty folder")
            make_private_folder(path)
            self._lock = open_private(os.path.join(path, _LOCK), "a+b")
        except OSError as error:
            raise BadInput(f"cannot keep state in {path}: {cause(error)}") from None
        if not try_lock(self._lock):
            self._lock.close()
            raise Failure(
                f"another dealer is using {path}; stop it, or give --state another folder"
            )

    def close(self) -> None:
        self._close_journal()
        self._lock.close()

    def read(self) -> list[bytes]:
        """Return the journal's lines. Nobody was told of a last one that is torn."""
        try:
            with open(self.journal_path, "rb") as file:
                return file.read().split(b"\n")[:-1]
        except FileNotFoundError:
            return []

    def append(self, line: str) -> None:
        if self._journal:
            write_whole(self._journal, line.encode())

    def replace(self, text: str) -> None:
        self._close_journal()  # Windows replaces no file that is open
        with open_private(self._next_path, "wb") as file:
            write_whole(file, text.encode())
            os.fsync(file.fileno())
        os.replace(self._next_path, self.journal_path)
        self._journal = open_private(self.journal_path, "a+b")

    def discard(self, header: str) -> None:
        """Empty a journal that has fallen behind: it would bring back hands that were played."""
        self._close_journal()
        for path in (self._next_path, self.journal_path):
            with suppress(OSError):
                os.remove(path)
        with suppress(OSError), open_private(self.journal_path, "wb") as file:
            file.write(header.encode())

    def _close_journal(self) -> None:
        if self._journal:
            self._journal.close()
            self._journal = None
