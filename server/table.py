"""A match in time: the players in its seats, the turn clock and the grace for a drop."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from drawpoker.common.protocol import encode
from drawpoker.server.clock import Clock, Timer
from drawpoker.server.match import Lines, Match, Observer, Terms

if TYPE_CHECKING:
    from drawpoker.server.connection import Connection


class Table:
    def __init__(
        self,
        terms: Terms,
        grace: float,
        clock: Clock,
        observers: Sequence[Observer],
        on_end: Callable[[Table], None],
    ) -> None:
        self.match = Match(terms, self._showdown)
        self.players: list[Connection | None] = [None, None]
        self.returns = [0, 0]  # in this turn
        self._grace = grace
        self._observers = observers
        self._on_end = on_end
        self._clock = clock
        self._deadline = 0.0
        self._alarm: Timer | None = None
        self._away: dict[int, Timer] = {}

    def start(self, one: Connection, two: Connection) -> None:
        self._seat(1, one)
        self._seat(2, two)
        for observer in self._observers:
            observer.started(self.match)
        self.advance(self.match.start())

    def advance(self, lines: Lines) -> None:
        """Send what an action of the match returned, and give the next move a fresh clock."""
        if not lines[0]:
            return  # one seat's entropy has come; the other's clock runs on
        self.returns = [0, 0]
        ending = self.match.ending
        if ending:
            for observer in self._observers:
                observer.ended(self.match, ending)
        one, two = self.players
        if one:
            one.send(lines[0])
        if two:
            two.send(lines[1])
        if ending:
            for timer in (self._alarm, *self._away.values()):
                if timer:
                    timer.cancel()
            self._on_end(self)
        elif seconds := self.match.terms.turn_seconds:
            # Moving a deadline is far cheaper than a new timer for every turn.
            self._deadline = self._clock.time() + seconds
            if self._alarm is None:
                self._wind_clock()

    def drop(self, seat: int) -> None:
        self.players[seat - 1] = None
        if not self._grace:
            self._give_up(seat)
            return
        self._away[seat] = self._clock.call_later(self._grace, partial(self._give_up, seat))
        if opponent := self.players[2 - seat]:
            opponent.send(encode("opponent", status="away", seconds=self._grace))

    def resume(self, seat: int, player: Connection) -> None:
        """Put a player back. The turn clock has run on meanwhile."""
        self._seat(seat, player)
        self.returns[seat - 1] += 1
        if timer := self._away.pop(seat, None):
            timer.cancel()
            if opponent := self.players[2 - seat]:
                opponent.send(encode("opponent", status="back"))
        left = self._until(self._deadline) if self.match.terms.turn_seconds else None
        text = self.match.catch_up(seat, left)
        if timer := self._away.get(3 - seat):
            text += encode("opponent", status="away", seconds=self._until(timer.when()))
        player.send(text)

    def end_grace(self) -> None:
        """The seat that has been away longest forfeits now."""
        self._give_up(next(iter(self._away)))

    def _seat(self, seat: int, player: Connection) -> None:
        self.players[seat - 1] = player
        player.table, player.seat = self, seat
        player.set_idle(False)

    def _until(self, moment: float) -> float:
        return max(0, round(moment - self._clock.time(), 3))

    def _showdown(self, match: Match, winner: int, outcome: str) -> None:
        for observer in self._observers:
            observer.showdown(match, winner, outcome)

    def _wind_clock(self) -> None:
        self._alarm = self._clock.call_later(
            self._deadline - self._clock.time(), partial(self._clock_rang, self._deadline)
        )

    def _clock_rang(self, deadline: float) -> None:
        self._alarm = None
        if deadline == self._deadline:
            self.advance(self.match.time_out())
        else:
            self._wind_clock()

    def _give_up(self, seat: int) -> None:
        self.advance(self.match.forfeit(seat, "dropped"))
