"""The screen and the keyboard, with a prompt that news can interrupt."""

import asyncio
import os
import sys
from contextlib import suppress

from drawpoker.client.terminal.tasks import in_background
from drawpoker.common.console.style import Style
from drawpoker.common.console.terminal import (
    decode_line,
    is_terminal,
    read_input_line,
    takes_escapes,
)
from drawpoker.common.text import safe


class Console:
    def __init__(self) -> None:
        self.style = Style.of(sys.stdout)
        self.interactive = is_terminal(sys.stdin)
        self._prompt: str | None = None
        self._reading: asyncio.Future[bytes] | None = None

    def say(self, text: str = "") -> None:
        """Print a line. An open prompt is shown again below it, and keeps what was typed."""
        if self._prompt is None:
            print(text, flush=True)
        else:
            print(f"\n{text}\n{self._prompt}", end="", flush=True)

    def close_prompt(self) -> None:
        if self._prompt is not None:
            self._prompt = None
            print(flush=True)

    def hide(self) -> None:
        print("\n" * 24, end="", flush=True)
        if takes_escapes(sys.stdout):
            print("\x1b[H\x1b[2J\x1b[3J", end="", flush=True)  # screen, then scrollback
        elif os.name == "nt" and is_terminal(sys.stdout):
            os.system("cls")

    async def ask(self, prompt: str) -> str | None:
        """Return the next line, or None at the end of input."""
        self._discard_typing()
        if self.interactive and self._reading and self._reading.done():
            self._reading = None  # an answer to a prompt that had closed
        print(prompt, end="", flush=True)
        self._prompt = prompt
        try:
            # A thread can read terminals, pipes and files on every system; the loop cannot.
            self._reading = self._reading or in_background(read_input_line)
            line = await asyncio.shield(self._reading)
            self._reading = None
            text = decode_line(line, sys.stdin.encoding)
            text = text.strip().strip("\ufeff")
            if self.interactive and is_terminal(sys.stdout) and line.endswith(b"\n"):
                self._prompt = None  # the terminal has echoed the line
            else:
                print(safe(text), end="")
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
