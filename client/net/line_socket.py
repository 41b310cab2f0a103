"""One socket to the dealer: lines in, lines out, and a watch for silence."""

import asyncio
from collections.abc import Callable
from typing import cast

from drawpoker.common.protocol.framing import LineSplitter, encode

MAX_DEALER_LINE = 65_536
TICK_SECONDS = 5.0
_TICKS_TO_PING = 2
_TICKS_TO_GIVE_UP = 5


class LineSocket(asyncio.BufferedProtocol):
    _timer: asyncio.TimerHandle

    def __init__(
        self,
        on_line: Callable[["LineSocket", bytes], None],
        on_lost: Callable[["LineSocket", str], None],
    ) -> None:
        self.greeted = False
        self.closed = asyncio.Event()
        self._transport: asyncio.Transport | None = None
        self._on_line = on_line
        self._on_lost = on_lost
        self._buffer = memoryview(bytearray(16_384))
        self._splitter = LineSplitter(MAX_DEALER_LINE)
        self._listening = True
        self._quiet_ticks = 0
        self._reason = "the connection was lost"

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._timer = asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self.closed.set()
        self._on_lost(self, self._reason)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        for line in self._splitter.feed(self._buffer[:nbytes].tobytes()):
            self._quiet_ticks = 0
            self._on_line(self, line)

    def send(self, text: str) -> None:
        if self._transport and not self._transport.is_closing():
            self._transport.write(text.encode())

    def listen(self, on: bool) -> None:
        if on != self._listening and self._transport and not self._transport.is_closing():
            self._listening = on
            (self._transport.resume_reading if on else self._transport.pause_reading)()

    def abort(self) -> None:
        if self._transport is None:
            self.closed.set()
        elif not self.closed.is_set():
            self._transport.abort()

    def _tick(self) -> None:
        # Silence is counted in ticks, not seconds: while a bot thinks, the loop stands
        # still, and that is not the dealer's silence.
        self._quiet_ticks += self._listening
        if self._quiet_ticks >= _TICKS_TO_GIVE_UP:
            self._reason = "the dealer has gone silent"
            self.abort()
            return
        if self._quiet_ticks == _TICKS_TO_PING:
            self.send(encode("ping"))
        self._timer = asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick)
