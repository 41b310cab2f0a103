"""The game as a scrolling log, with a prompt that news can interrupt.

The flow of the game speaks only to a Console. LiveTable draws the same calls as a table.
"""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from drawpoker.client.messages import BetTurn, Turn
from drawpoker.client.terminal.help import lesson_parts, reminder_text
from drawpoker.client.terminal.hint import hint_rows
from drawpoker.client.terminal.state import TableState
from drawpoker.common.console.columns import wrap
from drawpoker.common.console.style import Style
from drawpoker.common.console.terminal import (
    is_terminal,
    read_input_line,
    takes_escapes,
    text_width,
)
from drawpoker.common.solution.situation import Situation
from drawpoker.common.tasks import in_background
from drawpoker.common.text import safe

T = TypeVar("T")


class Console:
    is_live = False

    def __init__(self) -> None:
        self.style = Style.of(sys.stdout)
        self.interactive = is_terminal(sys.stdin)
        self.has_talk = False
        self.exit_parts: Callable[[], list[str]] = list  # what to leave behind, however play ends
        self._prompt: str | None = None
        self._reading: asyncio.Future[bytes] | None = None
        self._writer: ThreadPoolExecutor | None = None

    async def run(self, play: Coroutine[Any, Any, T]) -> T:
        # Ctrl-S stops whoever writes to a terminal, and that must not be the network's thread.
        self._writer = ThreadPoolExecutor(1) if is_terminal(sys.stdout) else None
        try:
            return await play
        finally:
            if self._writer:
                self._writer.shutdown()
            print(self.exit_text(), end="", flush=True)

    @property
    def width(self) -> int:
        return text_width()

    def exit_text(self) -> str:
        return "".join(f"\n{part}\n" for part in self.exit_parts())

    def show_for(self, state: TableState) -> None:
        """Show the table from this person's seat. A log is told what to show."""

    def say_in_log(self, text: str) -> None:
        """Say what a live table shows by itself."""
        self.say(text)

    def say_prose(self, text: str) -> None:
        self.say("\n".join(wrap(text, self.width)))

    def say_talk(self, line: str) -> None:
        self.say(line)

    def repeat_talk(self, lines: Sequence[str]) -> None:
        self.say("\n".join(lines))

    def clear_news(self) -> None:
        """What was said of the last hand does not belong under new cards. A log scrolls on."""

    def wait_with(self, text: str) -> None:
        """Say what we are waiting for between matches, which is soon out of date."""
        self.say(text)

    def complain(self, text: str) -> None:
        """Answer what was typed. It may name a card, so it is for that person alone."""
        self.say(text)

    def hint(self, situation: Situation, tip: str = "") -> None:
        self.say("\n".join(hint_rows(situation, self.style, self.width, tip=tip)))

    def open_page(self, title: str, parts: Sequence[str]) -> None:
        """Show something long. Each of its parts is best kept together."""
        self.say_prose("\n".join(parts))

    def sum_up(self, parts: Callable[[Style], Sequence[str]]) -> None:
        """Show the review at the end of a match."""
        self.say_prose("\n".join(["", *parts(self.style)]))

    def teach(self, has_bets: bool, keys: str = "") -> None:
        """Show the help on what to type, or with none the rules."""
        if keys:
            self.say_prose(f"{keys}\n{reminder_text(has_bets)}")
        else:
            parts = lesson_parts(has_bets, lambda cards: self.style.cards(cards, 3), True)
            self.say("\n".join(wrap("\n\n".join(parts), 79)))

    async def next_command(self) -> str | None:
        """Return a command that was given while nothing was asked. A log takes none."""
        return await asyncio.Future()

    def say(self, text: str) -> None:
        """Print a line. An open prompt is shown again below it, and keeps what was typed."""
        self._write(f"{text}\n" if self._prompt is None else f"\n{text}\n{self._prompt}")

    def close_prompt(self) -> None:
        if self._prompt is not None:
            self._prompt = None
            self._write("\n")

    def hide(self) -> None:
        self._write("\n" * 24)
        if takes_escapes(sys.stdout):
            self._write("\x1b[H\x1b[2J\x1b[3J")  # screen, then scrollback
        elif os.name == "nt" and self._writer:
            self._writer.submit(os.system, "cls")

    def _write(self, text: str) -> None:
        if self._writer:
            self._writer.submit(print, text, end="", flush=True)
        else:
            print(text, end="", flush=True)

    async def ask(self, prompt: str, turn: Turn | BetTurn | None = None) -> str | None:
        """Return the next line, or None at the end of input."""
        self._discard_typing()
        if self.interactive and self._reading and self._reading.done():
            self._reading = None  # an answer to a prompt that had closed
        self._write(prompt)
        self._prompt = prompt
        try:
            # A thread can read terminals, pipes and files on every system; the loop cannot.
            self._reading = self._reading or in_background(read_input_line)
            line = await asyncio.shield(self._reading)
            self._reading = None
            if self.interactive and not line and sys.platform != "win32" and not os.isatty(0):
                signal.raise_signal(signal.SIGHUP)  # a closed window is a drop, and no Ctrl-D
            encoding = sys.stdin.encoding if self.interactive else "utf-8-sig"
            text = line.decode(encoding, "replace").strip()
            if self.interactive and is_terminal(sys.stdout) and line.endswith(b"\n"):
                self._prompt = None  # the terminal has echoed the line
            else:
                self._write(safe(text))
            return text if line else None
        finally:
            self.close_prompt()

    def _discard_typing(self) -> None:
        if not self.interactive:
            return
        if sys.platform == "win32":
            import msvcrt

            while msvcrt.kbhit():
                msvcrt.getwch()
        else:
            import termios

            with suppress(termios.error):
                termios.tcflush(0, termios.TCIFLUSH)
