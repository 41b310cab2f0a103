"""Talk between two players."""

from collections import deque

from drawpoker.client.messages import Message, Refusal, Said
from drawpoker.client.net.connection import Connection
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.state import TableState
from drawpoker.common.protocol.errors import TALK_CODES
from drawpoker.common.text import safe

HINT_NOTICE = "I took a hint."


class Chat:
    def __init__(self, console: Console, connection: Connection, state: TableState) -> None:
        self._console = console
        self._connection = connection
        self._state = state
        self._is_muted = False
        self._lines: deque[str] = deque(maxlen=100)
        self._unconfirmed: deque[str] = deque()  # sent, and the dealer has not answered yet

    async def run_command(self, command: str) -> None:
        """Carry out `say TEXT`, `talk`, `mute` or `unmute`."""
        console, (word, *text) = self._console, command.split(maxsplit=1)
        if word.lower() == "talk":
            console.repeat_talk(self._lines or ["Nothing has been said."])
        elif word.lower() != "say":
            self._is_muted = word.lower() == "mute"
            console.say(
                "Talk is muted; unmute brings it back." if self._is_muted else "Talk is on."
            )
        elif not console.has_talk or not self._state.start:
            console.complain("Nobody is there to read it.")
        elif not text:
            console.complain("Type say and your words, like: say nice hand")
        else:
            await self.send(text[0])

    def hear(self, message: Message) -> bool:
        """Show a message if it is about talk, and say whether it was."""
        state = self._state
        if isinstance(message, Refusal) and message.code in TALK_CODES:
            self._fail(safe(message.message), self._confirm())
        elif not isinstance(message, Said):
            return False
        elif message.text == HINT_NOTICE:  # as news, since the person did not say it
            news = "took a hint"
            if message.seat == state.seat:
                self._confirm()
                news = "is told that you took a hint"
            self._console.say(f"{state.opponent} {news}.")
        elif message.seat == state.seat:
            self._confirm()
            self._show("You say:", message.text)
        elif not self._is_muted:
            self._show(f"{state.opponent} says:", message.text)
        return True

    def connection_lost(self) -> None:
        while self._unconfirmed:
            self._fail("the connection was lost", self._confirm(), "Perhaps not sent")

    async def send(self, text: str) -> None:
        if not self._connection.is_up:
            self._fail("the connection is down", text)
        elif self._state.away_until is not None:
            self._fail(f"{self._state.opponent} is away", text)
        else:
            try:
                await self._connection.say(text)
                self._unconfirmed.append(text)
            except ValueError as error:
                self._fail(str(error), text)

    def _confirm(self) -> str:
        return self._unconfirmed.popleft() if self._unconfirmed else ""

    def _fail(self, why: str, text: str, head: str = "Not sent") -> None:
        """As news, which shows at once and from its start, while talk may wait and scroll."""
        self._lines.append(f'{self._console.style.bold(head)} ({why}): "{safe(text)}"')
        self._console.say(self._lines[-1])

    def _show(self, head: str, text: str) -> None:
        self._lines.append(f'{self._console.style.bold(head)} "{safe(text)}"')
        self._console.say_talk(self._lines[-1])
