"""--time-bank: bound each seat's total thinking in a leg."""

from collections.abc import Callable, Sequence

from drawpoker.common.match.events import Event, Terms, TurnDue
from drawpoker.server.clock import Clock, Timer


class TimeBank:
    """`stop` must be the first observer and `start` the last, so that no bot pays for the rest."""

    def __init__(
        self, seconds: Sequence[float], clock: Clock, on_empty: Callable[[int], None]
    ) -> None:
        self._left = {seat: left for seat, left in enumerate(seconds, 1) if left}  # 0: no bound
        self._clock = clock
        self._on_empty = on_empty
        self._thinker: int | None = None
        self._since = 0.0
        self._alarm: Timer | None = None

    def start(self, terms: Terms, event: Event) -> None:
        if isinstance(event, TurnDue) and event.seat in self._left:
            self._thinker, self._since = event.seat, self._clock.time()
            self._set_alarm()

    def stop(self, terms: Terms, event: Event) -> None:
        self._charge()
        self._thinker = None

    def close(self) -> None:
        if self._alarm:
            self._alarm.cancel()

    def _charge(self) -> None:
        if self._thinker:
            since, self._since = self._since, self._clock.time()
            self._left[self._thinker] -= self._since - since

    def _set_alarm(self) -> None:
        # One timer for the soonest that a bank could be empty is far cheaper than one a turn.
        if self._alarm is None:
            self._alarm = self._clock.call_later(max(0, min(self._left.values())), self._rang)

    def _rang(self) -> None:
        self._alarm = None
        self._charge()
        if empty := [seat for seat, left in self._left.items() if left <= 0]:
            self._on_empty(empty[0])
        elif self._thinker:
            self._set_alarm()
