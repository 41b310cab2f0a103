"""A person in a seat: the prompt, and the lines that both ways of playing show."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import NoReturn, TypeVar

from drawpoker.client import sentences
from drawpoker.client.errors import ConnectionFailed
from drawpoker.client.messages import (
    Acted,
    BetTurn,
    Deal,
    Drawn,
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
)
from drawpoker.client.net.connection import Connection
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.help import BET_HELP, HELP
from drawpoker.client.terminal.prompt import (
    LEAVING,
    bet_choices,
    is_command,
    read_action_word,
    read_discard,
)
from drawpoker.client.terminal.state import TableState, rare_kind
from drawpoker.client.terminal.talk import Chat
from drawpoker.client.terminal.tasks import race
from drawpoker.common.match.record import Mismatch
from drawpoker.common.rules.betting import limit_spots
from drawpoker.common.rules.words import bet_text, draw_text, explain, score_text
from drawpoker.common.strategy.luck import hand_luck
from drawpoker.common.strategy.review import Review, review_hand
from drawpoker.common.strategy.situation import situation_at

T = TypeVar("T")
_RESULT_SECONDS = 5


class Quit(Exception):
    """The person has left, and there is no ending to show."""


class Declined(Exception):
    """The opponent has gone, so there is no rematch."""


def move_line(name: str, move: Drawn | Acted) -> str:
    if isinstance(move, Drawn):
        return draw_text(name, move.count, move.timed_out)
    return bet_text(name, move.betting, move.timed_out)


class HumanPlayer:
    def __init__(
        self, console: Console, connection: Connection, game: str, name: str = "You"
    ) -> None:
        self.console = console
        self.connection = connection
        self.name = name
        self.game = game
        self.review = Review(game)
        self.state = TableState(self.game, name)
        self.talk = Chat(console, connection, self.state)
        self.leaving = False
        self.input_ran_out = False
        self.has_rematches = False  # at a dealer that remembers the last opponent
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
            self.was_cut_off = False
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
                raise Declined
        return message

    async def take_turn(self, turn: Turn | BetTurn) -> Message:
        """Ask for the move until the dealer closes the turn; return the message that did."""
        outcome = await race(self.next(), self._choose(turn))
        if isinstance(outcome, Drawn):
            self.show_own_draw(outcome)
        elif isinstance(outcome, Acted):
            self.console.say(move_line(self.name, outcome))
        return outcome

    def show_own_draw(self, drawn: Drawn) -> None:
        more = "" if self.console.is_live else " Final hand:"
        self.console.say(f"\n{move_line(self.name, drawn)}{more}")
        self.console.say_in_log(self.console.style.hand(drawn.cards, drawn.new))

    def show_result(self, result: Result) -> None:
        console, mine, theirs = self.console, result.mine.cards, result.theirs.cards
        names = self.name, self.state.opponent
        if theirs:
            console.say_in_log(f"\n{console.style.showdown(names, [mine, theirs])}\n")
        why = f": {explain(mine, theirs)}" if theirs else ""
        console.say(f"{console.style.bold(sentences.outcome_text(result, *names))}{why}.")
        console.say_in_log(f"Score: {score_text(names, result.score, self.game)}.")

    def judge_hand(self, result: Result) -> Review:
        """Add a hand to the review, and return the review of that hand alone."""
        record, where = self.state.record(result), f"hand {self.review.hands + 1}"
        try:
            hand = review_hand(self.game, record, result.seat, where)
        except (Mismatch, ValueError):  # the dealer's nonsense, which the audit reports
            return Review(self.game)
        self.review += replace(hand, luck=hand_luck(self.game, record, result.seat))
        return hand

    async def pause_on_result(self, result: Result) -> None:
        """Leave a result on the screen until Enter, or for a few seconds if a clock is running."""
        start = self.state.start
        if self.console.is_live and start and result.hand < start.hands and not self.leaving:
            await race(self._read_ahead(), self._until_enter())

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

    async def ask(
        self, prompt: str | Callable[[], str], turn: Turn | BetTurn | None = None
    ) -> str | None:
        """Return an answer that is no command, or None if the person wants to go."""
        while True:
            answer = await self.console.ask(prompt if isinstance(prompt, str) else prompt(), turn)
            self.input_ran_out = answer is None and not self.console.interactive
            if answer is None or answer.lower() in LEAVING:
                return None
            if not is_command(answer):
                return answer
            await self._run_command(answer, turn)

    async def handle_commands(self) -> NoReturn:
        """Obey the commands that come while nothing is asked."""
        while True:
            line = await self.console.next_command()
            if line is None or line.lower() in LEAVING:
                await self.leave()
            await self._run_command(line, None)

    async def _run_command(self, command: str, turn: Turn | BetTurn | None) -> None:
        console, word = self.console, command.lower()
        if word in ("?", "help"):
            console.teach(self.state.has_bets, BET_HELP if isinstance(turn, BetTurn) else HELP)
        elif word == "rules":
            console.teach(self.state.has_bets)
        elif word != "hint":
            await self.talk.run_command(command)
        elif turn:
            console.hint(situation_at(turn))
        else:
            console.complain("A hint needs your turn.")

    async def _choose(self, turn: Turn | BetTurn) -> NoReturn:
        while (answer := await self.ask(lambda: self._question(turn), turn)) is not None:
            try:
                if isinstance(turn, BetTurn):
                    action = read_action_word(answer, limit_spots()[turn.betting])
                    await self.connection.bet(turn, action)
                else:
                    await self.connection.exchange(turn, read_discard(answer, turn.cards))
            except ValueError as error:
                self.console.complain(f"{str(error)[0].upper()}{str(error)[1:]}.")
            else:
                await asyncio.Future()  # the dealer's answer ends the race
        await self.leave()

    def _question(self, turn: Turn | BetTurn) -> str:
        deadline = self.state.deadline
        clock = "" if deadline is None else f"; {max(0, deadline - monotonic()):.0f} s"
        if isinstance(turn, BetTurn):
            question = f"Pot {turn.pot}. {bet_choices(limit_spots()[turn.betting])}? ("
        else:
            example = self.console.style.card(turn.cards[4])
            question = f"Exchange which cards? (like 1 3 or {example}; Enter keeps all; "
        return f"{question}? for help{clock}) > "

    async def leave(self) -> NoReturn:
        self.leaving = True
        if self.input_ran_out:
            self.console.say("The input ended before the match did.")
        await self.connection.leave()
        await asyncio.sleep(1)
        raise Quit
