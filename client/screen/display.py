"""Take the whole terminal, paint lines on it, and give it back as it was."""

import asyncio
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, redirect_stderr, redirect_stdout, suppress
from typing import Self

from drawpoker.client.screen.colour import as_shown
from drawpoker.client.screen.keyboard import read_keys, take_keyboard
from drawpoker.client.screen.keys import Key
from drawpoker.common.console.columns import COLOUR_CODE, RESET, clip
from drawpoker.common.console.style import Style
from drawpoker.common.console.terminal import is_terminal, takes_escapes

# The alternate screen, with no cursor and no wrapping, and with pastes marked.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
# It is cleared first, for a terminal that has only one screen.
_LEAVE = "\x1b[2J\x1b[1;1H\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"
_MOST_HELD = 100_000


def has_screen() -> bool:
    return is_terminal(sys.stdin) and takes_escapes(sys.stdout)


class _Held(io.StringIO):
    """Keeps the end of what others print meanwhile, such as a bot."""

    def write(self, text: str, /) -> int:
        if self.tell() > 2 * _MOST_HELD:
            last = self.getvalue()[-_MOST_HELD:]
            self.truncate(self.seek(0))
            super().write(last)
        return super().write(text)


class Display:
    """Use it with `with`, inside a running loop, and call `paint` and `keys` in turn.

    `exit_text` gives the text to leave in the scrollback, on every way out.
    """

    def __init__(self, exit_text: Callable[[], str] = str) -> None:
        self.style = Style.of(sys.stdout)
        self._exit_text = exit_text
        self._out = sys.stdout
        self._undo = ExitStack()
        self._signals = ExitStack()
        self._painted: Sequence[str | None] = []
        self._painted_size = 0, 0

    def __enter__(self) -> Self:
        if sys.platform != "win32":
            loop = asyncio.get_running_loop()
            for number in (signal.SIGTSTP, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
                loop.add_signal_handler(number, self._on_signal, number)
                self._signals.callback(loop.remove_signal_handler, number)
            loop.add_signal_handler(signal.SIGCONT, self._take_again)
            self._signals.callback(loop.remove_signal_handler, signal.SIGCONT)
        self._enter()
        return self

    def __exit__(self, *_: object) -> None:
        with self._signals:
            self._undo.close()

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows, as they are now."""
        with suppress(OSError):
            width, height = os.get_terminal_size(self._out.fileno())
            return width or 80, height or 24
        return 80, 24

    def paint(self, lines: Sequence[str]) -> None:
        """Show these lines from the top, and write only those that have changed."""
        width, height = size = self.size
        rows = [as_shown(clip(line, width), self.style) for line in lines[:height]]
        rows += [""] * (height - len(rows))
        text = ""
        if size != self._painted_size:
            text, self._painted = "\x1b[2J", [None] * height
        for number, (row, old) in enumerate(zip(rows, self._painted, strict=True), 1):
            if row != old:
                # Erased first: after a full row, erasing would take its last character too.
                text += f"\x1b[{number};1H\x1b[K{row}{RESET if COLOUR_CODE.search(row) else ''}"
        self._painted, self._painted_size = rows, size
        if text:
            self._write(f"\x1b[?2026h{text}\x1b[?2026l")  # as one frame, where that is known

    async def keys(self, seconds: float) -> list[Key]:
        """Return the keys pressed, or none after about `seconds`. Ctrl-L paints afresh."""
        keys = await read_keys(seconds)
        if "redraw" in keys:
            self._painted_size = 0, 0
        return [key for key in keys if key != "redraw"]

    def ring(self) -> None:
        self._write("\a")

    def _write(self, text: str) -> None:
        with suppress(OSError):  # the window may have closed
            self._out.write(text)
            self._out.flush()

    def _enter(self) -> None:
        held, undo = _Held(), self._undo
        undo.callback(lambda: self._write(held.getvalue() + self._exit_text()))
        undo.callback(take_keyboard())
        undo.callback(self._write, _LEAVE)
        self._write(_ENTER)
        undo.enter_context(redirect_stdout(held))
        if is_terminal(sys.stderr):
            undo.enter_context(redirect_stderr(held))
        self._painted_size = 0, 0

    def _take_again(self) -> None:
        """SIGSTOP gives no warning, and a shell may have reset the terminal since."""
        take_keyboard()
        self._write(_LEAVE + _ENTER)
        self._painted_size = 0, 0

    def _on_signal(self, number: int) -> None:
        """Give the terminal back, and let the signal do what it does: stop us or end us."""
        try:
            self._undo.close()
        finally:
            handler = signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        signal.signal(number, handler)
        self._enter()
