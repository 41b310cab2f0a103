"""A person in a seat at a dealer."""

import asyncio
from collections import deque
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from time import monotonic
from typing import NoReturn, TypeVar

from drawpoker.client import sentences
from drawpoker.client.errors import ConnectionFailed, Declined
from drawpoker.client.messages import (
    BetTurn,
    Deal,
    End,
    Message,
    OtherGame,
    Reconnecting,
    Refusal,
    Rematch,
    Result,
    Start,
    Turn,
    Waiting,
    checked_action,
)
from drawpoker.client.net.connection import Connection
from drawpoker.client.practice.recorder import Recorder
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.last_hand import last_hand_parts
from drawpoker.client.terminal.prompt import LEAVING
from drawpoker.client.terminal.prompter import Prompter, Quit
from drawpoker.client.terminal.state import PastHand, rare_kind
from drawpoker.client.terminal.talk import HINT_NOTICE, Chat
from drawpoker.common.advice.judge import judge_hand
from drawpoker.common.advice.luck import hand_luck
from drawpoker.common.advice.review import Review, review_hand
from drawpoker.common.advice.review_text import review_parts
from drawpoker.common.match.record import Mismatch
from drawpoker.common.rules.words import YOU
from drawpoker.common.solution.situation import Situation, situation_at
from drawpoker.common.tasks import race
from drawpoker.common.text import counted

T = TypeVar("T")
_RESULT_SECONDS = 5


