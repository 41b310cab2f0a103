"""The time by which players are judged. Tests give the dealer a clock that they step."""

import asyncio
from collections.abc import Callable
from typing import Protocol

BEAT_SECONDS = 0.05
# After a pause, players need a moment to be read and to connect again.
MOST_SECONDS_TO_CATCH_UP = 3.0


class Timer(Protocol):
    def cancel(self) -> None: ...

    def when(self) -> float: ...


class Clock(Protocol):
    def time(self) -> float: ...

    def call_later(self, delay: float, callback: Callable[[], object]) -> Timer: ...


class FairClock:
    """Counts only the time in which the dealer could have heard a player.

    It takes the loop's pulse. A beat that comes late means that the process was stopped,
    asleep or starved, and then none of that time counts.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._counted = 0.0  # up to the last beat
        self._last_beat = self._runs_from = loop.time()
        self._pause = 0.0
        loop.call_later(BEAT_SECONDS, self._beat)

    def time(self) -> float:
        now = self._loop.time()
        if (gap := now - self._last_beat) > 2 * BEAT_SECONDS:
            self._pause = max(gap, self._pause if self._last_beat < self._runs_from else 0)
            # Short stalls may come again and again, and the clock must still get on.
            allowance = min(gap, MOST_SECONDS_TO_CATCH_UP) if gap >= 1 else gap / 10
            self._runs_from = max(self._runs_from, now + allowance)
            self._last_beat = now
            return self._counted
        return self._counted if now < self._runs_from else self._counted + gap

    def recent_pause(self) -> float:
        """Return how long a pause was, while the clock still waits after it; otherwise 0."""
        self.time()
        return self._pause if self._loop.time() < self._runs_from else 0

    def call_later(self, delay: float, callback: Callable[[], object]) -> Timer:
        return _FairTimer(self._loop, self, delay, callback)

    def _beat(self) -> None:
        self._counted, self._last_beat = self.time(), self._loop.time()
        self._loop.call_later(BEAT_SECONDS, self._beat)


class _FairTimer:
    __slots__ = ("_callback", "_clock", "_handle", "_loop", "_when")

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        clock: Clock,
        delay: float,
        callback: Callable[[], object],
    ) -> None:
        self._loop = loop
        self._clock = clock
        self._when = clock.time() + delay
        self._callback: Callable[[], object] | None = callback
        self._handle = loop.call_later(delay, self._check, False)

    def when(self) -> float:
        return self._when

    def cancel(self) -> None:
        self._handle.cancel()
        self._callback = None  # its owner may keep this timer, and must not be kept by it

    def _check(self, has_listened: bool) -> None:
        left = self._when - self._clock.time()
        if left <= 0 and has_listened and self._callback:
            self._callback()
        else:
            # Even when it is due, first let the loop read what has come meanwhile.
            self._handle = self._loop.call_later(max(left, 0.01), self._check, left <= 0)
