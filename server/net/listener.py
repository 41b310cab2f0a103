"""Accepts connections for a handler, keeps their number within limits, and shuts down."""

import asyncio
import socket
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
from drawpoker.server.net.certificates import Certificate
from drawpoker.server.net.chores import Chores
from drawpoker.server.net.gate import PasswordCheck
from drawpoker.server.net.peer import Peer, Shared
from drawpoker.server.net.room import Room
from drawpoker.server.net.tls_link import Handshakes
from drawpoker.server.player import Handler
from drawpoker.server.settings import Settings

# Connections beyond the limits that may stay open a moment, to read why they are refused.
MAX_REFUSING = 32
_ACCEPTS_AT_ONCE = 128  # so that a burst of arrivals does not hold up the games
_DISPLACED_AT_ONCE = 8
_HANDSHAKE_STEPS_AT_ONCE = 2
_CLOSING_SECONDS = 0.5
_SHUTTING_DOWN = ProtocolError("shutting_down", "the dealer is shutting down")
_DISPLACED = ProtocolError("server_full", "the dealer is full, and has given your place to another")
_TLS_REQUIRED = ProtocolError("tls_required", "this port speaks TLS; connect with TLS")


def _hello(settings: Settings, offers_encryption: bool) -> str:
    offers = {
        "rematch": True,
        "say": True,
        "watch": settings.spectators,
        "club": settings.is_club,
        "encrypt": offers_encryption,
    }
    return encode(
        "hello",
        protocol=VERSION,
        server=f"drawpoker {__version__}",
        max_line=MAX_LINE,
        grace=settings.grace_seconds,
        games=list(VARIANTS),
        features=[feature for feature, is_offered in offers.items() if is_offered],
        **({"restart_seconds": settings.restart_seconds} if settings.restart_seconds else {}),
    )


class Listener:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        handler: Handler,
        certificate: Certificate | None = None,
    ) -> None:
        self._settings = settings
        self._handler = handler
        is_offered = bool(certificate and certificate.dealer_key)
        self._handshakes = certificate and Handshakes(
            certificate.context,
            not is_offered,
            clock,
            settings.handshake_seconds,
            Chores(_HANDSHAKE_STEPS_AT_ONCE),
        )
        self._shared = Shared(
            settings,
            clock,
            handler,
            PasswordCheck(settings, clock),
            self._handshakes,
            self._opened,
            self._handshake_ended,
            self._closed,
        )
        self._stopping = False
        self._first_hello = _hello(settings, is_offered)
        self._encrypted_hello = _hello(settings, False)
        self._sockets: list[socket.socket] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._room = Room(settings)  # from accept on, so handshakes count too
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
        elif self._handshakes and self._handshakes.is_from_first_byte:
            peer.shake_hands(self._handshakes)
        else:
            self._greet(peer, self._first_hello)

    def _handshake_ended(self, peer: Peer) -> None:
        if not peer.is_encrypted:
            self._refusing[peer] = _TLS_REQUIRED
        self._greet(peer, self._encrypted_hello)

    def _greet(self, peer: Peer, hello: str) -> None:
        peer.send(hello)
        if refusal := self._refusing.get(peer):
            peer.refuse(refusal)

    def _closed(self, peer: Peer) -> None:
        self._refusing.pop(peer, None)
        self._open.discard(peer)
        self._room.leave(peer)
        if not self._open:
            self._all_closed.set()

    async def _accept(self, listener: socket.socket) -> None:
        # asyncio's own server logs a traceback for each failed accept.
        failing = False
        while True:
            await sockets.readable(listener)
            self._room.look_afresh()
            try:
                for _ in range(_ACCEPTS_AT_ONCE):
                    if len(self._refusing) >= MAX_REFUSING + _DISPLACED_AT_ONCE:
                        break  # their sockets close in the next turn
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
        peer = Peer(self._shared, address)
        try:
            if displaced := self._room.admit(peer):
                self._send_away(displaced)
        except ProtocolError as refusal:
            if len(self._refusing) >= MAX_REFUSING:
                with sock, suppress(OSError):
                    sock.send(error_line(refusal).encode())
                return
            self._refusing[peer] = refusal.with_traceback(None)
        self._spawn(self._attach(sock, peer))

    def _send_away(self, peer: Peer) -> None:
        peer.refuse(_DISPLACED)
        if len(self._refusing) >= MAX_REFUSING:
            peer.abort()
        self._refusing[peer] = _DISPLACED

    async def _attach(self, sock: socket.socket, peer: Peer) -> None:
        sockets.tune(sock)
        try:
            await asyncio.get_running_loop().connect_accepted_socket(lambda: peer, sock)
        except OSError as error:
            log.info("no connection with %s: %s", peer.address, cause(error))
            sock.close()
            self._closed(peer)
        except asyncio.CancelledError:
            sock.close()
            raise
