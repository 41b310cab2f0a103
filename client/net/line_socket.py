"""One socket to the dealer: lines in, lines out, and a watch for silence."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, cast

from drawpoker.common.protocol.framing import LineSplitter, encode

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
    _timer: asyncio.TimerHandle

    def __init__(self) -> None:
        self.closed = asyncio.Event()
        self._owner: SocketOwner | None = None
        self._early: list[bytes] = []
        self._spoke = asyncio.Event()
        self._buffer = memoryview(bytearray(16_384))
        self._splitter = LineSplitter(MAX_DEALER_LINE)
        self._open = True  # for writing
        self._listening = True
        self._quiet_ticks = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._timer = asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self.closed.set()
        self._spoke.set()
        if self._owner:
            self._owner.on_lost(self)

    def pause_writing(self) -> None:
        self.abort()  # a dealer that asks and never reads must not fill our memory

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        for line in self._splitter.feed(self._buffer[:nbytes].tobytes()):
            self._quiet_ticks = 0
            if self._owner:
                self._owner.on_line(self, line)
            elif line.strip():
                self._early.append(line)
                self._spoke.set()
                self.listen(False)

    async def first_line(self) -> bytes | None:
        """Return None if the socket closes first."""
        await self._spoke.wait()
        return self._early.pop(0) if self._early else None

    def hand_to(self, owner: SocketOwner) -> None:
        self._owner = owner
        self.listen(True)
        while self._early:
            owner.on_line(self, self._early.pop(0))
        if self.closed.is_set():
            owner.on_lost(self)

    def send(self, text: str) -> None:
        if self._open and not self._transport.is_closing():
            self._transport.write(text.encode())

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
                if not self._transport.is_closing() and self._transport.can_write_eof():
                    self._transport.write_eof()
                elif not self._transport.is_closing():
                    self._transport.close()
                await asyncio.wait_for(self.closed.wait(), SECONDS_TO_CLOSE)
        finally:
            self.abort()
        await self.closed.wait()

    def _tick(self) -> None:
        # Silence is counted in ticks, not seconds: while a bot thinks, the loop stands
        # still, and that is not the dealer's silence.
        self._timer = asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick)
        self._quiet_ticks += self._listening
        if self._quiet_ticks == _TICKS_TO_PING:
            self.send(encode("ping"))
        elif self._quiet_ticks >= _TICKS_OF_SILENCE and self._owner:
            self._owner.on_silence(self)
