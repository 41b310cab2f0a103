"""Remember each player's last opponent, for a rematch and for talk."""

from dataclasses import dataclass, replace
from functools import partial

from drawpoker.common.protocol.framing import encode
from drawpoker.server.clock import Clock
from drawpoker.server.play.seating import REPLACED
from drawpoker.server.play.states import Offering, States, Waiting
from drawpoker.server.play.table import SeatMemory, Table
from drawpoker.server.play.waiting import Waiter
from drawpoker.server.player import Player

_OFFERED = encode("rematch", status="offered")


def _declined(cause: str | None) -> str:
    """`cause` is why the opponent is not there, if we know."""
    return encode("rematch", status="declined", cause=cause)


@dataclass(slots=True)
class LastMatch:
    opponent: Player
    seat: int
    table: str | None
    memory: SeatMemory


class Rematches:
    def __init__(self, states: States, clock: Clock, grace_seconds: float) -> None:
        self._states = states
        self._clock = clock
        self._grace_seconds = grace_seconds
        self._last: dict[Player, LastMatch] = {}
        self.last_match = self._last.get
        self._tickets: dict[bytes, Player] = {}  # of those who wait for a rematch

    def match_ended(self, table: Table, one: Player | None, two: Player | None) -> None:
        for seat, player, opponent in ((1, one, two), (2, two, one)):
            memory = table.memories[seat - 1]
            if player and opponent:
                self._last[player] = LastMatch(opponent, seat, table.match.terms.table, memory)
            elif player and memory.is_told_of_leaving:
                was_sent_away = table.match.ending and table.match.ending.cause == "dismissed"
                player.send(_declined("dismissed" if was_sent_away else "dropped"))

    def meet(self, waiter: Waiter) -> tuple[Waiter, Waiter] | None:
        """Note any `join`. Return the new seats, if it settles a rematch."""
        player, request = waiter
        if request.ticket and (old := self._tickets.get(request.ticket)):
            self._hand_over(old, player)
        if not (last := self._last.get(player)):
            return None
        state = self._states.of(last.opponent)
        theirs = state.request if isinstance(state, Waiting | Offering) else None
        elsewhere = not request.rematch and request.table != last.table
        if elsewhere or (theirs and theirs.game != request.game):
            self.part(player)
            return None
        if not theirs or self.is_away(last.opponent) or not (request.rematch or theirs.rematch):
            return None
        me = Waiter(player, replace(request, table=last.table))
        other = Waiter(last.opponent, replace(theirs, table=last.table))
        return (other, me) if last.seat == 1 else (me, other)

    def offer(self, waiter: Waiter) -> None:
        """Pass on a wish for a rematch that is not settled yet, or say that nobody is there."""
        player, request = waiter
        if last := self._last.get(player):
            self._states.enter(player, Offering(request))
            last.opponent.send(_OFFERED)
            if request.ticket:
                self._tickets[request.ticket] = player
        else:
            self.decline(player)

    def decline(self, player: Player) -> None:
        player.send(_declined(None))
        self._states.make_idle(player)

    def is_away(self, player: Player) -> bool:
        return isinstance(state := self._states.of(player), Offering) and state.grace is not None

    def seated(self, one: Waiter, two: Waiter) -> tuple[SeatMemory, SeatMemory]:
        """Return what the two seats of the new match start with."""
        memories = SeatMemory(), SeatMemory()
        if (last := self._last.get(one.player)) and last.opponent is two.player:
            memories = self._take(one.player).memory, self._take(two.player).memory
        for (player, request), memory in zip((one, two), memories, strict=True):
            memory.is_told_of_leaving |= request.rematch is not None
            self.part(player)
        return memories

    def is_pausing(self, player: Player) -> bool:
        """Are both still at the table, and has either shown that they may play on?"""
        if not (last := self._last.get(player)):
            return False
        both = player, last.opponent
        states = [self._states.of(one) for one in both]
        if any(isinstance(state, Waiting) for state in states):  # for anyone
            return False
        return any(states) or any(self._last[one].memory.is_told_of_leaving for one in both)

    def part(self, player: Player, cause: str = "left") -> None:
        if player in self._last:
            opponent = self._take(player).opponent
            state, memory = self._states.of(opponent), self._take(opponent).memory
            if isinstance(state, Offering) or (state is None and memory.is_told_of_leaving):
                opponent.send(_declined(cause))
                self._states.make_idle(opponent)  # their time to idle starts now

    def hold_offer(self, player: Player) -> bool:
        """Keep an offer through a drop, if a ticket can take it back and the other is there."""
        state = self._states.of(player)
        if not isinstance(state, Offering) or not state.request.ticket:
            return False
        if self.is_away(self._last[player].opponent):
            return False
        grace = self._clock.call_later(self._grace_seconds, partial(self.part, player, "dropped"))
        self._states.enter(player, Offering(state.request, grace))
        return True

    def _take(self, player: Player) -> LastMatch:
        if isinstance(state := self._states.of(player), Offering):
            if state.request.ticket:
                self._tickets.pop(state.request.ticket, None)
            if state.grace:
                state.grace.cancel()
            self._states.make_idle(player)
        return self._last.pop(player)

    def _hand_over(self, old: Player, new: Player) -> None:
        """The same request has come on a new connection."""
        self.part(new)
        if old in self._last:
            last = self._last[new] = self._take(old)
            self._last[last.opponent].opponent = new
            old.refuse(REPLACED)
