"""Stands between a peer and its socket, from the TLS handshake on."""

import asyncio
import ssl
from contextlib import suppress
from functools import partial
from typing import NamedTuple, Protocol

from drawpoker.common.errors import cause
from drawpoker.common.protocol.tls import Tls
from drawpoker.server.clock import Clock, Timer
from drawpoker.server.log import log
from drawpoker.server.net.chores import Chores

_HANDSHAKE_RECORD = b"\x16"
_MOST_HANDSHAKE_BYTES = 32_768  # an honest one has about 2,000
_BYTES_AS_A_LINE = 32  # a record with little or nothing in it costs us as much as a line


class LinkOwner(Protocol):
    address: str

    def handshake_ended(self, is_encrypted: bool) -> None: ...

    def receive(self, data: bytes, extra_lines: int = 0) -> None: ...


class Handshakes(NamedTuple):
    """What those of one listener have in common."""

    context: ssl.SSLContext
    is_from_first_byte: bool  # then a peer that speaks no TLS is told so in the clear
    clock: Clock
    seconds: float
    steps: Chores  # each takes as long as many moves, so they take turns with the tables


class TlsLink:
    __slots__ = ("_handshakes", "_owner", "_shaken", "_timer", "_tls", "_transport", "_unread")

    def __init__(
        self, owner: LinkOwner, transport: asyncio.Transport, handshakes: Handshakes
    ) -> None:
        self._owner = owner
        self._transport = transport
        self._handshakes = handshakes
        self._tls: Tls | None = None  # only once the peer has begun
        self._unread = b""  # of the handshake, while its step waits
        self._shaken = 0  # bytes of it so far
        self._timer: Timer = handshakes.clock.call_later(handshakes.seconds, self._time_is_up)

    def receive(self, data: bytes) -> None:
        if self._tls and self._tls.is_ready:
            if (text := self._decrypt(self._tls, data)) is not None:
                self._owner.receive(text, (len(data) - len(text)) // _BYTES_AS_A_LINE)
        elif self._unread:  # Windows hands over the rest of a read, even when paused
            self._unread += data
        elif self._may_be_plain() and not data.startswith(_HANDSHAKE_RECORD):
            self.stop_clock()
            self._owner.handshake_ended(False)
        else:
            self._wait_for_a_step(data)

    def write(self, data: bytes) -> None:
        """Until the handshake is over, nothing can be said."""
        if self._tls and self._tls.is_ready:
            try:
                self._transport.write(self._tls.encrypt(data))
            except ssl.SSLError:
                self._give_up("it stopped in the middle of a TLS message")

    def write_eof(self) -> None:
        if self._tls and self._tls.is_ready:
            if goodbye := self._tls.goodbye():  # or it has been said
                self._transport.write(goodbye)
            self._transport.write_eof()
        else:
            self._transport.abort()

    def stop_clock(self) -> None:
        self._timer.cancel()

    def _may_be_plain(self) -> bool:
        return self._handshakes.is_from_first_byte and not self._shaken

    def _wait_for_a_step(self, data: bytes) -> None:
        """The peer's time starts afresh with its first byte, and stands still while we are busy."""
        shared = self._handshakes
        seconds_left = self._timer.when() - shared.clock.time() if self._shaken else shared.seconds
        self.stop_clock()
        self._unread = data
        self._transport.pause_reading()
        shared.steps.add(partial(self._step, seconds_left))

    def _step(self, seconds_left: float) -> None:
        if self._transport.is_closing():
            return
        data, self._unread = self._unread, b""
        self._shaken += len(data)
        self._tls = tls = self._tls or Tls(self._handshakes.context)
        if (text := self._decrypt(tls, data)) is None:
            return
        self._transport.write(tls.output())
        self._transport.resume_reading()
        if tls.is_ready:
            self._owner.handshake_ended(True)
            self._owner.receive(text)
        elif self._shaken > _MOST_HANDSHAKE_BYTES:
            self._give_up("its handshake is too long")
        else:
            self._timer = self._handshakes.clock.call_later(seconds_left, self._time_is_up)

    def _decrypt(self, tls: Tls, data: bytes) -> bytes | None:
        try:
            text = tls.decrypt(data)
        except ssl.SSLError as error:
            self._transport.write(tls.output())  # the alert that says why
            self._give_up(error.reason or cause(error))
            return None
        if tls.has_ended:
            # Two turns, so that its last lines are answered, as when a plain connection closes.
            loop = asyncio.get_running_loop()
            loop.call_soon(loop.call_soon, self._close)
        return text

    def _close(self) -> None:
        if not self._transport.is_closing():
            with suppress(OSError):
                self.write_eof()
            self._transport.close()

    def _time_is_up(self) -> None:
        if self._may_be_plain():
            self._owner.handshake_ended(False)
        else:
            self._give_up("its handshake took too long")

    def _give_up(self, why: str) -> None:
        """It counts as a drop: the damage may be somebody else's."""
        log.info("no TLS with %s: %s", self._owner.address, why)
        self._transport.abort()
