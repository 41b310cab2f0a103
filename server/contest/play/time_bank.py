"""--time-bank: bound each seat's total thinking in a leg."""

import asyncio
import time
from collections.abc import Callable, Sequence

from drawpoker.common.match.events import Event, Terms, TurnDue
from drawpoker.server.clock import Clock, Timer


class DealerWork:
    """Measures how long an answer may have lain unread, while the dealer worked on any leg.

    The loop looks at its sockets once a round, so that is the work of this round and the last.
    Earlier work held up no answer, and a bot had that time to think.
    """

    def __init__(self, spent: Callable[[], float] = time.thread_time) -> None:
        self.spent = spent  # the processor's seconds, in all
        self._last_round = self._this_round = spent()  # what was spent before each
        self._is_noted = False

    def note_round(self) -> None:
        if not self._is_noted:
            self._is_noted = True
            self._last_round, self._this_round = self._this_round, self.spent()
            asyncio.get_running_loop().call_soon(self._end_round)

    def delay(self, since: float) -> float:
        """`since` is what had been spent when the question went out."""
        return self.spent() - max(since, self._last_round)

    def _end_round(self) -> None:
        self._is_noted = False


class TimeBank:
    """`stop` must be the first observer and `start` the last, so that no bot pays for the rest."""

    def __init__(
        self,
        seconds: Sequence[float],
        clock: Clock,
        work: DealerWork,
        on_empty: Callable[[int], None],
    ) -> None:
        self._left = {seat: left for seat, left in enumerate(seconds, 1) if left}  # 0: no bound
        self._clock = clock
        self._work = work
        self._on_empty = on_empty
        self._thinker: int | None = None
        self._since = self._work_since = 0.0
        self._alarm: Timer | None = None

    def start(self, terms: Terms, event: Event) -> None:
        if isinstance(event, TurnDue) and event.seat in self._left:
            self._thinker = event.seat
            self._count_from_now()
            # The rest of this round is our work: sending the turn, and the other legs.
            asyncio.get_running_loop().call_soon(self._count_from_now)
            self._set_alarm()

    def stop(self, terms: Terms, event: Event) -> None:
        self._work.note_round()
        self._charge()
        self._thinker = None

    def close(self) -> None:
        if self._alarm:
            self._alarm.cancel()

    def _count_from_now(self) -> None:
        self._since, self._work_since = self._clock.time(), self._work.spent()

    def _charge(self) -> None:
        if self._thinker:
            waited = self._clock.time() - self._since
            self._left[self._thinker] -= max(0, waited - self._work.delay(self._work_since))
            self._count_from_now()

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
