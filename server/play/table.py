"""A match in time: the players in its seats, the turn clock and the grace for a drop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from drawpoker.common.match.events import (
    BetMade,
    CardsDrawn,
    EntropyGiven,
    Event,
    HandDealt,
    MatchEnded,
    Observer,
    SeatAway,
    SeatBack,
)
from drawpoker.common.match.match import Match
from drawpoker.server.clock import Clock, Timer
from drawpoker.server.play.views import views_of
from drawpoker.server.player import Player

_TOLD_BY_A_TURN = {HandDealt, CardsDrawn, BetMade}


@dataclass(slots=True, eq=False)
class SeatMemory:
    """What stays with a seat through a drop, after the match, and in a rematch."""

    is_told_of_leaving: bool = False  # it has asked to be
    only_turns: bool = False  # then it is not woken until its turn, nor told what that repeats
    held: str = ""  # its lines until then


class Table:
    def __init__(
        self,
        match: Match,
        players: Sequence[Player | None],
        memories: Sequence[SeatMemory],
        clock: Clock,
        observers: Sequence[Observer],
        on_end: Callable[["Table", MatchEnded], None],
    ) -> None:
        self.match = match
        self.memories = memories
        self.may_have_lost_moves = False  # before a restart
        self._players: list[Player | None] = [*players]
        self._unclaimed: tuple[int, ...] = () if any(players) else (1, 2)  # since a restart
        self._first_progress = match.progress
        self._has_only_turns = any(memory.only_turns for memory in memories)
        self._clock = clock
        self._observers = observers
        self._on_end = on_end
        self._returns: tuple[int, ...] = ()  # the seats that have, in this turn
        self._deadline = self._alarm_deadline = 0.0
        self._alarm: Timer | None = None
        self._away: dict[int, Timer] = {}

    def player(self, seat: int) -> Player | None:
        return self._players[seat - 1]

    def advance(self, events: list[Event]) -> None:
        """Tell what an action of the match returned, and give the next move a fresh clock."""
        match, self._returns = self.match, ()
        for observe in self._observers:
            for event in events:
                observe(match.terms, event)
        self._tell(events)
        if match.ending:
            self.stop_clocks()
            self._on_end(self, match.ending)
        elif not isinstance(events[-1], EntropyGiven):  # then the other seat's clock runs on
            self._wind_clock()

    def stop_clocks(self) -> None:
        for timer in filter(None, (self._alarm, *self._away.values())):
            timer.cancel()

    def vacate(self, seat: int) -> None:
        self._players[seat - 1] = None

    def hold(self, seat: int, grace: float) -> None:
        """Keep an empty seat for `grace` seconds; then it forfeits."""
        if not grace:
            self._give_up(seat)
            return
        self._away[seat] = self._clock.call_later(grace, partial(self._give_up, seat))
        self._tell([SeatAway(seat, grace)])

    @property
    def is_in_doubt(self) -> bool:
        """Could a player who is not back yet still tell us of lost moves?"""
        return self.may_have_lost_moves and bool(self._unclaimed)

    def has_lost_moves(self, seat: int, seen: tuple[int, int]) -> bool:
        """Had this seat seen more before the restart than the dealer has kept?"""
        return self.is_in_doubt and seat in self._unclaimed and seen > self._first_progress

    def resume(self, seat: int, player: Player) -> int:
        """Put a player back, with the clock running on. Return their returns in this turn."""
        self._players[seat - 1] = player
        self._unclaimed = tuple(other for other in self._unclaimed if other != seat)
        if self._alarm is None:
            self._wind_clock()
        if timer := self._away.pop(seat, None):
            timer.cancel()
            self._tell([SeatBack(seat)])
        left = self._until(self._deadline) if self.match.terms.turn_seconds else None
        events = self.match.catch_up(seat, left)
        events += [SeatAway(other, self._until(end.when())) for other, end in self._away.items()]
        player.send(views_of(events)[seat])
        self._returns += (seat,)
        return self._returns.count(seat)

    def end_grace(self) -> None:
        """The seat that has been away longest forfeits now."""
        self._give_up(next(iter(self._away)))

    def _tell(self, events: list[Event]) -> None:
        if self._has_only_turns:
            self._tell_turns(events)
        else:
            _, to_one, to_two = views_of(events)
            self._send(1, to_one)
            self._send(2, to_two)

    def _tell_turns(self, events: list[Event]) -> None:
        brief = views_of([event for event in events if type(event) not in _TOLD_BY_A_TURN])
        for seat, memory in enumerate(self.memories, 1):
            if not memory.only_turns:
                self._send(seat, views_of(events)[seat])
            elif self.match.to_move == 3 - seat:
                memory.held += brief[seat]
            else:
                text, memory.held = memory.held + brief[seat], ""
                self._send(seat, text)

    def _send(self, seat: int, text: str) -> None:
        if text and (player := self._players[seat - 1]):
            player.send(text)

    def _until(self, moment: float) -> float:
        return max(0, round(moment - self._clock.time(), 3))

    def _wind_clock(self) -> None:
        if self._unclaimed and self.match.to_move in (0, *self._unclaimed):
            if self._alarm:  # the restart is not the mover's fault, so only their grace runs
                self._alarm.cancel()
                self._alarm = None
        elif seconds := self.match.terms.turn_seconds:
            # Moving a deadline is far cheaper than a new timer for every turn.
            self._deadline = self._clock.time() + seconds
            if self._alarm is None:
                self._set_alarm()

    def _set_alarm(self) -> None:
        self._alarm_deadline = self._deadline
        self._alarm = self._clock.call_later(self._deadline - self._clock.time(), self._alarm_rang)

    def _alarm_rang(self) -> None:
        self._alarm = None
        if self._alarm_deadline == self._deadline:
            self.advance(self.match.time_out())
        else:
            self._set_alarm()

    def _give_up(self, seat: int) -> None:
        # If neither came back after a restart, neither is to blame.
        self.advance(
            self.match.abandon()
            if len(self._unclaimed) == 2
            else self.match.forfeit(seat, "dropped")
        )
