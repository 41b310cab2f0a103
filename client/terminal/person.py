"""A person in a seat: the prompt, and the lines that both ways of playing show."""

import asyncio
from typing import NoReturn, TypeVar

from drawpoker.client import words
from drawpoker.client.errors import ConnectionFailed
from drawpoker.client.messages import Acted, BetTurn, Drawn, End, Message, Refusal, Result, Turn
from drawpoker.client.net.connection import Connection
from drawpoker.client.terminal.answer import HELP, read_discard
from drawpoker.client.terminal.bet_answer import BET_HELP, bet_choices, read_action_word
from drawpoker.client.terminal.coach import Coach
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.hints import hint_text
from drawpoker.client.terminal.tasks import race
from drawpoker.common.rules.betting import limit_spots, steps_of
from drawpoker.common.rules.chips import action_text
from drawpoker.common.rules.describe import explain
from drawpoker.common.strategy.situation import situation_at
from drawpoker.common.text import counted

T = TypeVar("T")


class Quit(Exception):
    """The person has left, and there is no ending to show."""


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


class Person:
    def __init__(
        self, console: Console, connection: Connection, coach: Coach, name: str = "You"
    ) -> None:
        self.console = console
        self.connection = connection
        self.name = name
        self.opponent = ""
        self.coach = coach
        self.game = coach.review.game
        self.leaving = False
        self.input_ran_out = False

    async def next(self) -> Message:
        """Return the next message about the game, after showing any about the connections."""
        while True:
            message = await self.connection.receive()
            if isinstance(message, Refusal):
                # The prompt lets only legal answers through, so this one came too late.
                self.console.say("Your answer came after the turn was over.")
            elif line := words.notice(message, self.opponent):
                self.console.say(line)
            else:
                return message

    async def until(self, kind: type[T]) -> T | End:
        while not isinstance(message := await self.next(), (kind, End)):
            pass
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
        self.console.say(f"\n{draw_text(self.name, drawn)} Final hand:")
        self.console.say(self.console.style.hand(drawn.cards, drawn.new))

    def show_result(self, result: Result) -> None:
        style, mine, theirs = self.console.style, result.mine.cards, result.theirs.cards
        winner = self.name if result.winner == result.seat else self.opponent
        verdict = words.wins(winner) if result.winner else "Tie"
        if result.won:
            verdict += f" {counted(abs(result.won), 'chip')}"
        if theirs:
            self.console.say(f"\n{style.showdown([self.name, self.opponent], [mine, theirs])}\n")
        why = f": {explain(mine, theirs)}" if theirs else ""
        self.console.say(f"{style.bold(verdict)}{why}.")
        score = words.score_line(result.score, self.name, self.opponent, self.game)
        self.console.say(f"Score: {score}.")

    def show_end(self, end: End) -> int:
        """Return the exit status that this match calls for."""
        style, fairness = self.console.style, words.fairness_line(end)
        self.console.say("\n" + style.bold(words.end_line(end, self.name, self.opponent)))
        self.console.say(style.bold(fairness) if end.mismatch else fairness)
        return words.exit_status(end)

    async def wants_another(self) -> bool:
        return await race(self._ask_another(), self._dealer_stops())

    async def _ask_another(self) -> bool:
        while True:
            answer = await self.console.ask("\nPlay another match? (y/N) > ")
            if answer is None or answer.lower() in ("", "n", "no", "q", "quit"):
                return False
            if answer.lower() in ("y", "yes"):
                return True
            self.console.say("Type y or n.")

    async def _dealer_stops(self) -> bool:
        try:
            while True:
                await self.connection.receive()
        except ConnectionFailed as failure:
            if failure.code == "idle":
                await asyncio.Future()  # `join` will connect again
            self.console.close_prompt()
            self.console.say(f"No more matches: {failure}.")
            return False

    async def _choose(self, turn: Turn | BetTurn) -> NoReturn:
        console, loop = self.console, asyncio.get_running_loop()
        deadline = None if turn.seconds is None else loop.time() + turn.seconds
        while True:
            clock = "" if deadline is None else f"; {max(0, deadline - loop.time()):.0f} s"
            answer = await console.ask(f"{self._question(turn)}? for help{clock}) > ")
            if answer is None or answer.lower() in ("q", "quit", "exit"):
                await self._leave(answer is None and not console.interactive)
            elif answer.lower() in ("?", "help"):
                console.say(BET_HELP if isinstance(turn, BetTurn) else HELP)
            elif answer.lower() == "hint":
                console.say(hint_text(situation_at(turn), console.style))
            else:
                try:
                    if isinstance(turn, BetTurn):
                        action = read_action_word(answer, limit_spots()[turn.betting])
                        await self.connection.bet(turn, action)
                    else:
                        await self.connection.exchange(turn, read_discard(answer, turn.cards))
                except ValueError as error:
                    console.say(f"{str(error)[0].upper()}{str(error)[1:]}.")
                else:
                    await asyncio.Future()  # the dealer's answer ends the race

    def _question(self, turn: Turn | BetTurn) -> str:
        if isinstance(turn, BetTurn):
            return f"Pot {turn.pot}. {bet_choices(limit_spots()[turn.betting])}? ("
        example = self.console.style.card(turn.cards[4])
        return f"Exchange which cards? (like 1 3 or {example}; Enter keeps all; "

    async def _leave(self, input_ran_out: bool) -> NoReturn:
        self.leaving, self.input_ran_out = True, input_ran_out
        if input_ran_out:
            self.console.say("The input ended before the match did.")
        await self.connection.leave()
        await asyncio.sleep(1)
        raise Quit
