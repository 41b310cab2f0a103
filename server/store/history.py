"""Append matches to a history file."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from typing import Self

from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.common.match.events import (
    Event,
    HandEnded,
    MatchEnded,
    MatchStarted,
    Terms,
)
from drawpoker.common.match.match import Match
from drawpoker.common.protocol.fields import MALFORMED
from drawpoker.common.text import counted
from drawpoker.server.log import log
from drawpoker.server.store.records import KINDS, Record, Recorder, id_of
from drawpoker.server.store.sink import Sink

MAX_BACKLOG = 16 * 2**20
RETRY_SECONDS = 0.2
SECONDS_TO_DRAIN = 1.0  # at the end, for a reader that takes nothing


class History:
    """A match is recorded whole in one file, or up to a point, and never with a gap.

    A gap would read as a forgery. So when the backlog is full or the file is wiped, the
    match is given up; and when the file is renamed, only new matches go to the new one.
    """

    def __init__(self, path: str) -> None:
        self._path = path
        try:
            self._sink = Sink(path)
        except OSError as error:
            raise BadInput(f"cannot write history to {path}: {cause(error)}") from None
        except ValueError as error:
            raise BadInput(str(error)) from None
        self._sinks = Counter({self._sink: 0})  # with the number of matches under way in each
        self._matches: dict[str, Sink] = {}  # by id
        self.observe = Recorder(self.write).observe
        self._trouble = ""
        self._retry: asyncio.TimerHandle | None = None
        self._given_up = 0
        self._has_lost_records = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._retry:
            self._retry.cancel()
        lost = sum(map(_drain, self._sinks))
        if lost:
            self._has_lost_records = True
            log.warning("history: %s never reached %s", counted(lost, "record"), self._path)
        if self._given_up:
            matches = counted(self._given_up, "match", "matches")
            log.warning("history: %s could not be recorded in full", matches)

    def check_written(self) -> None:
        """Once it is closed, raise Failure if the file would not take all that it was given."""
        if self._has_lost_records:
            raise Failure(f"the history in {self._path} is not complete: it could not be written")

    def write(self, record: Record) -> None:
        if record.kind == "start":
            self._start(record.id)
        if not (sink := self._matches.get(record.id)):
            return
        if len(sink.backlog) >= MAX_BACKLOG:
            self._flush()
        if len(sink.backlog) >= MAX_BACKLOG:
            self._has_lost_records = True
            self._give_up(record.id, record.match, "no more records fit in memory")
        elif sink.is_wiped():
            self._give_up(record.id, record.match, "its file was removed or emptied")
        else:
            sink.backlog += record.line.encode()
            self._flush()
        if record.kind == "end":
            self._forget(record.id)

    def mark(self) -> str | None:
        """Return where the file stands, if it can be read back and nothing waits to be written."""
        return self._sink.mark()

    def is_recording(self, terms: Terms) -> bool:
        return self._matches.get(id_of(terms)) is self._sink

    def take_over(
        self, mark: str | None, matches: Collection[tuple[Match, bool, list[Event]]]
    ) -> list[Match]:
        """After a restart, write what the file lacks. Return the matches of which it has more.

        Each match comes with whether it was recorded up to `mark`, and with its events since.
        """
        if not matches:
            return []
        offset, lines = self._sink.lines_after(mark)
        is_same_file = offset is not None
        written, cut_short = set(map(_record_name, lines)), []
        for match, was_recorded, events in matches:
            terms, played = match.terms, match.score.hands
            key, is_new = id_of(terms), bool(events) and isinstance(events[0], MatchStarted)
            if not match.ending and {(key, "hand", played + 1), (key, "end", None)} & written:
                cut_short.append(match)
                continue
            # In a file that has been replaced, a start that is missing may lie in the old one.
            has_start = (key, "start", None) in written
            can_begin = self._sink.is_file and (is_same_file or has_start or mark is None)
            # There is no mark if records were waiting, but they may have been written since.
            last = _last_hand_before(match, events)
            has_caught_up = has_start and (not last or (key, "hand", last) in written)
            if not (can_begin if is_new else was_recorded and (is_same_file or has_caught_up)):
                why = "the file does not hold all that came before the restart"
                self._give_up(key, terms.number, why)
                continue
            if not is_new or has_start:
                self._enrol(key)
            for event in events:
                hand = event.deal.hand if isinstance(event, HandEnded) else None
                if (key, KINDS.get(type(event)), hand) not in written:
                    self.observe(terms, event)
                elif isinstance(event, MatchEnded):
                    self._forget(key)
        return cut_short

    def _start(self, key: str) -> None:
        if not self._sink.is_at(self._path) or self._sink.is_wiped():
            try:
                self._sink = Sink(self._path)
                log.warning("history: %s was moved, removed or emptied; starting anew", self._path)
            except (OSError, ValueError) as error:
                why = cause(error) if isinstance(error, OSError) else error
                self._warn(f"cannot open {self._path} again: {why}")
        self._enrol(key)

    def _enrol(self, key: str) -> None:
        self._matches[key] = self._sink
        self._sinks[self._sink] += 1

    def _give_up(self, key: str, number: int, why: str) -> None:
        log.warning("history: match %d is no longer recorded: %s", number, why)
        self._given_up += 1
        self._forget(key)

    def _forget(self, key: str) -> None:
        if key in self._matches:
            self._sinks[self._matches.pop(key)] -= 1

    def _flush(self) -> None:
        stuck = False
        for sink, matches in list(self._sinks.items()):
            try:
                sink.flush()
            except OSError as error:
                stuck = True
                # A pipe that is full for a moment is no news.
                if not isinstance(error, BlockingIOError) or len(sink.backlog) > MAX_BACKLOG // 64:
                    why = "nobody reads it" if isinstance(error, BlockingIOError) else cause(error)
                    self._warn(f"cannot write to {self._path}: {why}; records wait in memory")
            if not matches and not sink.backlog and sink is not self._sink:
                sink.close()
                del self._sinks[sink]
        if stuck and not self._retry:
            self._retry = asyncio.get_running_loop().call_later(RETRY_SECONDS, self._try_again)
        elif not stuck and self._trouble and self._sink.is_at(self._path):
            self._trouble = ""
            log.warning("history: writing to %s again", self._path)

    def _try_again(self) -> None:
        self._retry = None
        self._flush()

    def _warn(self, trouble: str) -> None:
        if trouble != self._trouble:
            self._trouble = trouble
            log.warning("history: %s", trouble)


def _last_hand_before(match: Match, events: list[Event]) -> int:
    ended = [event.deal.hand for event in events if isinstance(event, HandEnded)]
    return max(0, min(ended, default=match.hand) - 1)


def _drain(sink: Sink) -> int:
    """Write what waits for as long as a reader takes any. Close, and count the records lost."""
    left, deadline = len(sink.backlog) + 1, 0.0
    with suppress(OSError):
        while sink.backlog:
            if len(sink.backlog) < left:
                left, deadline = len(sink.backlog), time.monotonic() + SECONDS_TO_DRAIN
            elif time.monotonic() > deadline:
                break
            try:
                sink.flush()
            except BlockingIOError:
                time.sleep(0.01)
    sink.close()
    return sink.backlog.count(b"\n")


def _record_name(line: bytes) -> tuple[object, ...]:
    try:
        record = json.loads(line)
        return str(record["id"]), str(record["type"]), record.get("hand") and int(record["hand"])
    except (*MALFORMED, RecursionError):
        return ()
