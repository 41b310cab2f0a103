"""A limit on how often something is done: so many at once, and then one in so many seconds."""

from collections.abc import Hashable

from drawpoker.server.clock import Clock


class Allowance:
    def __init__(self, clock: Clock, burst: int, seconds: float) -> None:
        self._clock = clock
        self._burst = burst
        self._seconds = seconds
        self._rested: dict[Hashable, float] = {}  # when each has a whole burst again
        self._sweep_at = 100

    def has_room(self, who: Hashable = None, count: int = 1) -> bool:
        ahead = max(0, self._rested.get(who, 0) - self._clock.time())
        return ahead <= self._seconds * (self._burst - count) + 1e-6

    def take(self, who: Hashable = None, count: int = 1) -> bool:
        """Return whether there was room for so many more."""
        if not self.has_room(who, count):
            return False
        now = self._clock.time()
        self._rested[who] = max(now, self._rested.get(who, 0)) + count * self._seconds
        if len(self._rested) > self._sweep_at:
            self._rested = {key: time for key, time in self._rested.items() if time > now}
            self._sweep_at = 2 * len(self._rested) + 100
        return True

    def forget(self, who: Hashable) -> None:
        self._rested.pop(who, None)
