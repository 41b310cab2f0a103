"""A first look through a record: whose lines it has, which are copies, and their order."""

import json
from collections.abc import Iterable
from contextlib import suppress

from drawpoker.client.practice.lines import KINDS, LATEST_TIME, RECORD_FORMAT
from drawpoker.common.protocol.fields import MALFORMED, read_text, read_whole
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.protocol.limits import name_key

_DAY = 86_400
_SECONDS_OF_SLACK = 5  # two clients that write at once may swap their lines


class Survey:
    def __init__(self, lines: Iterable[tuple[int, str | None]], now: float) -> None:
        self.times: dict[int, int] = {}  # to sort by, for the number of each line but copies
        self.copies: list[int] = []
        self.first_step_back: int | None = None  # a line that is dated before the one above it
        self.first_in_future: int | None = None
        self.players: dict[str, tuple[int, str]] = {}  # with when each played last, and as whom
        self._tomorrow = now + _DAY
        self._seen: set[int] = set()
        self._last_mark = self._last_time = 0
        for number, text in lines:
            with suppress(*MALFORMED, RecursionError):  # whoever reads the line says why
                fields = json.loads(text or "")
                if fields["format"] == RECORD_FORMAT and fields["type"] in KINDS:
                    self._look_at(number, fields)

    def _look_at(self, number: int, fields: Fields) -> None:
        time = read_whole(fields["time"], 0, LATEST_TIME)
        if self._is_copy(fields):
            self.copies.append(number)
            return
        if time > self._tomorrow:  # it keeps its place in the file
            self.first_in_future, time = self.first_in_future or number, self._last_time
        elif time < self._last_time - _SECONDS_OF_SLACK:
            self.first_step_back = self.first_step_back or number
        self.times[number] = self._last_time = time
        if "player" in fields:
            key = name_key(name := read_text(fields["player"]))
            self.players[key] = max(self.players.get(key, (0, "")), (time, name))

    def _is_copy(self, fields: Fields) -> bool:
        # Two hands with no move and no id can be alike, so those go by what came before them.
        before = None if fields["moves"] or "id" in fields else self._last_mark
        facts = sorted(item for item in fields.items() if item[0] != "cache")
        self._last_mark = hash((repr(facts), before))
        is_copy = self._last_mark in self._seen
        self._seen.add(self._last_mark)
        return is_copy
