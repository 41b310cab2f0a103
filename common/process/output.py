"""Keep a bounded part of what a bot prints, and make it safe to show."""

import os
from typing import NamedTuple

from drawpoker.common.text import safe

_KEPT_BYTES = 4096


class Ending(NamedTuple):
    """How a process ended."""

    status: int | None  # None unless it ended by itself; below 0 for a signal
    errors: str = ""  # the last of its standard error
    printed: str = ""  # the last of all that it wrote
    limit: str | None = None  # of the sandbox, if it was stopped for passing one


class Output:
    """The end of what a bot has written. `folder` is its passing copy, if it has one."""

    def __init__(self, folder: str | None = None, keeps_start: bool = False) -> None:
        """Of a compiler's errors, the first matter most."""
        self._folder = folder
        self._keeps_start = keeps_start
        self._errors = self._all = b""

    def add(self, stream: int, data: bytes) -> None:
        self._all = (self._all + data)[self._part(_KEPT_BYTES)]
        if stream == 2:
            self._errors = (self._errors + data)[self._part(_KEPT_BYTES)]

    def _part(self, length: int) -> slice:
        return slice(length) if self._keeps_start else slice(-length, None)

    def ending(self, status: int | None) -> Ending:
        return Ending(status, self._last_lines(self._errors, 8), self._last_lines(self._all, 30))

    def _last_lines(self, data: bytes, count: int) -> str:
        text = data.decode(errors="replace")
        if self._folder:  # its name means nothing to the bot's author
            text = text.replace(self._folder + os.sep, "")
        lines = text.strip().splitlines()[self._part(count)]
        return "\n".join(safe(line.expandtabs()[:300]) for line in lines)
