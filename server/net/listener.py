"""Accepts connections for a handler, keeps their number within limits, and shuts down."""

import asyncio
import gc
import socket
import ssl
from collections import Counter
from collections.abc import Coroutine
from contextlib import suppress

from drawpoker.common.errors import cause
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import encode, error_line
from drawpoker.common.protocol.limits import MAX_LINE, VERSION
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.version import __version__
from drawpoker.server.clock import Clock
from drawpoker.server.log import log
from drawpoker.server.net import sockets
from drawpoker.server.net.gate import PasswordCheck
from drawpoker.server.net.peer import Handler, Peer, Shared
from drawpoker.server.settings import Settings

# Connections beyond the limits that may stay open a moment, to read why they are refused.
MAX_REFUSING = 32
_ACCEPTS_AT_ONCE = 128  # so that a burst of arrivals does not hold up the games
_CLOSING_SECONDS = 0.5
_LEAST_TO_SWEEP = 32  # closed TLS connections
_TLS_HANDSHAKE = b"\x16"
_SHUTTING_DOWN = ProtocolError("shutting_down", "the dealer is shutting down")
_TLS_REQUIRED = ProtocolError("tls_required", "this port speaks TLS; connect with TLS")


def is_loopback(address: str) -> bool:
    return address.startswith("127.") or address == "::1"


class Listener:
    def __init__(
        self, settings: Settings, clock: Clock, handler: Handler, tls: ssl.SSLContext | None = None
    ) -> None:
        self._settings = settings
        self._handler = handler
        self._shared = Shared(
            settings, clock, handler, PasswordCheck(settings, clock), self._opened, self._closed
        )
        self._tls = tls
        self._unswept = 0
        self._stopping = False
        self._hello = encode(
            "hello",
            protocol=VERSION,
            server=f"drawpoker {__version__}",
            max_line=MAX_LINE,
            grace=self._settings.grace_seconds,
            games=list(VARIANTS),
            features=["rematch", "say", *(["watch"] if settings.spectators else [])],
        )
        self._sockets: list[socket.socket] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._counted: set[Peer] = set()  # from accept on, so handshakes count too
        self._per_address: Counter[str] = Counter()
        self._refusing: dict[Peer, ProtocolError] = {}
        self._open: set[Peer] = set()
        self._all_closed = asyncio.Event()

    def listen(self, host: str | None, port: int) -> tuple[str, int]:
        self._sockets = sockets.listen(host, port)
        for sock in self._sockets:
            self._spawn(self._accept(sock))
        address = self._sockets[0].getsockname()
        return address[0], address[1]

    def paired_socket(self) -> socket.socket:
        """Return the far end of a new connection, for a process that we start."""
        ours, theirs = socket.socketpair()
        ours.setblocking(False)
        self._arrived(ours, "127.0.0.1")
        return theirs

    async def close(self, for_good: bool = True) -> None:
        """Stop accepting and hang up. Those who are not told that it is for good will come back."""
        deadline = asyncio.get_running_loop().time() + _CLOSING_SECONDS
        self._handler.abandon_all()
        for peer in list(self._open):
            if for_good:
                peer.refuse(_SHUTTING_DOWN)
            else:
                peer.hang_up()
        self._stopping = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for sock in self._sockets:
            sock.close()
        if self._open:
            self._all_closed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout_at(deadline):
                    await self._all_closed.wait()
        for peer in list(self._open):
            peer.abort()
        await asyncio.sleep(0)  # transports close their sockets on the next turn

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _opened(self, peer: Peer) -> None:
        self._open.add(peer)
        if self._stopping:
            peer.abort()
        peer.send(self._hello)
        if refusal := self._refusing.get(peer):
            peer.refuse(refusal)

    def _closed(self, peer: Peer) -> None:
        self._refusing.pop(peer, None)
        self._open.discard(peer)
        if peer in self._counted:
            self._counted.remove(peer)
            self._per_address[peer.address] -= 1
            if not self._per_address[peer.address]:
                del self._per_address[peer.address]
        if not self._open:
            self._all_closed.set()
        if self._tls and not self._stopping:
            self._sweep()

    def _sweep(self) -> None:
        """asyncio leaves a TLS connection's 256 KiB in a cycle, which only the collector frees.

        That stalls the tables for longer the more there are, so a full house is swept less often.
        """
        self._unswept += 1
        if self._unswept >= max(_LEAST_TO_SWEEP, len(self._open) // 4):
            self._unswept = 0
            gc.collect()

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
        peer, settings = Peer(self._shared, address), self._settings
        if len(self._counted) >= settings.max_connections:
            full = "the dealer has no room for another connection; try again later"
        elif self._per_address[address] >= settings.max_per_address and not is_loopback(address):
            full = f"your address has {settings.max_per_address} connections; close one first"
        else:
            self._counted.add(peer)
            self._per_address[address] += 1
            self._spawn(self._attach(sock, peer))
            return
        refusal = ProtocolError("server_full", full)
        if len(self._refusing) < MAX_REFUSING:
            self._refusing[peer] = refusal
            self._spawn(self._attach(sock, peer))
        else:
            with sock, suppress(OSError):
                sock.send(error_line(refusal).encode())

    async def _attach(self, sock: socket.socket, peer: Peer) -> None:
        sockets.tune(sock)
        tls, limit = self._tls, self._settings.handshake_seconds
        try:
            if tls and await sockets.first_byte(sock, limit) != _TLS_HANDSHAKE:
                tls = None  # so that a plain client can read what is wrong
                self._refusing[peer] = _TLS_REQUIRED
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: peer,
                sock,
                ssl=tls,
                ssl_handshake_timeout=limit if tls else None,
            )
        except OSError as error:
            step = "TLS handshake" if tls else "connection"
            log.info("no %s with %s: %s", step, peer.address, cause(error))
            sock.close()
            self._closed(peer)
        except asyncio.CancelledError:
            sock.close()
            raise
