"""A clock that moves only when a test says so."""

import asyncio
from dataclasses import dataclass
from functools import partial


@dataclass(eq=False)
class _Timer:
    moment: float
    callback: object

    def when(self):
        return self.moment

    def cancel(self):
        self.callback = None

    def ring(self):
        callback, self.callback = self.callback, None
        if callback:
            callback()


class SteppedClock:
    def __init__(self):
        self._now, self._timers = 0.0, []

    def time(self):
        return self._now

    def call_later(self, delay, callback, *args):
        self._timers.append(timer := _Timer(self._now + delay, partial(callback, *args)))
        if delay <= 0:
            asyncio.get_running_loop().call_soon(timer.ring)
        return timer

    def stall(self, seconds):
        """Let time pass in which nothing runs."""
        self._now += seconds

    def advance(self, seconds):
        """Ring every timer on the way, each at its own time."""
        end = self._now + seconds
        while due := [timer for timer in self._timers if timer.callback and timer.moment <= end]:
            timer = min(due, key=_Timer.when)
            self._now = max(self._now, timer.moment)
            self._timers.remove(timer)
            timer.ring()
        self._now = end
