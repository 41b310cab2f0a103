"""Keep talk in view for long enough to be read, in however few rows there are."""

from collections import deque

from drawpoker.common.console.columns import wrap

ROW_SECONDS = 2  # to read one
_LAST_SECONDS = 20  # for which the last rows stay


class TalkRows:
    def __init__(self) -> None:
        self._lines: deque[str] = deque(maxlen=20)
        self._gone = 0  # rows of the first line that have moved out of view
        self._reading = 0.0  # the seconds spent on the rows in view
        self._last_age = 0.0

    def add(self, line: str) -> None:
        self._lines.append(line)
        self._last_age = 0

    def show(self, width: int, room: int, seconds: float) -> list[str]:
        """Return at most `room` rows, which will be in view for `seconds`."""
        if room < 1:
            return []
        rows = self._rows(width)
        while len(rows) > room and self._reading >= ROW_SECONDS:
            self._move_up(width)
            del rows[0]
        self._reading = min(self._reading + seconds, ROW_SECONDS * len(rows[:room]))
        self._last_age = self._last_age + seconds if len(rows) <= room else 0
        if self._last_age >= _LAST_SECONDS:
            self._lines.clear()
            self._gone, self._reading = 0, 0
        return rows[:room]

    def _rows(self, width: int) -> list[str]:
        return [row for line in self._lines for row in wrap(line, width)][self._gone :]

    def _move_up(self, width: int) -> None:
        self._reading -= ROW_SECONDS
        self._gone += 1
        if self._gone >= len(wrap(self._lines[0], width)):
            self._lines.popleft()
            self._gone = 0
