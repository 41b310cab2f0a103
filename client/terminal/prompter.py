"""Someone at the keyboard: the prompt for a move, and the words that any prompt takes."""

from collections.abc import Callable
from time import monotonic

from drawpoker.client.messages import BetTurn, Turn
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.help import HOW_TO_EXCHANGE, keys_text
from drawpoker.client.terminal.prompt import (
    LEAVING,
    bet_choices,
    is_command,
    read_action_word,
    read_discard,
)
from drawpoker.client.terminal.state import TableState
from drawpoker.common.rules.betting import limit_spots
from drawpoker.common.rules.game import Move
from drawpoker.common.rules.words import YOU
from drawpoker.common.text import sentence


class Quit(Exception):
    """The person has left, and there is no ending to show."""


class Prompter:
    """A subclass knows where the questions come from, and adds the words that need that."""

    def __init__(self, console: Console, game: str, name: str = YOU) -> None:
        self.console = console
        self.name = name
        self.game = game
        self.state = TableState(game, name)
        self.input_ran_out = False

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
            await self.run_command(answer, turn)

    async def ask_move(self, turn: Turn | BetTurn) -> Move | None:
        """Return a legal move, or None if the person wants to go."""
        while (answer := await self.ask(lambda: self._question(turn), turn)) is not None:
            try:
                if isinstance(turn, BetTurn):
                    return read_action_word(answer, limit_spots()[turn.betting])
                return tuple(read_discard(answer, turn.cards))
            except ValueError as error:
                self.console.complain(sentence(error))
        return None

    async def run_command(self, command: str, turn: Turn | BetTurn | None) -> None:
        word = command.lower()
        if word in ("?", "help"):
            self.console.teach(self.state.has_bets, keys_text(turn, self.words(turn)))
        elif word == "rules":
            self.console.teach(self.state.has_bets)
        else:
            self.console.complain("That does nothing here. Type ? to see what does.")

    def words(self, turn: Turn | BetTurn | None) -> list[tuple[str, str]]:
        """Return what can be typed now besides a move, each with its meaning."""
        return [("rules", "how to play"), ("q", "stop")]

    def _question(self, turn: Turn | BetTurn) -> str:
        deadline = self.state.deadline
        clock = "" if deadline is None else f"; {max(0, deadline - monotonic()):.0f} s left"
        if isinstance(turn, BetTurn):
            question = f"Pot {turn.pot}. {bet_choices(limit_spots()[turn.betting])}? "
        else:
            question = f"Exchange which cards? {HOW_TO_EXCHANGE} Enter alone keeps all five.\n"
        return f"{question}(? for help{clock}) > "
