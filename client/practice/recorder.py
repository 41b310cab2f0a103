"""Keep a person's record of moves. Whatever happens to it, the game goes on."""

import argparse
import os
import time
from collections.abc import Callable, Sequence

from drawpoker.client.practice.lines import RecordLine
from drawpoker.client.practice.record_file import add_line, begin_record, default_record
from drawpoker.common.advice.judge import Judged
from drawpoker.common.errors import BadInput, cause
from drawpoker.common.text import safe


class Recorder:
    """With no path it keeps nothing."""

    def __init__(self, path: str | None = None, say: Callable[[str], None] = print) -> None:
        self._path = path
        self._say = say
        self._has_failed = False

    @property
    def is_keeping(self) -> bool:
        return bool(self._path) and not self._has_failed

    def add(self, kind: str, game: str, moves: Sequence[Judged], opponent: str = "") -> RecordLine:
        line = RecordLine(kind, int(time.time()), game, moves, opponent)
        try:
            if self._path:
                add_line(self._path, line)
        except OSError as error:
            if not self._has_failed:
                self._say(_trouble(self._path or "", error))
            self._has_failed = True
        return line


def record_to_keep(args: argparse.Namespace, is_at_terminal: bool) -> tuple[str | None, str]:
    """Return the file to write to, if any, and what the person should be told of it."""
    if args.no_record or args.hotseat or not (args.record or is_at_terminal):
        return None, ""
    path = args.record or default_record()
    try:
        is_new = begin_record(path)
    except OSError as error:
        return None, _trouble(path, error)
    except BadInput as error:
        if args.record:
            raise
        return None, safe(f"Your moves are not being recorded: {error}.")
    news = f"Your moves are now kept in {_short(path)}, for --progress and --drill."
    return path, f"{news} --no-record turns that off." if is_new else ""


def _trouble(path: str, error: OSError) -> str:
    return f"Your moves cannot be recorded in {_short(path)}: {cause(error)}."


def _short(path: str) -> str:
    home = os.path.expanduser("~") + os.sep
    return safe(f"~{os.sep}{path.removeprefix(home)}" if path.startswith(home) else path)
