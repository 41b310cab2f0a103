"""Remember each player's last opponent, for a rematch and for talk."""

from dataclasses import dataclass, replace

from drawpoker.common.match.events import Terms
from drawpoker.common.protocol.framing import encode
from drawpoker.server.play.player import Player
from drawpoker.server.play.requests import Join
from drawpoker.server.play.seating import REPLACED
from drawpoker.server.play.waiting import Waiter

_OFFERED = encode("rematch", status="offered")
_DECLINED = encode("rematch", status="declined")


@dataclass(slots=True)
class _LastMatch:
    opponent: Player
    seat: int
    table: str | None
    request: Join | None = None  # while the player waits again


class Rematches:
    def __init__(self) -> None:
        self._last: dict[Player, _LastMatch] = {}
        self._tickets: dict[bytes, Player] = {}  # of those who wait for a rematch
        self._told_of_leaving: set[Player] = set()  # they asked to be

    def match_ended(self, terms: Terms, one: Player | None, two: Player | None) -> None:
        if one and two:
            self._last[one] = _LastMatch(two, 1, terms.table)
            self._last[two] = _LastMatch(one, 2, terms.table)
        elif (alone := one or two) and alone in self._told_of_leaving:
            alone.send(_DECLINED)

    def opponent_of(self, player: Player) -> tuple[Player, int] | None:
        """Return a player's last opponent, and the seat that the player had."""
        last = self._last.get(player)
        return (last.opponent, last.seat) if last else None

    def meet(self, waiter: Waiter) -> tuple[Waiter, Waiter] | None:
        """Note any `join`. Return the new seats, if it settles a rematch."""
        player, request = waiter
        if request.rematch is not None:
            self._told_of_leaving.add(player)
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
        if not theirs or not (request.rematch or theirs.rematch):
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
            _decline(player)

    def is_waiting(self, player: Player) -> bool:
        last = self._last.get(player)
        return bool(last and last.request and last.request.rematch)

    def seated(self, one: Player, two: Player) -> None:
        if one in self._last and self._last[one].opponent is two:
            self._take(one)
            self._take(two)
        self.part(one)
        self.part(two)

    def part(self, player: Player) -> None:
        if player in self._last:
            last = self._take(player)
            request = self._take(last.opponent).request
            if request and request.rematch:
                _decline(last.opponent)
            elif not request and last.opponent in self._told_of_leaving:
                last.opponent.send(_DECLINED)

    def lost(self, player: Player) -> None:
        self.part(player)
        self._told_of_leaving.discard(player)

    def _take(self, player: Player) -> _LastMatch:
        last = self._last.pop(player)
        if last.request and last.request.ticket:
            self._tickets.pop(last.request.ticket, None)
        return last

    def _hand_over(self, old: Player, new: Player) -> None:
        """The same request has come on a new connection."""
        self.part(new)
        if old in self._last:
            last = self._last[new] = self._take(old)
            self._last[last.opponent].opponent = new
            old.refuse(REPLACED)


def _decline(waiter: Player) -> None:
    waiter.send(_DECLINED)
    waiter.set_idle(True)
