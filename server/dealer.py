"""Accepts connections for a lobby, keeps their number within limits, and shuts down."""

import asyncio
import socket
import ssl
from collections import Counter
from collections.abc import Coroutine
from contextlib import suppress

from drawpoker.common import protocol
from drawpoker.common.command import cause
from drawpoker.common.protocol import ProtocolError, encode
from drawpoker.common.version import __version__
from drawpoker.server import lines, sockets
from drawpoker.server.connection import Connection
from drawpoker.server.doorman import Doorman
from drawpoker.server.lobby import Lobby
from drawpoker.server.log import log

# Connections beyond the limits that may stay open a moment, to read why they are refused.
MAX_REFUSING = 32
_ACCEPTS_AT_ONCE = 128  # so that a burst of arrivals does not hold up the games
_CLOSING_SECONDS = 0.5
_TLS_HANDSHAKE = b"\x16"
_SHUTTING_DOWN = ProtocolError("shutting_down", "the dealer is shutting down")
_TLS_REQUIRED = ProtocolError("tls_required", "this port speaks TLS; connect with TLS")


def is_loopback(address: str) -> bool:
    return address.startswith("127.") or address == "::1"


class Dealer:
    def __init__(self, lobby: Lobby, tls: ssl.SSLContext | None = None) -> None:
        self.lobby = lobby
        self.settings = lobby.settings
        self.doorman = Doorman(self.settings, lobby.clock)
        # One buffer serves all, since each read is used up before the next. Its size is
        # also the most that one peer gets out of one turn of the loop.
        self.buffer = memoryview(bytearray(protocol.MAX_LINE))
        self._tls = tls
        self._hello = encode(
            "hello",
            protocol=protocol.VERSION,
            server=f"drawpoker {__version__}",
            max_line=protocol.MAX_LINE,
            grace=self.settings.grace_seconds,
        )
        self._listeners: list[socket.socket] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._counted: set[Connection] = set()  # from accept on, so handshakes count too
        self._per_address: Counter[str] = Counter()
        self._refusing: dict[Connection, ProtocolError] = {}
        self._open: set[Connection] = set()
        self._all_closed = asyncio.Event()

    def listen(self, host: str | None, port: int) -> tuple[str, int]:
        self._listeners = sockets.listen(host, port)
        for listener in self._listeners:
            self.spawn(self._accept(listener))
        address = self._listeners[0].getsockname()
        return address[0], address[1]

    async def close(self) -> None:
        """Stop accepting, tell everyone, give them a moment to read it, and hang up."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for listener in self._listeners:
            listener.close()
        deadline = asyncio.get_running_loop().time() + _CLOSING_SECONDS
        for connection in self._open:
            connection.hold_output()  # `end` and the error leave together
        self.lobby.abandon_all()
        for connection in list(self._open):
            connection.refuse(_SHUTTING_DOWN)
        if self._open:
            self._all_closed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout_at(deadline):
                    await self._all_closed.wait()
        for connection in list(self._open):
            connection.abort()
        await asyncio.sleep(0)  # transports close their sockets on the next turn

    def spawn(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def connected(self, connection: Connection) -> None:
        self._open.add(connection)
        connection.send(self._hello)
        if refusal := self._refusing.get(connection):
            connection.refuse(refusal)

    def disconnected(self, connection: Connection) -> None:
        self.lobby.lost(connection)
        self._refusing.pop(connection, None)
        self._open.discard(connection)
        if connection in self._counted:
            self._counted.remove(connection)
            self._per_address[connection.address] -= 1
            if not self._per_address[connection.address]:
                del self._per_address[connection.address]
        if not self._open:
            self._all_closed.set()

    async def _accept(self, listener: socket.socket) -> None:
        # asyncio's own server offers no look at a peer before the TLS handshake, and
        # logs a traceback for each failed accept.
        failing = False
        while True:
            await sockets.readable(listener)
            try:
                for _ in range(_ACCEPTS_AT_ONCE):
                    sock, address = listener.accept()
                    sock.setblocking(False)
                    self._arrived(sock, address[0])
                    failing = False
            except (BlockingIOError, ConnectionError):
                continue
            except OSError as error:
                # Most likely out of file descriptors. Arrivals wait in the backlog.
                if not failing:
                    log.warning("cannot accept connections for now: %s", cause(error))
                failing = True
                await asyncio.sleep(0.1)

    def _arrived(self, sock: socket.socket, address: str) -> None:
        connection, settings = Connection(self, address), self.settings
        if len(self._counted) >= settings.max_connections:
            full = "the dealer has no room for another connection; try again later"
        elif self._per_address[address] >= settings.max_per_address and not is_loopback(address):
            full = f"your address has {settings.max_per_address} connections; close one first"
        else:
            self._counted.add(connection)
            self._per_address[address] += 1
            self.spawn(self._attach(sock, connection))
            return
        refusal = ProtocolError("server_full", full)
        if len(self._refusing) < MAX_REFUSING:
            self._refusing[connection] = refusal
            self.spawn(self._attach(sock, connection))
        else:
            with sock, suppress(OSError):
                sock.send(lines.error(refusal).encode())

    async def _attach(self, sock: socket.socket, connection: Connection) -> None:
        sockets.tune(sock)
        tls, limit = self._tls, self.settings.handshake_seconds
        try:
            if tls and await sockets.first_byte(sock, limit) != _TLS_HANDSHAKE:
                tls = None  # so that a plain client can read what is wrong
                self._refusing[connection] = _TLS_REQUIRED
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: connection,
                sock,
                ssl=tls,
                ssl_handshake_timeout=limit if tls else None,
            )
        except OSError as error:
            step = "TLS handshake" if tls else "connection"
            log.info("no %s with %s: %s", step, connection.address, cause(error))
            sock.close()
            self.disconnected(connection)
        except asyncio.CancelledError:
            sock.close()
            raise
