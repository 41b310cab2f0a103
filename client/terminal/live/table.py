"""A console that keeps one table on the screen, and takes keys at any time."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from itertools import zip_longest
from time import monotonic
from typing import Any, NoReturn, TypeVar

from drawpoker.client.messages import Acted, BetTurn, Drawn, End, Message, Result, Start, Turn
from drawpoker.client.screen.cards import small_cards
from drawpoker.client.screen.colour import ALARM, BOLD, colour, table_border
from drawpoker.client.screen.display import Display
from drawpoker.client.screen.keys import Key, Pasted
from drawpoker.client.terminal import news
from drawpoker.client.terminal.console import Console, Scene
from drawpoker.client.terminal.help import lesson_parts
from drawpoker.client.terminal.hint import hint_rows
from drawpoker.client.terminal.live.entry import Entry
from drawpoker.client.terminal.live.frame import (
    entry_row,
    event_rows,
    hint_block,
    move_question,
    score_band,
    tips_text,
)
from drawpoker.client.terminal.live.guard import EnterGuard
from drawpoker.client.terminal.live.pages import Pages
from drawpoker.client.terminal.live.panel import GAP, panel_rows, panel_width
from drawpoker.client.terminal.live.picture import FLIP_SECONDS, WIDE, Picture, is_short
from drawpoker.client.terminal.live.talk_rows import TalkRows
from drawpoker.client.terminal.prompt import LEAVING, is_command, marked_by
from drawpoker.client.terminal.state import TableState
from drawpoker.common.console.columns import clip, fill, fit, wrap
from drawpoker.common.console.style import Style
from drawpoker.common.rules.betting import limit_spots
from drawpoker.common.rules.words import YOU
from drawpoker.common.solution.situation import Situation
from drawpoker.common.tasks import race

T = TypeVar("T")

_FRAME_SECONDS = 0.06
_COMPLAINT_SECONDS = 6  # then the question shows again
_WIDEST = 100
_PAGE_STEPS: dict[Key, int] = {" ": 1, "down": 1, "right": 1, "up": -1, "left": -1}


def _fits(width: int, height: int) -> bool:
    return width >= 40 and height >= 18


class LiveTable(Console):
    def __init__(self) -> None:
        super().__init__()
        self._display = Display(self.exit_text)
        self._state = TableState("draw", YOU)
        self._entry = Entry()
        self._events: deque[str] = deque(maxlen=40)
        self._shown: tuple[str, list[str]] = "", []  # the score and the events
        self._question = ""
        self._turn: Turn | BetTurn | None = None
        self._answer: asyncio.Future[str | None] | None = None
        self._commands: asyncio.Queue[str | None] = asyncio.Queue()
        self._guard = EnterGuard()
        self._talk = TalkRows()
        self._result_at = self._drawn_at = self._complained_at = 0.0
        self._has_rung = False
        self._result: Result | None = None
        self._complaint = self._waiting = ""
        self._hint: tuple[Situation, str | None] | None = None
        self._said: deque[str] = deque(maxlen=40)
        self._panel: list[str] = []
        self._felt_style = Style(unicode=self.style.unicode)  # red cannot be read on the green
        self._pages: Pages | None = None
        self._scene: Scene | None = None
        self._prompt_now: Callable[[], str] | None = None

    async def run(self, play: Coroutine[Any, Any, T]) -> T:
        with self._display:
            return await race(play, self._keep_up())

    def show_for(self, state: TableState) -> None:
        self._state = state

    def show(self, state: TableState, message: Message) -> None:
        """The picture is drawn from `state`, so only the news under it is left to add."""
        match message:
            case Start(resumed=True):
                self.say(news.seat_back_line(state, message))
            case Start() if not state.played:
                self.say(news.arrival_line(state))
            case Drawn() | Acted():
                self.say(news.move_line(state, message))
            case Result():
                self.say(news.result_line(state, message, self.style))
            case End() if not state.result_ends_it:
                self.say(news.end_line(state, message, self.style))

    def show_scene(self, scene: Scene | None, text: str = "") -> None:
        self._scene, self._waiting = scene, ""
        if not scene:
            self._pages = None

    async def ask_in_scene(self, prompt: Callable[[], str]) -> str | None:
        self._prompt_now = prompt
        try:
            return await self.ask(prompt())
        finally:
            self._prompt_now = None

    def show_drill(self, state: TableState, title: str, story: str) -> None:
        self.say(story)

    def uncover(self, state: TableState, missed: str) -> None:
        state.is_covered = False

    @property
    def shows_secrets(self) -> bool:
        return not (self._state.is_covered or self._state.result)  # the next deal is face down

    def show_hint_taken(self, name: str) -> None:
        self.say(f"{name} took a hint.")

    async def hold(self, until: Callable[[], Awaitable[None]]) -> None:
        await until()

    def parting(self, state: TableState, ending: Sequence[str]) -> str:
        return fill([*ending, *news.total_lines(state, self.style, with_past=True)], self.width)

    def ring(self) -> None:
        self._display.ring()

    def alert(self, text: str) -> None:
        if self._pages:
            self._pages = None
            self._guard.surprise(monotonic())
        super().alert(text)

    @property
    def width(self) -> int:
        return min(super().width, self._display.size[0])  # standard output is held meanwhile

    def say(self, text: str) -> None:
        self._events += filter(None, text.split("\n"))
        if not self._state.end:
            self._waiting = ""

    def say_prose(self, text: str) -> None:
        self.say(text)  # the table breaks its lines itself

    def say_talk(self, line: str) -> None:
        self._talk.add(line)
        self._said.append(line)

    def clear_news(self) -> None:
        self._events.clear()

    def wait_with(self, text: str) -> None:
        self._waiting = text

    def complain(self, text: str) -> None:
        self._complaint, self._complained_at = text, monotonic()

    def hint(self, situation: Situation, built_in: str | None = None) -> None:
        self._hint = situation, built_in

    def open_page(self, title: str, parts: Sequence[str]) -> None:
        self._pages = Pages(title, parts)

    def teach(self, has_bets: bool, keys: str = "") -> None:
        parts = lesson_parts(has_bets, small_cards, self._display.size[0] >= 80)
        self.open_page("How to play", [keys, *parts] if keys else parts)

    def repeat_talk(self, lines: Sequence[str]) -> None:
        self.open_page("Talk, latest first", list(reversed(lines)))

    def hide(self) -> None:
        self._state.is_covered = True

    async def next_command(self) -> str | None:
        return await self._commands.get()

    async def ask(self, prompt: str, turn: Turn | BetTurn | None = None) -> str | None:
        is_typing = bool(self._entry.text) and not self._entry.is_talk
        if is_typing:
            self._entry.take()
        self._guard.question(monotonic(), is_typing)
        self._question, self._turn = prompt.strip("\n >"), turn
        self._answer, self._waiting = asyncio.Future(), ""
        try:
            return await self._answer
        except asyncio.CancelledError:
            self._guard.surprise(monotonic())
            raise
        finally:
            self._question, self._turn, self._answer = "", None, None
            self._complaint, self._hint = "", None

    async def _keep_up(self) -> NoReturn:
        while True:
            self._display.paint(self._draw(*self._display.size))
            for key in await self._display.keys(_FRAME_SECONDS):
                self._press(key, monotonic())
                self._answer_if_due()
            self._answer_if_due()

    def _press(self, key: Key, now: float) -> None:
        """Act on a key, by the name that `screen/keys.py` gives it."""
        turn, entry, self._complaint = self._turn, self._entry, ""
        if key == "enter":
            self._enter(now)
            return
        self._guard.key(now)
        if self._pages and key in _PAGE_STEPS:
            self._pages.turn(_PAGE_STEPS[key])
        elif self._pages and key in ("escape", "end"):
            self._pages = None
        elif key == "end" and not entry.text:
            self._hand_over(None)
        else:
            self._pages = None
            if isinstance(key, Pasted):
                entry.add(key.text)
            else:
                entry.press(key, turn.cards if isinstance(turn, Turn) else (), self._actions())

    def _enter(self, now: float) -> None:
        may_answer = False
        if self._pages:
            self._pages.turn(1)
            self._guard.surprise(now)
        elif is_command(self._entry.text):
            self._hand_over(self._entry.take())
        elif self._is_asking and not self._guard.is_early(now):
            may_answer = _fits(*self._display.size)
        elif self._entry.take():
            self.complain("That was typed before your turn.")
        self._guard.enter(now, may_answer)

    def _answer_if_due(self) -> None:
        if self._guard.take_answer(monotonic()) and self._is_asking:
            self._hand_over(self._entry.take())

    @property
    def _is_asking(self) -> bool:
        return self._answer is not None and not self._answer.done()

    def _hand_over(self, text: str | None) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_result(text)
        else:
            self._commands.put_nowait(text)

    def _actions(self) -> list[str]:
        if not isinstance(self._turn, BetTurn):
            return []
        spot = limit_spots()[self._turn.betting]
        return list(map(spot.word_for, spot.legal))

    def _draw(self, window: int, height: int) -> list[str]:
        state, now = self._state, monotonic()
        side = 0 if state.heading or self._scene else panel_width(window)
        width = max(8, min(window - (side and side + GAP), _WIDEST))
        if state.result is not self._result:
            self._result, self._result_at = state.result, now
            if state.result and state.result.theirs.cards:
                self._guard.question(now + 5 * FLIP_SECONDS)
        turn, entry = self._turn, self._entry
        marked = marked_by(entry.text, turn.cards) if isinstance(turn, Turn) else []
        cursor, tall = entry.cursor if turn else None, height >= (22 if width >= WIDE else 24)
        picture = Picture(
            state, self.style, width, tall, now, now - self._result_at, marked, cursor
        )
        self._warn(now)
        if not _fits(window, height):
            lines = wrap("Please make the window at least 40 by 18.", width)
            return [*lines, picture.clock(True, 0)]
        lines = self._open_page(picture, height) or self._open_scene(picture, height)
        lines = lines or self._table(picture, height)
        self._drawn_at = now
        if side:
            if not picture.is_turning:
                talk = self._said if self.has_talk else None
                self._panel = panel_rows(state, talk, self.style, side, height)
            pairs = zip_longest(lines, self._panel, fillvalue="")
            lines = [f"{fit(line, width + GAP)}{beside}" for line, beside in pairs]
            width += GAP + side
        return [" " * ((window - width) // 2) + line for line in lines]

    def _warn(self, now: float) -> None:
        deadline = self._state.deadline if self._turn else None
        is_late = deadline is not None and is_short(self._state, deadline - now)
        if is_late and not self._has_rung:
            self.ring()
            self._pages = None
        self._has_rung = is_late or (self._has_rung and self._state.deadline is not None)

    def _open_page(self, picture: Picture, height: int) -> list[str]:
        if not self._pages:
            return []
        turn = f"Your turn {picture.clock(True, 0)} " if self._turn else ""
        if not (rows := self._pages.rows(turn, picture.width, height)):
            self._pages = None
        return rows

    def _open_scene(self, picture: Picture, height: int) -> list[str]:
        if not self._scene:
            return []
        foot = self._foot(picture)
        rows = self._scene(picture.width, height - 4, self.style)
        room = height - len(rows) - len(foot)
        return [*rows, *event_rows([*self._events], picture.width, room, False), *foot]

    def _foot(self, picture: Picture) -> list[str]:
        width, is_open = picture.width, self._is_asking and self._guard.is_open(picture.now)
        tips = tips_text(self._state, bool(self._turn), self.has_talk, width >= WIDE)
        foot = [f" {row}" for row in wrap(self._asking(picture), width - 1)]
        return [*foot, entry_row(self._entry.text, is_open, tips, width)]

    def _table(self, picture: Picture, height: int) -> list[str]:
        width = picture.width
        if not picture.is_turning:  # or they would give the result away
            self._shown = score_band(self._state, width), list(self._events)
        band, events = self._shown
        gap = [""] if height >= 24 and width >= WIDE else []
        upper = [*picture.theirs(), *gap, *picture.middle()]
        lower = picture.mine()
        top = [picture.history()] if gap else []
        inner = width - 6 if width >= 48 else width
        if not self._state.cards:
            upper, lower = picture.welcome(), []
        elif self._hint:
            situation, built_in = self._hint
            rows = hint_rows(situation, self._felt_style, inner, len(upper), built_in)
            upper = hint_block(rows, len(upper))
        table = table_border([*top, *upper, *lower], width, self.style)
        if height < 20:
            table = table[1:-1]  # the news needs those rows more than the rail does
        foot = self._foot(picture)
        room = min(height - 1 - len(table) - len(foot), 8 if lower else 12)
        # One row is left for the game's news, if there are two. A stall is no time to read in.
        seconds = min(picture.now - self._drawn_at, 0.5)
        talk = [f" {row}" for row in self._talk.show(width - 1, room - (room > 1), seconds)]
        rows = [band, *table, *event_rows(events, width, room - len(talk), bool(lower)), *talk]
        return rows[: height - len(foot)] + foot

    def _asking(self, picture: Picture) -> str:
        state, turn = self._state, self._turn
        if self._complaint and picture.now < self._complained_at + _COMPLAINT_SECONDS:
            return colour(f" {self._complaint} ", ALARM)
        if self._entry.text.strip().lower() in LEAVING:
            forfeit = ", and gives the win away" if state.is_playing else ""
            return colour(f"Enter leaves{forfeit}.", BOLD)
        if turn:
            return move_question(turn, self._entry.text, picture.width >= WIDE)
        if not self._question and state.my_move is False:
            verb = "exchange" if state.is_drawing else "bet"
            return f"Waiting for {clip(state.opponent, 15)} to {verb}..."
        if not self._question and (state.end or not state.start):
            return self._waiting
        question = self._prompt_now() if self._prompt_now else self._question
        return "" if picture.is_turning else colour(question, BOLD)
