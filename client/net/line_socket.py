"""One socket to the dealer: lines in, lines out, and a watch for silence."""

import asyncio
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, cast

from drawpoker.common.protocol.framing import LineSplitter, encode
from drawpoker.common.protocol.tls import Tls

MAX_DEALER_LINE = 65_536
TICK_SECONDS = 5.0
SECONDS_TO_CLOSE = 1.0
_TICKS_TO_PING = 2
_TICKS_OF_SILENCE = 5


class SocketOwner(NamedTuple):
    on_line: Callable[["LineSocket", bytes], None]
    on_silence: Callable[["LineSocket"], None]
    on_lost: Callable[["LineSocket"], None]


class LineSocket(asyncio.BufferedProtocol):
    """It keeps what arrives until it is given an owner."""

    _transport: asyncio.Transport

    def __init__(self) -> None:
        self.closed = asyncio.Event()
        self.tls: Tls | None = None
        self._handshake: asyncio.Future[None] | None = None
        self._owner: SocketOwner | None = None
        self._early: list[bytes] = []
        self._spoke = asyncio.Event()
        self._buffer = memoryview(bytearray(16_384))
        self._splitter = LineSplitter(MAX_DEALER_LINE)
        self._open = True  # for writing
        self._listening = True
        self._quiet_ticks = 0
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        self.closed.set()
        self._spoke.set()
        self._end_handshake(exc or ConnectionResetError())
        if self._owner:
            self._owner.on_lost(self)

    def pause_writing(self) -> None:
        self.abort()  # a dealer that asks and never reads must not fill our memory

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        data = self._buffer[:nbytes].tobytes()
        for line in self._splitter.feed(self._decrypt(self.tls, data) if self.tls else data):
            self._quiet_ticks = 0
            if self._owner:
                self._owner.on_line(self, line)
            elif line.strip():
                self._early.append(line)
                self._spoke.set()
                self.listen(False)

    @property
    def far_address(self) -> str:
        return str((self._transport.get_extra_info("peername") or [""])[0])

    @property
    def has_unread(self) -> bool:
        return bool(self._early) or self._splitter.has_rest

    @property
    def has_error(self) -> bool:
        return bool(self._early) and self._early[0].startswith(b'{"type":"error"')

    async def next_line(self) -> bytes | None:
        """Until there is an owner. Return None if the socket closes first."""
        if not self._early and not self.closed.is_set():
            self._spoke.clear()
            self.listen(True)
            await self._spoke.wait()
        return self._early.pop(0) if self._early else None

    async def shake_hands(self, tls: Tls) -> None:
        """Encrypt from now on, or raise OSError."""
        if self.closed.is_set():
            raise ConnectionResetError
        self.tls, self._handshake = tls, asyncio.get_running_loop().create_future()
        self._decrypt(tls, b"")
        self.listen(True)
        await self._handshake

    def hand_to(self, owner: SocketOwner) -> None:
        self._owner = owner
        self.listen(True)
        while self._early:
            owner.on_line(self, self._early.pop(0))
        if self.closed.is_set():
            owner.on_lost(self)
        else:
            self._timer = asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick)

    def send(self, text: str) -> None:
        try:
            self._write(self.tls.encrypt(text.encode()) if self.tls else text.encode())
        except ssl.SSLError:
            self.abort()

    def listen(self, on: bool) -> None:
        if on != self._listening and not self._transport.is_closing():
            self._listening = on
            (self._transport.resume_reading if on else self._transport.pause_reading)()

    def abort(self) -> None:
        if not self.closed.is_set():
            self._transport.abort()

    async def close(self) -> None:
        """Let the dealer read all that was sent. An abort would lose it on Windows."""
        self._open = False
        self.listen(True)
        try:
            with suppress(OSError):  # a time-out is one
                if not self._transport.is_closing():
                    self._transport.write_eof()
                await asyncio.wait_for(self.closed.wait(), SECONDS_TO_CLOSE)
        finally:
            self.abort()
        await self.closed.wait()

    def _write(self, data: bytes) -> None:
        if self._open and not self._transport.is_closing():
            self._transport.write(data)

    def _decrypt(self, tls: Tls, data: bytes) -> bytes:
        try:
            text = tls.decrypt(data)
        except ssl.SSLError as error:
            self._end_handshake(error)
            self.abort()
            return b""
        if self._handshake:
            self._write(tls.output())
            if tls.is_ready:
                self._end_handshake(None)
        if tls.has_ended:
            self._transport.close()
        return text

    def _end_handshake(self, error: Exception | None) -> None:
        handshake, self._handshake = self._handshake, None
        if handshake and not handshake.cancelled():
            if error:
                handshake.set_exception(error)
            else:
                handshake.set_result(None)

    def _tick(self) -> None:
        # Silence is counted in ticks, not seconds: while a bot thinks, the loop stands
        # still, and that is not the dealer's silence.
        self._timer = asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick)
        self._quiet_ticks += self._listening
        if self._quiet_ticks == _TICKS_TO_PING:
            self.send(encode("ping"))
        elif self._quiet_ticks >= _TICKS_OF_SILENCE and self._owner:
            self._owner.on_silence(self)
