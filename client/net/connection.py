"""A connection to a dealer that yields typed messages and outlives its sockets."""

import asyncio
import os
import ssl
from collections import deque
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Self

from drawpoker.client.errors import ConnectionFailed
from drawpoker.client.messages import (
    BetTurn,
    Card,
    End,
    Message,
    Reconnected,
    Reconnecting,
    Refusal,
    Turn,
)
from drawpoker.client.net.dialling import NoGreeting, Silence, dial, failure_of
from drawpoker.client.net.endpoint import find_endpoint
from drawpoker.client.net.line_socket import MAX_DEALER_LINE, LineSocket, SocketOwner
from drawpoker.client.net.seat import Seat
from drawpoker.common.protocol.errors import LATE_CODES, ProtocolError
from drawpoker.common.protocol.fields import MALFORMED
from drawpoker.common.protocol.framing import Fields, decode
from drawpoker.common.rules.betting import ACTIONS, variant_of
from drawpoker.common.text import quoted

_MAX_UNREAD = 1000
_SECONDS_TO_WAKE = 0.5


class Connection:
    """Use it with `async with`; `join`; then `async for` yields a match's messages up to its End.

    `address` defaults to POKER_ADDRESS, then localhost; `password` to POKER_PASSWORD.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        password: str | None = None,
        tls: bool = False,
        tls_ca: str | None = None,
    ) -> None:
        self._endpoint = find_endpoint(address, tls, tls_ca)
        self._password = os.environ.get("POKER_PASSWORD") if password is None else password
        self._socket: LineSocket | None = None
        self._seat: Seat | None = None
        self._inbox: deque[Message] = deque()
        self._failure: ConnectionFailed | None = None
        self._changed = asyncio.Event()
        self._grace = 30.0
        self._games: Sequence[object] = ()
        self._returning: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        await self._open()
        return self

    async def __aexit__(self, *_: object) -> None:
        """Leave any match under way, so that the opponent need not wait out the grace."""
        playing = self._seat
        await self.leave()
        socket, self._socket = self._socket, None
        self._fail(ConnectionFailed("the connection is closed"))
        if socket:
            if not playing:
                socket.abort()
            await socket.close()

    async def join(
        self, name: str, *, table: str | None = None, hands: int | None = None, game: str = "draw"
    ) -> None:
        variant_of(game)
        if self._seat:
            raise RuntimeError("this connection has joined already; wait for End, or leave")
        if self._socket is None:
            await self._open()  # dealers close idle connections between matches
        if game not in self._games:
            raise ConnectionFailed(
                f"the dealer at {self._endpoint} does not offer {game}; it needs a later drawpoker"
            )
        request = {
            "game": game,
            "name": name,
            "table": table,
            "hands": hands,
            "password": self._password or None,
        }
        self._seat = Seat(request, self.send_line)
        self._seat.greet()

    async def exchange(self, turn: Turn, discard: Iterable[int | str]) -> None:
        """Answer a turn with cards, numbers or codes. ValueError: one of them is no card."""
        cards: list[int] = [card if type(card) is Card else Card(card) for card in discard]
        if self._seat:
            self._seat.exchange(turn.hand, cards)

    async def bet(self, turn: BetTurn, action: str) -> None:
        """Answer a turn with "fold", "call" or "raise". ValueError: it is none of those."""
        if not isinstance(action, str) or action not in ACTIONS.values():
            raise ValueError('an action is "fold", "call" (also to check) or "raise" (also to bet)')
        if self._seat:
            self._seat.bet(turn, action)

    async def leave(self) -> None:
        """Stop waiting, or forfeit the match; an End follows only a forfeit."""
        if self._seat:
            self._seat.leave()
            if not self._seat.started:
                # A `start` may be on its way, and must not be taken for the next match's.
                self._fail(ConnectionFailed("you have left the table"))

    async def receive(self) -> Message:
        """Return the next message, or raise ConnectionFailed. It is safe to cancel."""
        while not self._inbox:
            if self._failure:
                raise self._failure
            if self._socket:
                self._socket.listen(True)
            self._changed.clear()
            await self._changed.wait()
        return self._inbox.popleft()

    async def __aiter__(self) -> AsyncIterator[Message]:
        while True:
            message = self._inbox.popleft() if self._inbox else await self.receive()
            yield message
            if type(message) is End:
                return

    def send_line(self, line: str) -> None:
        """For the kit alone: send a line as it is, unless the socket is down."""
        if self._socket:
            self._socket.send(line)

    def _deliver(self, message: Message) -> None:
        self._inbox.append(message)
        self._changed.set()
        if len(self._inbox) > _MAX_UNREAD and self._socket:
            self._socket.listen(False)

    def _fail(self, failure: ConnectionFailed) -> None:
        self._failure = self._failure or failure
        self._seat = None
        self._stop_returning()
        self._drop_socket()

    def _drop_socket(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            socket.abort()
        self._changed.set()

    def _take(self, socket: LineSocket, hello: Fields) -> None:
        self._socket = socket
        self._grace = self._grace if hello["grace"] is None else hello["grace"]
        self._games = hello["games"] if type(hello.get("games")) is list else ["draw"]
        socket.hand_to(SocketOwner(self._on_line, self._on_silence, self._on_lost))

    async def _open(self) -> None:
        self._failure = None
        for pause in (0.1, 0.3, None):
            try:
                self._take(*await dial(self._endpoint))
                break
            except NoGreeting:
                if pause is None:
                    raise
                await asyncio.sleep(pause)
            except OSError as error:
                raise ConnectionFailed(self._endpoint.explain(error)) from None
        if self._failure:
            raise self._failure

    def _start_returning(self, seat: Seat, reason: str) -> None:
        if self._returning is None:
            self._deliver(Reconnecting(reason, self._grace))
            self._returning = asyncio.create_task(self._return(seat, reason))

    def _stop_returning(self) -> None:
        if self._returning:
            self._returning.cancel()
            self._returning = None

    async def _return(self, seat: Seat, reason: str) -> None:
        """Dial until the dealer answers for the seat, which cancels this.

        A paused or sleeping dealer holds the seat however long that lasts, so only the time
        in which its machine turns us away counts against the grace.
        """
        pause, turned_away = 0.05, 0.0
        while turned_away <= self._grace + 1:
            try:
                await self._try_returning(seat)
                turned_away += pause
            except Silence:
                pass
            except (ConnectionFailed, ConnectionError, ssl.SSLError):
                turned_away += 0 if self._socket else pause
            except OSError:
                pass
            await asyncio.sleep(pause)
            pause = min(2 * pause, 2)
        self._returning = None
        self._fail(
            ConnectionFailed(f"{reason}, and {self._endpoint} could not be reached again in time")
        )

    async def _try_returning(self, seat: Seat) -> None:
        socket, hello = await dial(self._endpoint)
        silent = self._socket  # it stays open meanwhile: with no grace, closing it would forfeit
        try:
            if silent:
                await asyncio.sleep(_SECONDS_TO_WAKE)  # a dealer that wakes answers there too
            self._take(socket, hello)
            seat.greet()
            await socket.closed.wait()
        finally:
            for unused in {socket, silent} - {self._socket}:
                if unused:
                    unused.abort()

    def _on_silence(self, source: LineSocket) -> None:
        if source is self._socket and self._seat:
            self._start_returning(self._seat, "the dealer has gone silent")

    def _on_lost(self, source: LineSocket) -> None:
        if source is self._socket:
            self._drop_socket()
            if self._seat:
                self._start_returning(self._seat, "the connection was lost")
            else:
                self._fail(ConnectionFailed("the connection was lost"))

    def _on_line(self, source: LineSocket, line: bytes) -> None:
        if source is not self._socket:
            return
        try:
            fields = decode(line, MAX_DEALER_LINE)
            if fields is None:
                return
            if fields["type"] == "error":
                self._on_error(failure_of(fields), bool(fields.get("fatal")))
            elif self._seat:
                self._on_play(self._seat, fields)
        except (ProtocolError, *MALFORMED):
            sent = quoted(line.decode(errors="replace"))
            self._fail(ConnectionFailed(f"{self._endpoint} broke the protocol: it sent {sent}"))

    def _on_error(self, failure: ConnectionFailed, fatal: bool) -> None:
        code = failure.code or ""
        if code == "server_full" and self._returning:
            self._drop_socket()
        elif code == "bad_token":
            self._fail(
                ConnectionFailed("the dealer no longer holds your seat, so the match is lost", code)
            )
        elif self._seat and self._seat.started and not fatal:
            self._deliver(Refusal(code, str(failure)))
        elif code not in LATE_CODES:  # those are left over from the last match
            self._fail(failure)

    def _on_play(self, seat: Seat, fields: Fields) -> None:
        if self._returning:
            self._stop_returning()
            self._deliver(Reconnected())
        if message := seat.receive(fields):
            if type(message) is End:
                self._seat = None
            self._deliver(message)
