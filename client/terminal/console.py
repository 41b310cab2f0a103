"""The game as a scrolling log, with a prompt that news can interrupt.

The flow of the game tells a Console what has happened. LiveTable shows the same calls as a table.
"""

import asyncio
import os
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from drawpoker.client import sentences
from drawpoker.client.messages import BetTurn, End, Message, Result, Start, Turn
from drawpoker.client.terminal.help import lesson_parts, reminder_text
from drawpoker.client.terminal.hint import hint_rows
from drawpoker.client.terminal.log_lines import log_lines
from drawpoker.client.terminal.news import total_lines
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
Scene = Callable[[int, int, Style], list[str]]  # from a width and a height to rows


class Console:
    def __init__(self) -> None:
        self.style = Style.of(sys.stdout)
        self.interactive = is_terminal(sys.stdin)
        self.has_talk = False
        self.exit_parts: Callable[[], list[str]] = list  # what to leave behind, however play ends
        self._has_secrets = False
        self._scored = -1  # the hands after which the total score was last printed
        self._has_told_of_seed = False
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
        return "".join(f"\n{part}\n" for part in self.exit_parts() if part)

    def show_for(self, state: TableState) -> None:
        """Show the table from this person's seat. A log is told what to show."""

    def show(self, state: TableState, message: Message) -> None:
        """Show a step of the match, which `state` has just seen."""
        for line in log_lines(state, message, self.style, self.interactive):
            self.say(line)
        if isinstance(message, Result) and message.theirs.cards:
            self._has_secrets = False
        elif isinstance(message, End) and self.interactive:
            for line in total_lines(state, self.style, with_past=False):
                self.say(line)
            self._scored = state.played

    def show_scene(self, scene: Scene | None, text: str = "") -> None:
        """Show something else than a table from now on. A log has `text` instead."""
        if text:
            self.say(text)

    async def ask_in_scene(self, prompt: Callable[[], str]) -> str | None:
        """As `ask`, with a prompt that may change meanwhile."""
        self.say(prompt())
        return await self.ask("> ")

    def tell_of_seed(self, start: Start) -> None:
        if start.seeded and not self._has_told_of_seed:
            self.say_prose(sentences.SEEDED)
        self._has_told_of_seed = start.seeded

    def ring(self) -> None:
        if self.interactive and is_terminal(sys.stdout):
            self._write("\a")

    def alert(self, text: str) -> None:
        """Say what must not be missed."""
        self.ring()
        self.say(text)

    def show_drill(self, state: TableState, title: str, story: str) -> None:
        self.say(f"\n{self.style.bold(title)}")
        self.say_prose(story)
        self.say(f"\n{self.style.hand(state.cards, None if state.drew is None else ())}\n")

    def uncover(self, state: TableState, missed: str) -> None:
        """Show their cards to one of two at this keyboard, who has `missed` some moves."""
        self._has_secrets = True
        cards = self.style.hand(state.cards)
        self.say(f"\n{missed} {self.style.bold(state.name)}, your cards:\n\n{cards}\n")

    @property
    def shows_secrets(self) -> bool:
        """Would the other person at this keyboard see cards that are not for them?"""
        return self._has_secrets

    def show_hint_taken(self, name: str) -> None:
        """For the other person at this keyboard, whom a log tells with the moves they missed."""

    async def hold(self, until: Callable[[], Awaitable[None]]) -> None:
        """Keep what has been shown in view, until that returns. A log keeps it anyway."""

    def parting(self, state: TableState, ending: Sequence[str]) -> str:
        """Return as much of the outcome as is not in the scrollback already."""
        is_news = self.interactive and (state.past or self._scored != state.played)
        return "\n".join(total_lines(state, self.style, with_past=True)) if is_news else ""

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

    def hint(self, situation: Situation, built_in: str | None = None) -> None:
        """`built_in` is the opponent, if it is one of our bots."""
        self.say("\n".join(hint_rows(situation, self.style, self.width, built_in=built_in)))

    def open_page(self, title: str, parts: Sequence[str]) -> None:
        """Show something long. Each of its parts is best kept together."""
        self.say_prose("\n".join(parts))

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
