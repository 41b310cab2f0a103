"""Remember each player's last opponent, for a rematch and for talk."""

from dataclasses import dataclass, replace
from functools import partial

from drawpoker.common.protocol.framing import encode
from drawpoker.server.clock import Clock, Timer
from drawpoker.server.play.requests import Join
from drawpoker.server.play.seating import REPLACED
from drawpoker.server.play.table import SeatMemory, Table
from drawpoker.server.play.waiting import Waiter
from drawpoker.server.player import Player

_OFFERED = encode("rematch", status="offered")
_DECLINED = encode("rematch", status="declined")


@dataclass(slots=True)
class LastMatch:
    opponent: Player
    seat: int
    table: str | None
    memory: SeatMemory
    request: Join | None = None  # while the player waits again
    grace: Timer | None = None  # while that request is held through a drop


class Rematches:
    def __init__(self, clock: Clock, grace_seconds: float) -> None:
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
                player.send(_DECLINED)

    def meet(self, waiter: Waiter) -> tuple[Waiter, Waiter] | None:
        """Note any `join`. Return the new seats, if it settles a rematch."""
        player, request = waiter
        if request.ticket and (old := self._tickets.get(request.ticket)):
            self._hand_over(old, player)
        if not (last := self._last.get(player)):
            return None
        theirs = self._last[last.opponent].request
        elsewhere = not request.rematch and request.table != last.table
        if elsewhere or (theirs and theirs.game != request.game):
            self.part(player)
            return None
        last.request = request = replace(request, table=last.table)
        if not theirs or self.is_away(last.opponent) or not (request.rematch or theirs.rematch):
            return None
        me, other = Waiter(player, request), Waiter(last.opponent, theirs)
        return (other, me) if last.seat == 1 else (me, other)

    def offer(self, player: Player) -> None:
        """Pass on a wish for a rematch that is not settled yet, or say that nobody is there."""
        if last := self._last.get(player):
            last.opponent.send(_OFFERED)
            if last.request and last.request.ticket:
                self._tickets[last.request.ticket] = player
        else:
            decline(player)

    def is_waiting(self, player: Player) -> bool:
        last = self._last.get(player)
        return bool(last and last.request and last.request.rematch)

    def is_away(self, player: Player) -> bool:
        return self._last[player].grace is not None

    def seated(self, one: Waiter, two: Waiter) -> tuple[SeatMemory, SeatMemory]:
        """Return what the two seats of the new match start with."""
        first, second = (SeatMemory(held="" if w.request.only_turns else None) for w in (one, two))
        memories = first, second
        if (last := self._last.get(one.player)) and last.opponent is two.player:
            memories = self._take(one.player).memory, self._take(two.player).memory
        for (player, request), memory in zip((one, two), memories, strict=True):
            memory.is_told_of_leaving |= request.rematch is not None
            self.part(player)
        return memories

    def part(self, player: Player) -> None:
        if player in self._last:
            opponent = self._take(player).opponent
            theirs = self._take(opponent)
            if theirs.request and theirs.request.rematch:
                decline(opponent)
            elif not theirs.request and theirs.memory.is_told_of_leaving:
                opponent.send(_DECLINED)

    def drop(self, player: Player) -> None:
        """Hold an offer for the grace, if a ticket can take it back and someone is there for it."""
        last = self._last.get(player)
        ticket = last.request.ticket if last and last.request else None
        if last and ticket in self._tickets and not self.is_away(last.opponent):
            last.grace = self._clock.call_later(self._grace_seconds, partial(self.part, player))
        else:
            self.part(player)

    def _take(self, player: Player) -> LastMatch:
        last = self._last.pop(player)
        if last.request and last.request.ticket:
            self._tickets.pop(last.request.ticket, None)
        if last.grace:
            last.grace.cancel()
            last.grace = None
        return last

    def _hand_over(self, old: Player, new: Player) -> None:
        """The same request has come on a new connection."""
        self.part(new)
        if old in self._last:
            last = self._last[new] = self._take(old)
            self._last[last.opponent].opponent = new
            old.refuse(REPLACED)


def decline(waiter: Player) -> None:
    waiter.send(_DECLINED)
    waiter.set_idle(True)
