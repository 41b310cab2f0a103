"""Append matches to a history file."""

import os
import re
import stat
from contextlib import suppress
from datetime import UTC, datetime
from typing import Self

from drawpoker.common.console.command import BadInput, cause
from drawpoker.common.protocol.framing import to_json
from drawpoker.common.text import counted
from drawpoker.server.history.layout import FORMAT, OPENING, match_id
from drawpoker.server.log import log
from drawpoker.server.play.events import Event, HandEnded, MatchEnded, MatchStarted, Terms
from drawpoker.server.play.views import card_list, end_fields, result_members, start_fields

MAX_BACKLOG = 16 * 2**20


def _hand_members(result: HandEnded) -> str:
    deal, (one, two) = result.deal, sorted(result.moves, key=lambda move: move.seat)
    return (
        f'{result_members(result)},"first":{deal.first},'
        f'"dealt":[{card_list(deal.held[0][0])},{card_list(deal.held[1][0])}],'
        f'"discards":[{card_list(one.discard)},{card_list(two.discard)}],'
        f'"draws":[{card_list(one.new)},{card_list(two.new)}],'
        + f'"timed_out":[{one.timed_out},{two.timed_out}]'.lower()
    )


class History:
    """Each record goes to the operating system at once, or waits in memory while the disk is full.

    When that backlog is full too, a match stops being recorded for good. The file then
    shows it as unfinished, and never with a gap that would read as a forgery.
    """

    def __init__(self, path: str) -> None:
        self._path = path
        self._ids: dict[Terms, str] = {}
        self._backlog = bytearray()
        self._failing = False
        self._given_up = 0
        try:
            self._file = open(path, "ab", buffering=0)  # noqa: SIM115 (closed by __exit__)
        except OSError as error:
            raise BadInput(f"cannot write history to {path}: {cause(error)}") from None
        try:
            self._follow_old_records()
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._flush()
        with suppress(OSError):
            self._file.close()
        if lost := self._backlog.count(b"\n"):
            log.warning("history: %s never reached %s", counted(lost, "record"), self._path)
        if self._given_up:
            matches = counted(self._given_up, "match", "matches")
            log.warning("history: %s could not be recorded in full", matches)

    def observe(self, terms: Terms, event: Event) -> None:
        if isinstance(event, MatchStarted):
            time = datetime.now(UTC).isoformat(timespec="microseconds")
            fields = {"time": time, "table": terms.table, **start_fields(terms)}
            self._ids[terms] = match_id(fields)
            self._add(terms, "start", to_json(fields)[1:-1])
        elif isinstance(event, HandEnded):
            self._add(terms, "hand", _hand_members(event))
        elif isinstance(event, MatchEnded):
            self._add(terms, "end", to_json(end_fields(event))[1:-1])
            self._ids.pop(terms, None)

    def _follow_old_records(self) -> None:
        status = os.fstat(self._file.fileno())
        if not stat.S_ISREG(status.st_mode) or not status.st_size:
            return
        with open(self._path, "rb") as old:
            head = old.read(4096).decode("utf-8-sig", "replace").split("\n")
            rows = [row.strip() for row in head if row.strip()]
            # The first record may follow lines that were torn within their first bytes.
            first = next((row for row in rows if not OPENING.startswith(row)), OPENING)
            if first != OPENING and not re.match(r'\{.*"format":\s*\d', first):
                raise BadInput(f"{self._path} is not a history file in UTF-8; name another file")
            old.seek(-1, os.SEEK_END)
            if old.read() != b"\n":
                self._backlog += b"\n"  # a torn line must not swallow the next record

    def _add(self, match: Terms, kind: str, fields: str) -> None:
        if match not in self._ids:
            return
        if len(self._backlog) >= MAX_BACKLOG:
            self._flush()
        if len(self._backlog) >= MAX_BACKLOG:
            if not self._given_up:
                log.warning("history: no more records fit in memory; some are being lost")
            del self._ids[match]
            self._given_up += 1
            return
        line = f'{OPENING}{FORMAT},"type":"{kind}","id":"{self._ids[match]}",{fields}}}\n'
        self._backlog += line.encode()
        self._flush()

    def _flush(self) -> None:
        try:
            while self._backlog:
                del self._backlog[: os.write(self._file.fileno(), self._backlog)]
        except OSError as error:
            if not self._failing:
                log.warning(
                    "history: cannot write to %s: %s. The games go on; records wait in memory",
                    *(self._path, cause(error)),
                )
            self._failing = True
        else:
            if self._failing:
                log.warning("history: writing to %s again", self._path)
            self._failing = False
