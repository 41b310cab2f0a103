"""Talk between two players."""

from drawpoker.client.messages import Message, Refusal, Said
from drawpoker.client.net.connection import Connection
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.state import TableState
from drawpoker.common.protocol.errors import TALK_CODES
from drawpoker.common.text import safe


class Chat:
    def __init__(self, console: Console, connection: Connection, state: TableState) -> None:
        self._console = console
        self._connection = connection
        self._state = state
        self._is_muted = False

    async def run_command(self, command: str) -> None:
        """Carry out `say TEXT`, `mute` or `unmute`."""
        console, (word, *text) = self._console, command.split(maxsplit=1)
        if word.lower() != "say":
            self._is_muted = word.lower() == "mute"
            console.say(
                "Talk is muted; unmute brings it back." if self._is_muted else "Talk is on."
            )
        elif "say" not in self._connection.features:
            console.complain("This dealer does not pass on talk.")
        elif not console.has_talk or not self._state.start:
            console.complain("Nobody is there to read it.")
        elif not text:
            console.complain("Type say and your words, like: say nice hand")
        else:
            try:
                await self._connection.say(text[0])
            except ValueError as error:
                console.complain(f"Not sent: {error}.")

    def hear(self, message: Message) -> bool:
        """Show a message if it is about talk, and say whether it was."""
        state, bold = self._state, self._console.style.bold
        if isinstance(message, Refusal) and message.code in TALK_CODES:
            self._console.say(f"Not sent: {safe(message.message)}.")
        elif not isinstance(message, Said):
            return False
        elif state.start and message.seat == state.start.seat:
            self._console.say(f'{bold("You say:")} "{safe(message.text)}"')
        elif not self._is_muted:
            self._console.say(f'{bold(f"{state.opponent} says:")} "{safe(message.text)}"')
        return True
