"""A first look through a record: whose lines it has, which are copies, and their order."""

import json
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from drawpoker.client.practice.lines import LATEST_TIME
from drawpoker.common.protocol.fields import MALFORMED, read_text, read_whole

_SECONDS_OF_SLACK = 5  # two clients that write at once may swap their lines


def same_name(name: str) -> str:
    """Return what all the spellings of one name have in common."""
    return unicodedata.normalize("NFC", name).casefold()


class Survey:
    def __init__(self, lines: Iterable[tuple[int, str | None]]) -> None:
        self.times: dict[int, int] = {}  # by line number, of all but copies
        self.copies: list[int] = []
        self.first_step_back: int | None = None  # a line that is dated before the one above it
        self.players: dict[str, tuple[int, str]] = {}  # with when each played last, and as whom
        self._seen: set[int] = set()
        self._last_mark = self._last_time = 0
        for number, text in lines:
            with suppress(*MALFORMED, RecursionError):  # whoever reads the line says why
                self._look_at(number, text or "")

    def _look_at(self, number: int, text: str) -> None:
        fields = json.loads(text)
        time, is_bare = (
            read_whole(fields["time"], 0, LATEST_TIME),
            not fields["moves"] and "id" not in fields,
        )
        # Two hands with no move and no id can be alike, so those go by what came before them.
        fields["cache"] = self._last_mark if is_bare else None
        self._last_mark = hash(repr(sorted(fields.items())))
        if self._last_mark in self._seen:
            self.copies.append(number)
            return
        self._seen.add(self._last_mark)
        if time < self._last_time - _SECONDS_OF_SLACK:
            self.first_step_back = self.first_step_back or number
        self.times[number] = self._last_time = time
        if "player" in fields:
            name = read_text(fields["player"])
            key = same_name(name)
            self.players[key] = max(self.players.get(key, (0, "")), (time, name))
