"""A connection to a dealer that yields typed messages and outlives its sockets."""

import asyncio
import os
from collections import deque
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from typing import Self

from drawpoker.client.errors import ConnectionFailed
from drawpoker.client.messages import Card, End, Message, Reconnected, Reconnecting, Refusal, Turn
from drawpoker.client.net.endpoint import find_endpoint
from drawpoker.client.net.line_socket import MAX_DEALER_LINE, LineSocket
from drawpoker.client.net.seat import Seat
from drawpoker.common.protocol.errors import LATE_CODES, ProtocolError
from drawpoker.common.protocol.fields import MALFORMED, read_seconds, read_text
from drawpoker.common.protocol.framing import Fields, decode, encode
from drawpoker.common.text import quoted

DIAL_SECONDS = 8.0
_MAX_UNREAD = 1000
_ADVICE = {
    "bad_password": "give it with --password or POKER_PASSWORD",
    "tls_required": "add --tls or --tls-ca FILE",
}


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
        self._returning: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        await self._open()
        return self

    async def __aexit__(self, *_: object) -> None:
        """Leave any match under way, so that the opponent need not wait out the grace."""
        await self.leave()
        socket = self._socket
        self._fail("the connection is closed")
        if socket:
            await socket.closed.wait()

    async def join(self, name: str, *, table: str | None = None, hands: int | None = None) -> None:
        if self._seat:
            raise RuntimeError("this connection has joined already; wait for End, or leave")
        if self._socket is None:
            await self._open()  # dealers close idle connections between matches
        request = {"name": name, "table": table, "hands": hands, "password": self._password or None}
        self._seat = Seat(request, self.send_line)
        self._seat.greet()

    async def exchange(self, turn: Turn, discard: Iterable[int | str]) -> None:
        """Answer a turn with cards, numbers or codes. ValueError: one of them is no card."""
        cards: list[int] = [card if type(card) is Card else Card(card) for card in discard]
        if self._seat:
            self._seat.exchange(turn.hand, cards)

    async def leave(self) -> None:
        """Stop waiting, or forfeit the match; an End follows only a forfeit."""
        if self._seat:
            self._seat.leave()
            if not self._seat.started:
                # A `start` may be on its way, and must not be taken for the next match's.
                self._fail("you have left the table")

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
        if self._socket and self._socket.greeted:
            self._socket.send(line)

    def _deliver(self, message: Message) -> None:
        self._inbox.append(message)
        self._changed.set()
        if len(self._inbox) > _MAX_UNREAD and self._socket:
            self._socket.listen(False)

    def _fail(self, message: str, code: str | None = None) -> None:
        self._failure = self._failure or ConnectionFailed(message, code)
        self._seat = None
        if self._returning:
            self._returning.cancel()
            self._returning = None
        self._drop_socket()

    def _drop_socket(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            socket.abort()
        self._changed.set()

    async def _open(self) -> None:
        self._failure = None
        try:
            for pause in (0, 0.1, 0.3):
                await asyncio.sleep(pause)
                if await self._dial():
                    return
                if self._failure:
                    raise self._failure
        except OSError as error:
            raise ConnectionFailed(self._endpoint.explain(error)) from None
        raise ConnectionFailed(f"{self._endpoint} gave no greeting; it may not be a poker server")

    async def _dial(self) -> bool:
        """Open a socket and wait for `hello`. False: it closed first."""
        loop, place = asyncio.get_running_loop(), self._endpoint
        socket = LineSocket(self._on_line, self._on_lost)
        self._socket, connected = socket, False
        # Silence may be a TLS port or a web server. Either answers if we speak first.
        nudge = loop.call_later(DIAL_SECONDS / 8, socket.send, encode("ping"))
        try:
            async with asyncio.timeout(DIAL_SECONDS):
                await loop.create_connection(lambda: socket, place.host, place.port, ssl=place.tls)
                connected = True
                while self._socket is socket and not socket.greeted:
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            if not connected or self._seat:
                raise
            self._fail(f"{place} stays silent; it does not seem to be a poker server")
        finally:
            nudge.cancel()
            if self._socket is socket and not socket.greeted:
                self._drop_socket()
        return self._socket is socket

    def _on_lost(self, socket: LineSocket, reason: str) -> None:
        if socket is not self._socket:
            return
        self._drop_socket()
        if self._seat is None:
            if socket.greeted:
                self._fail(reason)
        elif self._returning is None:
            self._deliver(Reconnecting(reason, self._grace))
            self._returning = asyncio.create_task(self._return(self._seat, reason))

    async def _return(self, seat: Seat, reason: str) -> None:
        """Dial until the dealer answers for the seat, which cancels this, or the grace is over."""
        pause = 0.05
        with suppress(TimeoutError):
            async with asyncio.timeout(self._grace + 1):
                while True:
                    with suppress(OSError):
                        if await self._dial() and self._socket:
                            seat.greet()
                            await self._socket.closed.wait()
                    await asyncio.sleep(pause)
                    pause = min(2 * pause, 2)
        self._returning = None
        self._fail(f"{reason}, and {self._endpoint} could not be reached again in time")

    def _on_line(self, socket: LineSocket, line: bytes) -> None:
        if socket is not self._socket:
            return
        try:
            fields = decode(line, MAX_DEALER_LINE)
            if fields is None:
                return
            if fields["type"] == "error":
                self._on_error(fields)
            elif not socket.greeted:
                self._on_hello(socket, fields)
            elif self._seat:
                self._on_play(self._seat, fields)
        except (ProtocolError, *MALFORMED):
            what = "broke the protocol" if socket.greeted else "is not a poker server"
            self._fail(f"{self._endpoint} {what}: it sent {quoted(line.decode(errors='replace'))}")

    def _on_hello(self, socket: LineSocket, fields: Fields) -> None:
        if fields["type"] != "hello" or "protocol" not in fields:
            raise ValueError
        grace = read_seconds(fields.get("grace"))
        self._grace = self._grace if grace is None else grace
        socket.greeted = True
        self._changed.set()

    def _on_error(self, fields: Fields) -> None:
        code, message = read_text(fields["code"]), read_text(fields["message"])
        if code == "server_full" and self._returning:
            self._drop_socket()
        elif code == "bad_token":
            self._fail("the dealer no longer holds your seat, so the match is lost", code)
        elif self._seat and self._seat.started and not fields.get("fatal"):
            self._deliver(Refusal(code, message))
        elif code not in LATE_CODES:  # those are left over from the last match
            self._fail(f"{message} ({_ADVICE[code]})" if code in _ADVICE else message, code)

    def _on_play(self, seat: Seat, fields: Fields) -> None:
        if self._returning and fields["type"] not in ("pong", "hello"):
            self._returning.cancel()
            self._returning = None
            self._deliver(Reconnected())
        if message := seat.receive(fields):
            if type(message) is End:
                self._seat = None
            self._deliver(message)
