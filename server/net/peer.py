"""One client's socket: bytes in, lines out, and the limits on a single peer."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import cast

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import LineSplitter, decode, encode, error_line
from drawpoker.common.protocol.limits import MAX_LINE
from drawpoker.common.protocol.tcp import is_loopback
from drawpoker.server.clock import Clock, Timer
from drawpoker.server.log import log
from drawpoker.server.net.chores import Chores
from drawpoker.server.net.gate import PasswordCheck, may_pass
from drawpoker.server.net.sockets import network_of
from drawpoker.server.net.tls_link import Handshakes, TlsLink
from drawpoker.server.player import Handler, Work
from drawpoker.server.settings import Settings

_MOST_BEHIND_WORK = 16  # lines
_ENCRYPTING = encode("encrypting")


@dataclass(frozen=True, slots=True)
class Shared:
    """What the peers of one listener have in common."""

    settings: Settings
    clock: Clock
    handler: Handler
    password_check: PasswordCheck
    handshakes: Handshakes | None
    on_open: Callable[["Peer"], None]
    on_handshake: Callable[["Peer"], None]
    on_close: Callable[["Peer"], None]
    # Writing for all peers once in a turn of the loop is faster than between moves.
    outbox: Chores = field(default_factory=Chores)
    # One buffer serves all, since each read is used up before the next.
    buffer: memoryview = field(default_factory=lambda: memoryview(bytearray(MAX_LINE)))


class Peer(asyncio.BufferedProtocol):
    _transport: asyncio.Transport

    def __init__(self, shared: Shared, address: str) -> None:
        self.address, self.network = address, network_of(address)
        self._shared = shared
        self._link: TlsLink | None = None
        self._is_open = self._has_spoken = self._has_idled = self._closing = False
        self._splitter = LineSplitter(MAX_LINE)
        self._unsent = ""
        self._trusted = shared.settings.password is None
        self._task: asyncio.Task[None] | None = None  # for which later lines wait
        self._backlog: deque[bytes] | None = None  # lines that wait for their turn
        self._gone = False
        self._errors = 0
        self._flood_lines = 0
        self._flood_ends = 0.0
        self._timer: Timer | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(self._shared.settings.max_unread_bytes)
        self._is_open = True
        self.set_idle(True)
        self._shared.on_open(self)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._link:
            self._link.stop_clock()
        self._gone, self._link = True, None  # which refers back to us
        if self._task:
            self._task.cancel()
        # Otherwise its last lines, perhaps a `leave`, are still to be taken.
        if self._task or self._backlog is None:
            self._finish()

    def pause_writing(self) -> None:
        # Not at once: a table may be in the middle of a send.
        self._closing = True
        asyncio.get_running_loop().call_soon(self._drop_unread)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._shared.buffer

    def buffer_updated(self, nbytes: int) -> None:
        if not self._closing:
            (self._link or self).receive(self._shared.buffer[:nbytes].tobytes())

    @property
    def is_encrypted(self) -> bool:
        return self._link is not None

    @property
    def is_private(self) -> bool:
        return self.is_encrypted or is_loopback(self.address)

    @property
    def is_spare(self) -> bool:
        """Could it be sent away without breaking up a table that is in use?"""
        return self._is_open and (self._has_idled or not self._shared.handler.has_table(self))

    def shake_hands(self, handshakes: Handshakes) -> None:
        self._link = TlsLink(self, self._transport, handshakes)

    def handshake_ended(self, is_encrypted: bool) -> None:
        if not is_encrypted:
            self._link = None
        self._shared.on_handshake(self)

    def receive(self, data: bytes, extra_lines: int = 0) -> None:
        received = self._splitter.feed(data)
        # A read with no whole line counts too, or a dribble of bytes would be free.
        self._flood_lines += (len(received) or 1) + extra_lines
        if self._flood_lines > 1 and self._is_flooding():
            return
        if self._backlog is not None:  # Windows hands over the rest of a read, even when paused
            self._backlog += received
            if self._task and len(self._backlog) > _MOST_BEHIND_WORK:
                if self._trusted:
                    self._transport.pause_reading()
                else:
                    self.refuse(ProtocolError("flooding", "wait for the answer to the password"))
        elif len(received) == 1 and self._trusted:
            self._take(received[0])
        else:
            self._backlog = deque(received)
            self._work()

    def send(self, text: str) -> None:
        if self._closing:
            return
        was_empty, self._unsent = not self._unsent, self._unsent + text
        if not self._shared.settings.batches_writes:
            self.flush()
        elif was_empty:
            self._shared.outbox.add(self.flush)

    def flush(self) -> None:
        text, self._unsent = self._unsent, ""
        if text and not self._transport.is_closing():
            (self._link or self._transport).write(text.encode())

    def refuse(self, error: ProtocolError) -> None:
        """Report an error, and close the connection if it is fatal."""
        if self._closing:
            return
        self.send(error_line(error))
        self._closing = error.fatal
        self._report(error)
        self._errors += error.code != "too_much_talk"  # a pasted page must not cost the match
        if error.fatal:
            self.hang_up()
        elif self._errors >= self._shared.settings.max_errors:
            self.refuse(
                ProtocolError("too_many_errors", f"{self._errors} messages in a row were refused")
            )

    def hang_up(self) -> None:
        # Closing a socket with unread input resets it, and the peer may never see the
        # error. So shut our half only, and throw input away until the peer closes.
        self._closing = True
        self.flush()
        self.set_idle(False)
        linger = self._shared.settings.linger_seconds
        self._timer = self._shared.clock.call_later(linger, self.abort)
        if not self._transport.is_closing():
            with suppress(OSError):
                (self._link or self._transport).write_eof()

    def abort(self) -> None:
        if not self._gone:
            self._transport.abort()

    def set_idle(self, idle: bool) -> None:
        self._has_idled = False
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if idle and not self._closing and (limit := self._shared.settings.idle_seconds):
            self._timer = self._shared.clock.call_later(limit, self._idled)

    def _work(self) -> None:
        """Take a few waiting lines, and leave the rest until the other peers have had a turn."""
        backlog = self._backlog
        for _ in range(self._shared.settings.lines_at_once):
            if not backlog or self._closing or self._task:
                break
            self._take(backlog.popleft())
        if backlog and not self._closing and not self._task:
            if not self._transport.is_closing():
                self._transport.pause_reading()
            asyncio.get_running_loop().call_soon(self._work)
            return
        if not self._transport.is_closing():
            self._transport.resume_reading()  # behind work too, or we would miss a hang-up
        if not self._task:
            self._backlog = None
            if self._gone:
                self._finish()

    def _take(self, line: bytes) -> None:
        try:
            if (message := decode(line)) is None:
                return
            kind, has_spoken, self._has_spoken = message["type"], self._has_spoken, True
            if kind in ("exchange", "bet"):
                self._shared.handler.handle(self, message)
                self._errors = self._flood_lines = 0
            elif kind == "encrypt":
                self._encrypt(is_first=not has_spoken)
            elif not may_pass(kind, not self._trusted, self._shared.settings.is_club):
                self._wait_for(partial(self._admit, message.get("password"), line))
            elif work := self._shared.handler.handle(self, message):
                self._wait_for(work)
            else:
                self._errors = 0
        except ProtocolError as error:
            self.refuse(error)

    def _encrypt(self, is_first: bool) -> None:
        if not self._shared.handshakes:
            raise ProtocolError("wrong_state", "this dealer does not offer encryption")
        if self._link or not is_first:
            raise ProtocolError("wrong_state", '"encrypt" must be the first message, in the clear')
        # Someone on the way could have added them, and they would pass for encrypted.
        if self._backlog or self._splitter.has_rest:
            raise ProtocolError("bad_upgrade", 'send nothing more until "encrypting" has come')
        if not self._transport.is_closing():
            self.send(_ENCRYPTING)
            self.flush()
            self.shake_hands(self._shared.handshakes)

    def _wait_for(self, work: Work) -> None:
        if not self._gone:
            self._backlog = deque() if self._backlog is None else self._backlog
            self._task = asyncio.create_task(self._do(work))

    async def _do(self, work: Work) -> None:
        try:
            await work()
            self._errors = 0
        except ProtocolError as error:
            self.refuse(error)
        self._task = None
        self._work()

    async def _admit(self, password: object, line: bytes) -> None:
        await self._shared.password_check.check(self.network, password)
        self._trusted = True
        if not self.is_encrypted:
            self._shared.password_check.warn_of_clear_text(self.address)
        self._backlog = deque([line, *(self._backlog or ())])

    def _finish(self) -> None:
        self._closing = True
        self.set_idle(False)
        self._shared.handler.lost(self)
        self._shared.on_close(self)

    def _is_flooding(self) -> bool:
        settings, now = self._shared.settings, self._shared.clock.time()
        if self._flood_lines > settings.flood_lines and now < self._flood_ends:
            limit = f"{settings.flood_lines} lines in {settings.flood_seconds:g} s"
            self.refuse(ProtocolError("flooding", f"more than {limit} without a move"))
        elif now >= self._flood_ends:
            self._flood_lines, self._flood_ends = 2, now + settings.flood_seconds
        return self._closing

    def _report(self, error: ProtocolError) -> None:
        if error.fatal and error.code not in ("shutting_down", "replaced"):
            log.info("closed a connection from %s: %s", self.address, error.code)
        self._shared.handler.refused(self, error)

    def _idled(self) -> None:
        if self._shared.handler.has_table(self):
            self.set_idle(True)
            self._has_idled = True
        else:
            limit = self._shared.settings.idle_seconds
            self.refuse(ProtocolError("idle", f"neither waiting nor playing for {limit:g} s"))

    def _drop_unread(self) -> None:
        self._report(ProtocolError("flooding", "it reads nothing"))
        self.abort()
