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
    """Until it is begun, it keeps nothing."""

    def __init__(self, player: str = "", say: Callable[[str], None] = print) -> None:
        self.player = player
        self._say = say
        self._path: str | None = None
        self._is_new = self._has_written = self._has_failed = False

    def begin(self, args: argparse.Namespace, is_at_terminal: bool) -> str:
        """Find the file to write to, if any. Return what is wrong with it."""
        if args.no_record or args.hotseat or not (args.record or is_at_terminal):
            return ""
        path = args.record or default_record()
        if args.history and os.path.realpath(args.history) == os.path.realpath(path):
            raise BadInput(f"{path} cannot be both the record and the history; name two files")
        try:
            self._is_new, self._path = begin_record(path), path
        except OSError as error:
            return _trouble(path, error)
        except BadInput as error:
            if args.record:
                raise
            return safe(f"Your moves are not being recorded: {error}.")
        return ""

    @property
    def is_keeping(self) -> bool:
        return bool(self._path) and not self._has_failed

    @property
    def news(self) -> str:
        """One line for the person who leaves, if this has started their record."""
        if not (self._path and self._is_new and self._has_written):
            return ""
        path = _short(self._path)
        flags = "poker-client --progress shows how you are doing, and --no-record saves nothing"
        return f"Your moves are saved in {path}. {flags}."

    def add(self, kind: str, game: str, moves: Sequence[Judged], opponent: str = "") -> RecordLine:
        now, id_ = int(time.time()), os.urandom(6).hex()
        line = RecordLine(kind, now, game, moves, opponent, self.player, id_)
        try:
            if self._path:
                add_line(self._path, line)
                self._has_written = True
        except OSError as error:
            if not self._has_failed:
                self._say(_trouble(self._path or "", error))
            self._has_failed = True
        return line


def _trouble(path: str, error: OSError) -> str:
    return f"Your moves cannot be recorded in {_short(path)}: {cause(error)}."


def _short(path: str) -> str:
    home = os.path.expanduser("~") + os.sep
    return safe(f"~{os.sep}{path.removeprefix(home)}" if path.startswith(home) else path)
