"""The file of a player's record, which several clients may have in use at once."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from drawpoker.client.practice.lines import KINDS, RecordLine, line_text, read_line
from drawpoker.client.practice.survey import Survey
from drawpoker.common.advice.storing import advice_id
from drawpoker.common.errors import BadInput
from drawpoker.common.files import (
    LineLog,
    draft_of,
    make_private_folder,
    read_lines,
    remove_drafts,
    try_lock,
    users_folder,
)
from drawpoker.common.protocol.framing import to_json
from drawpoker.common.protocol.limits import name_key
from drawpoker.common.text import listed

# A history starts alike, but has no time there.
_OPENINGS = [b'{"format":1,"type":"%s","time":' % kind.encode() for kind in KINDS]
_LOCK_TRIES = 50


def default_record() -> str:
    return os.path.join(users_folder("XDG_DATA_HOME", "share"), "record.jsonl")


def begin_record(path: str) -> bool:
    """Make sure that lines can be added, and say whether there are none yet.

    Raise OSError if they cannot, and BadInput if the file holds something else.
    """
    if not os.path.isdir(folder := os.path.dirname(path) or "."):
        make_private_folder(folder)
    LineLog(path).close()
    _check_is_record(path)
    return not os.path.getsize(path)


def _check_is_record(path: str) -> None:
    if os.path.isfile(path):
        with closing(LineLog(path, read_only=True)) as log:
            if not any(map(log.is_ours, _OPENINGS)):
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


class Record:
    """A record to be read. `say` is told of all in it that is not as it should be."""

    def __init__(self, path: str, say: Callable[[str], None]) -> None:
        self._path = path
        self._say = say
        self._texts: Callable[[], Iterable[tuple[int, str | None]]] = partial(read_lines, path)
        if os.path.isfile(path):
            self._renew_if_stale()
        else:  # a pipe can be read only once
            self._texts = [*(read_lines(path) if os.path.exists(path) else ())].copy
        self._survey = Survey(self._texts(), time.time())

    def choose(self, wanted: str | None, login: str) -> str:
        """Return whose lines to read: by default the login name's, or else the latest player's."""
        players = self._survey.players
        latest = max(players.values())[1] if players else login
        chosen = wanted or (login if name_key(login) in players else latest)
        others = sorted(name for key, (_, name) in players.items() if key != name_key(chosen))
        if others and (not wanted or name_key(wanted) not in players):
            names = listed([*others[:5], "others"][: len(others)], "or")
            self._say(f"showing the record of {chosen}; for that of {names}, add --name")
        return chosen

    def lines_of(self, player: str) -> Iterator[RecordLine]:
        """Yield theirs and those with no name, each once, by time and with today's costs."""
        survey, copies, texts = self._survey, set(self._survey.copies), self._texts()
        if survey.first_step_back:
            texts = sorted(texts, key=lambda line: survey.times.get(line[0], 0))
        skipped: dict[str, list[int]] = {"a copy of an earlier one": survey.copies}
        has_lines = False
        for number, text in texts:
            try:
                line = None if number in copies else read_line(text or "")
            except ValueError as why:
                skipped.setdefault(str(why), []).append(number)
                continue
            has_lines = True
            if line and name_key(line.player or player) == name_key(player):
                yield line
        if not has_lines:
            _check_is_record(self._path)
        self._report(skipped)

    def _report(self, skipped: dict[str, list[int]]) -> None:
        path, survey = self._path, self._survey
        for reason, numbers in skipped.items():
            more = f", and so are {len(numbers) - 1:,} more" if len(numbers) > 1 else ""
            if numbers:
                self._say(f"line {min(numbers)} of {path} is {reason}, and is skipped{more}")
        if survey.first_step_back:
            self._say(
                f"line {survey.first_step_back} of {path} is dated before the line above it, so "
                "the hands are put in order by date; if a clock was wrong, a trend may be too"
            )
        if line := survey.first_in_future:
            self._say(f"line {line} of {path} is dated in the future, so a clock was wrong")

    def _renew_if_stale(self) -> None:
        real = os.path.realpath(self._path)
        remove_drafts(Path(real))
        if any(_renewed(text) != text for _, text in self._texts()):
            self._say("the advice has changed, so your moves are being judged again")
            with suppress(OSError, ValueError):  # then it is done each time
                _renew(real)


def _renewed(text: str | None) -> str | None:
    if text and advice_id() not in text:
        with suppress(ValueError):
            cache = json.loads(line_text(read_line(text)))["cache"]
            return to_json(json.loads(text) | {"cache": cache})  # with any fields that we lack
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
