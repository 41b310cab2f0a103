"""The state folder: one journal, which is appended to and now and then replaced whole."""

import os
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.common.files import (
    LineLog,
    make_private_folder,
    open_private,
    remove_drafts,
    replace_files,
    try_lock,
)
from drawpoker.server.store.seal import Seal

_JOURNAL, _LOCK, _SEAL = "journal.jsonl", "lock", "seal"


class StateFolder:
    def __init__(self, path: str, own_file: str = _LOCK) -> None:
        """A folder that holds `own_file` is ours too."""
        self.journal_path = os.path.join(path, _JOURNAL)
        self._journal: LineLog | None = None
        try:
            # It is about to be closed to everyone else, so it must be ours alone.
            names = set(os.listdir(path)) if os.path.exists(path) else set()
            if names - {"lost+found"} and not names & {_LOCK, own_file}:
                or_own = f", or one with {own_file}" * (own_file != _LOCK)
                raise BadInput(f"{path} holds other files; name a new or empty folder{or_own}")
            make_private_folder(path)
            with ExitStack() as opened:
                self._lock = opened.enter_context(open_private(os.path.join(path, _LOCK)))
                if not try_lock(self._lock):
                    raise Failure(f"another dealer is using {path}; stop it, or use another folder")
                self._seal = Seal(os.path.join(path, _SEAL), self.journal_path)
                opened.pop_all()
        except OSError as error:
            raise BadInput(f"cannot keep state in {path}: {cause(error)}") from None
        self.may_have_lost_moves = not self._seal.holds()
        remove_drafts(Path(self.journal_path))

    def close(self) -> None:
        self._close_journal()
        self._seal.close()
        self._lock.close()

    def read(self) -> list[bytes]:
        with closing(LineLog(self.journal_path)) as journal:
            return journal.read()

    def append(self, line: str) -> None:
        if self._journal:
            self._journal.append(line)
            self._seal.extend(len(line))

    def replace(self, text: str, is_whole: bool, has_stopped: bool) -> None:
        """`is_whole`: no match in `text` may have lost moves before the last restart."""
        self._close_journal()  # Windows replaces no file that is open
        replace_files({self.journal_path: text.encode()}, private=True)
        self._journal = LineLog(self.journal_path)
        self._seal.renew(is_whole, has_stopped)

    def discard(self, header: str) -> None:
        """Empty a journal that has fallen behind: it would bring back hands that were played."""
        self._close_journal()
        with suppress(OSError):
            os.remove(self.journal_path)
        with suppress(OSError), closing(LineLog(self.journal_path)) as journal:
            journal.file.truncate(0)
            journal.append(header)

    def _close_journal(self) -> None:
        if self._journal:
            self._journal.close()
            self._journal = None
