"""The file of a player's record, which several clients may have in use at once."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from drawpoker.client.practice.lines import RecordLine, line_text, read_line
from drawpoker.common.advice.storing import advice_id
from drawpoker.common.errors import BadInput
from drawpoker.common.files import (
    LineLog,
    draft_of,
    make_private_folder,
    read_lines,
    try_lock,
    users_folder,
)

_OPENING = b'{"format":1,"type":"'
_LOCK_TRIES = 50


def default_record() -> str:
    return os.path.join(users_folder("XDG_DATA_HOME", "share"), "record.jsonl")


def begin_record(path: str) -> bool:
    """Make sure that lines can be added, and say whether the file is new.

    Raise OSError if they cannot, and BadInput if the file holds something else.
    """
    is_new = not os.path.exists(path)
    if not os.path.isdir(folder := os.path.dirname(path) or "."):
        make_private_folder(folder)
    LineLog(path).close()
    _check_is_record(path)
    return is_new


def _check_is_record(path: str) -> None:
    if os.path.isfile(path):
        with closing(LineLog(path, read_only=True)) as log:
            if not log.is_ours(_OPENING):
                raise BadInput(
                    f"{path} is not a record of moves, in UTF-8; name another file with --record"
                )


def add_line(path: str, line: RecordLine) -> None:
    with closing(_locked(path)) as log:
        log.append_on_new_line(line_text(line))


def _locked(path: str) -> LineLog:
    """Wait for whoever is writing it or replacing it, but never hold up a game for long."""
    for _ in range(_LOCK_TRIES):
        log = LineLog(path)
        with suppress(OSError):  # a disk with no locks
            if not try_lock(log.file) or not os.path.samestat(
                os.fstat(log.file.fileno()), os.stat(path)
            ):
                log.close()
                time.sleep(0.01)
                continue
        return log
    return LineLog(path)


def read_record(path: str, say: Callable[[str], None]) -> Iterator[RecordLine]:
    """Yield its lines, with today's costs. `say` is told of those that are skipped."""
    if not os.path.exists(path):
        return
    if os.path.isfile(path) and any(_renewed(text) != text for _, text in read_lines(path)):
        say("the advice has changed, so your moves are being judged again")
        with suppress(OSError, ValueError):  # then it is done each time
            _renew(os.path.realpath(path))
    skipped: dict[str, tuple[int, int]] = {}  # by reason: the first line's number, and how many
    has_lines = False
    for number, text in read_lines(path):
        try:
            yield read_line(text or "")
            has_lines = True
        except ValueError as why:
            first, count = skipped.get(str(why), (number, 0))
            skipped[str(why)] = first, count + 1
    if skipped and not has_lines:
        _check_is_record(path)
    for reason, (first, count) in skipped.items():
        more = f", and so are {count - 1:,} more" if count > 1 else ""
        say(f"line {first} of {path} is {reason}, and is skipped{more}")


def _renewed(text: str | None) -> str | None:
    if text and advice_id() not in text:
        with suppress(ValueError):
            return line_text(read_line(text)).rstrip()
    return text


def _renewed_lines(path: str) -> Iterator[bytes]:
    for _, text in read_lines(path):
        if text is None or "\ufffd" in text:
            raise ValueError("a line could not be read whole")
        yield f"{_renewed(text)}\n".encode()


def _renew(path: str) -> None:
    """Store today's costs, unless a line would be lost by it. Damaged lines stay."""
    before = os.stat(path)
    with (
        draft_of(Path(path), _renewed_lines(path), private=True) as draft,
        closing(_locked(path)) as log,
    ):
        now = os.fstat(log.file.fileno())
        if sys.platform == "win32":  # where no open file can be replaced
            log.close()
        if os.path.samestat(before, now) and before.st_size == now.st_size:
            draft.replace(path)
