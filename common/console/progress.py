"""A progress bar on standard error, shown on a terminal only."""

import sys
import time

from drawpoker.common.console.style import Style
from drawpoker.common.console.terminal import is_terminal


class ProgressBar:
    def __init__(self) -> None:
        self._style = Style.of(sys.stderr) if is_terminal(sys.stderr) else None
        self._due = 0.0
        self._width = 0

    def show(self, done: int, total: int) -> None:
        if self._style and (now := time.monotonic()) >= self._due:
            self._due = now + 0.1
            line = f"{self._style.bar(done / total, 30)} {done:,} of {total:,} hands"
            self._width = len(line)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
            self._width = 0