class SeatedPerson(Prompter):
    def __init__(
        self,
        console: Console,
        connection: Connection,
        game: str,
        name: str = YOU,
        recorder: Recorder | None = None,
    ) -> None:
        super().__init__(console, game, name)
        self.connection = connection
        self.review = Review(game)
        self.talk = Chat(console, connection, self.state)
        self.built_in: str | None = None  # the opponent, if it is a built-in bot
        self.hinted: Turn | BetTurn | None = None  # the last turn at which a hint was taken
        self.recorder = recorder or Recorder()
        self._helped_from: Situation | None = None  # the first hint of the hand under way
        self._helped_hands = 0
        self._is_counting = True
        self._hands = 0
        self.leaving = False
        self.has_rematches = False  # with a stranger or a friend, unless the answers are piped
        self.opponent_has_gone = False
        self.awaits_rematch = False
        self.was_cut_off = False  # since the last deal, which may have cost the rematch
        self._ahead: deque[tuple[Message, float]] = deque()  # read, and not yet shown

    async def next(self) -> Message:
        """Return the next message about the game, after showing any about the connections."""
        if not self._ahead:
            await self._read()
        message, arrived = self._ahead.popleft()
        if isinstance(message, Deal | Start):
            self.was_cut_off, self._helped_from = False, None
            if self.state.result or self.state.end:
                self.console.clear_news()
        self.state.see(message, arrived)
        return message

    async def _read(self) -> None:
        while True:
            try:
                message = await self.connection.receive()
            except ConnectionFailed:
                self._note_drop()
                if self.leaving:
                    raise Quit from None
                raise
            if self.talk.hear(message):
                continue
            if isinstance(message, Reconnecting):
                self._note_drop()
            if isinstance(message, Refusal):
                # The prompt lets only legal answers through, so this one came too late.
                self.console.say("Your answer came after the turn was over.")
            elif line := sentences.notice(message, self.state.opponent):
                self.state.see(message, monotonic())
                if not isinstance(message, Waiting | OtherGame):
                    self.console.say(line)
                elif not self.awaits_rematch:
                    self.console.wait_with(line)
            else:
                self._ahead.append((message, monotonic()))
                return

    def _note_drop(self) -> None:
        self.was_cut_off = True
        self.talk.connection_lost()

    async def until(self, kind: type[T]) -> T | End:
        while not isinstance(message := await self.next(), (kind, End)):
            if isinstance(message, Rematch) and message.status == "declined":
                raise Declined(message.cause)
        return message

    async def take_turn(self, turn: Turn | BetTurn) -> Message:
        """Ask for the move until the dealer closes the turn; return the message that did."""
        return await race(self.next(), self._choose(turn))

    def judge_hand(self, result: Result) -> Review:
        """Add a hand to the review and the record, up to any hint. Return its whole review."""
        state, record = self.state, self.state.record(result)
        helped_from, self._helped_from = self._helped_from, None
        try:
            moves = judge_hand(self.game, record, result.seat, state.opponent)
        except (Mismatch, ValueError):  # the dealer's nonsense, which the audit reports
            return Review(self.game)
        self._hands += 1
        state.past_hands.appendleft(PastHand(self._hands, state.opponent, result, moves))
        review_of = partial(review_hand, self.game, record, result.seat, f"hand {self._hands}")
        own = [*takewhile(lambda move: move.situation != helped_from, moves)]
        # A hand with no move goes as the one before did, or hints would leave only those.
        self._is_counting = bool(own) if moves else self._is_counting
        if self._is_counting:
            self.review += replace(review_of(own), luck=hand_luck(self.game, record, result.seat))
            if record.seats[result.seat - 1].dealt and not state.was_late:
                self.recorder.add("hand", self.game, own, state.opponent)
        self._helped_hands += bool(helped_from)
        return review_of(moves)

    def _review_parts(self) -> list[str]:
        parts = []
        if self.review.hands:
            parts = review_parts(self.review, self.name, self.console.style, saw_both=False)
        if self._helped_hands:
            hands = counted(self._helped_hands, "hand")
            parts.insert(0, f"You took a hint in {hands}. What you did after a hint is left out.")
        return parts

    async def pause_on_result(self, result: Result) -> None:
        """Leave a result on the screen until Enter, or for a few seconds if a clock is running."""
        start = self.state.start
        if start and result.hand < start.hands and not self.leaving:
            await self.console.hold(lambda: race(self._read_ahead(), self._until_enter()))

    async def _until_enter(self) -> None:
        if await self.ask("Enter deals the next hand.") is None:
            if not self._is_end_ahead:
                await self.leave()
            self.leaving = True  # but only once the ending has been shown

    @property
    def _is_end_ahead(self) -> bool:
        return any(isinstance(message, End) for message, _ in self._ahead)

    async def _read_ahead(self) -> None:
        """Return when the result must give way. A later result waits its turn."""
        until = monotonic() + _RESULT_SECONDS * (2 if rare_kind(self.state) else 1)
        with suppress(TimeoutError):
            while not self._is_end_ahead:
                limits = [
                    min(until, arrived + message.seconds / 4) - monotonic()
                    for message, arrived in self._ahead
                    if isinstance(message, Turn | BetTurn) and message.seconds is not None
                ]
                async with asyncio.timeout(min(limits, default=None)):
                    await self._read()
            await asyncio.sleep(0 if self.leaving else until - monotonic())

    async def handle_commands(self) -> NoReturn:
        """Obey the commands that come while nothing is asked."""
        while True:
            line = await self.console.next_command()
            if line is None or line.lower() in LEAVING:
                await self.leave()
            await self.run_command(line, None)

    async def run_command(self, command: str, turn: Turn | BetTurn | None) -> None:
        console, word, hands = self.console, command.split()[0].lower(), self.state.past_hands
        if word == "hint":
            await self._hint(turn)
        elif word in ("last", "review") and not hands:
            console.complain("No hand is over yet.")
        elif word in ("last", "review") and self.state.is_shared and not turn:
            console.complain("That shows hidden cards, so ask at your own turn.")
        elif word == "last":
            console.open_page("The last hand", last_hand_parts(hands[0], self.name, console.style))
        elif word == "review":
            console.open_page("The review so far", self._review_parts())
        elif word in ("say", "talk", "mute", "unmute"):
            await self.talk.run_command(command)
        else:
            await super().run_command(command, turn)

    def words(self, turn: Turn | BetTurn | None) -> list[tuple[str, str]]:
        is_told = self.console.has_talk or self.state.is_shared
        hint = "advice; your opponent is told" if is_told else "what to do, and why"
        words = [("hint", hint)] if turn and not self.state.is_rated else []
        if self.state.past_hands and (turn or not self.state.is_shared):
            words += [("last", "the last hand again"), ("review", "your play so far")]
        if self.console.has_talk:
            words += [
                ("say hi", "send a message; mute hides theirs"),
                ("talk", "read the messages again"),
            ]
        return [
            *words,
            ("rules", "how to play"),
            ("q", "give up, and leave" if self.state.is_playing else "leave"),
        ]

    async def _hint(self, turn: Turn | BetTurn | None) -> None:
        if not turn or self.state.is_rated:
            rated = "There are no hints in a rated match."
            self.console.complain(rated if self.state.is_rated else "A hint needs your turn.")
            return
        if turn is not self.hinted and self.console.has_talk:
            await self.talk.send(HINT_NOTICE)
        elif turn is not self.hinted and self.state.is_shared:
            self.console.show_hint_taken(self.name)
        self.hinted, self._helped_from = turn, self._helped_from or situation_at(turn)
        self.console.hint(situation_at(turn), self.built_in)

    async def _choose(self, turn: Turn | BetTurn) -> NoReturn:
        move = await self.ask_move(turn)
        if move is None:
            await self.leave()
        if isinstance(turn, BetTurn):
            await self.connection.bet(turn, checked_action(move))
        else:
            await self.connection.exchange(turn, move)
        while True:
            await asyncio.Future()  # the dealer's answer ends the race

    async def leave(self) -> NoReturn:
        self.leaving = True
        if self.input_ran_out:
            self.console.say("The input ended before the match did.")
        await self.connection.leave()
        await asyncio.sleep(1)
        raise Quit
