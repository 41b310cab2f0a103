"""A person in a seat: the prompt, and the lines that both ways of playing show."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import NoReturn, TypeVar

from drawpoker.client import sentences
from drawpoker.client.errors import ConnectionFailed
from drawpoker.client.messages import (
    Acted,
    BetTurn,
    Drawn,
    End,
    Message,
    Refusal,
    Rematch,
    Result,
    Turn,
    Waiting,
)
from drawpoker.client.net.connection import Connection
from drawpoker.client.terminal.coach import Coach
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.prompt import (
    BET_HELP,
    HELP,
    LEAVING,
    bet_choices,
    is_command,
    read_action_word,
    read_discard,
)
from drawpoker.client.terminal.state import TableState, rare_kind
from drawpoker.client.terminal.talk import Chat
from drawpoker.client.terminal.tasks import race
from drawpoker.common.rules.betting import limit_spots, steps_of
from drawpoker.common.rules.words import action_text, explain
from drawpoker.common.strategy.situation import situation_at
from drawpoker.common.text import counted

T = TypeVar("T")
_RESULT_SECONDS = 5


class Quit(Exception):
    """The person has left, and there is no ending to show."""


class Declined(Exception):
    """The opponent has gone, so there is no rematch."""


def draw_text(name: str, drawn: Drawn) -> str:
    if drawn.timed_out:
        return f"{name} ran out of time and kept all five."
    return (
        f"{name} took {counted(drawn.count, 'card')}." if drawn.count else f"{name} kept all five."
    )


def bet_text(name: str, acted: Acted) -> str:
    spot, action = steps_of(acted.betting)[-1]
    late = ", out of time" if acted.timed_out else ""
    return f"{action_text(name, spot, action)}{late}."


class HumanPlayer:
    def __init__(
        self, console: Console, connection: Connection, coach: Coach, name: str = "You"
    ) -> None:
        self.console = console
        self.connection = connection
        self.name = name
        self.coach = coach
        self.game = coach.review.game
        self.state = TableState(self.game, name)
        self.talk = Chat(console, connection, self.state)
        self.leaving = False
        self.input_ran_out = False
        self.opponent_has_gone = False
        self.awaits_rematch = False
        self._ahead: deque[tuple[Message, float]] = deque()  # read, and not yet shown

    async def next(self) -> Message:
        """Return the next message about the game, after showing any about the connections."""
        if not self._ahead:
            await self._read()
        message, arrived = self._ahead.popleft()
        self.state.see(message, arrived)
        return message

    async def _read(self) -> Message:
        while True:
            try:
                message = await self.connection.receive()
            except ConnectionFailed:
                if self.leaving:
                    raise Quit from None
                raise
            if self.talk.hear(message):
                continue
            if isinstance(message, Refusal):
                # The prompt lets only legal answers through, so this one came too late.
                self.console.say("Your answer came after the turn was over.")
            elif line := sentences.notice(message, self.state.opponent):
                self.state.see(message, monotonic())
                if not isinstance(message, Waiting):
                    self.console.say(line)
                elif not self.awaits_rematch:
                    self.console.wait_with(line)
            else:
                self._ahead.append((message, monotonic()))
                return message

    async def until(self, kind: type[T]) -> T | End:
        while not isinstance(message := await self.next(), (kind, End)):
            if isinstance(message, Rematch) and message.status == "declined":
                raise Declined
        return message

    async def take_turn(self, turn: Turn | BetTurn) -> Message:
        """Ask for the move until the dealer closes the turn; return the message that did."""
        outcome = await race(self.next(), self._choose(turn))
        if isinstance(outcome, Drawn | Acted):
            self.coach.moved(turn, outcome)
        if isinstance(outcome, Drawn):
            self.show_own_draw(outcome)
        elif isinstance(outcome, Acted):
            self.console.say(bet_text(self.name, outcome))
        return outcome

    def show_own_draw(self, drawn: Drawn) -> None:
        self.console.say(
            f"\n{draw_text(self.name, drawn)}" + " Final hand:" * (not self.console.is_live)
        )
        self.console.say_in_log(self.console.style.hand(drawn.cards, drawn.new))

    def show_result(self, result: Result) -> None:
        console, mine, theirs = self.console, result.mine.cards, result.theirs.cards
        names = self.name, self.state.opponent
        if theirs:
            console.say_in_log(f"\n{console.style.showdown(names, [mine, theirs])}\n")
        why = f": {explain(mine, theirs)}" if theirs else ""
        console.say(f"{console.style.bold(sentences.outcome_text(result, *names))}{why}.")
        console.say_in_log(f"Score: {sentences.score_line(result.score, *names, self.game)}.")

    async def pause_on_result(self, result: Result) -> None:
        """Leave a result on the screen until Enter, or for a few seconds if a clock is running."""
        start = self.state.start
        if self.console.is_live and start and result.hand < start.hands:
            await race(self._read_ahead(), self._until_enter())

    async def _until_enter(self) -> None:
        if await self.ask("Enter deals the next hand.") is None:
            await self.leave()

    async def _read_ahead(self) -> None:
        until = monotonic() + _RESULT_SECONDS * (2 if rare_kind(self.state) else 1)
        with suppress(TimeoutError):
            async with asyncio.timeout(None) as timeout:
                while not isinstance(message := await self._read(), Result | End):
                    if isinstance(message, Turn | BetTurn) and message.seconds is not None:
                        left = min(until - monotonic(), message.seconds / 4)
                        timeout.reschedule(asyncio.get_running_loop().time() + left)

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
        while (
            line := await self.console.next_command()
        ) is not None and line.lower() not in LEAVING:
            await self._run_command(line, None)
        await self.leave()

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
