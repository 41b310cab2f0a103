"""Pair those who name the same table and game, in order of arrival."""

from typing import NamedTuple

from drawpoker.common.protocol.framing import encode
from drawpoker.common.protocol.limits import name_key
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.server.play.requests import Join
from drawpoker.server.play.seating import REPLACED
from drawpoker.server.play.states import States, Waiting
from drawpoker.server.player import Player


class Waiter(NamedTuple):
    player: Player
    request: Join


def may_meet(one: Join, two: Join) -> bool:
    """At a club's open table, a member meets only their own sort, and nobody who is blocked."""
    if one.table is not None or one.kind == two.kind == "guest":
        return True
    is_blocked = name_key(one.name) in two.blocked or name_key(two.name) in one.blocked
    return one.is_bot == two.is_bot and not is_blocked


class Queue:
    def __init__(self, states: States) -> None:
        self._states = states
        self._waiters: dict[tuple[str | None, str], dict[Player, Join]] = {}  # by table and game

    def at(self, table: str | None, game: str) -> list[Waiter]:
        return [Waiter(*one) for one in self._waiters.get((table, game), {}).items()]

    def meet(self, waiter: Waiter) -> tuple[Waiter, Waiter] | None:
        """Return the two seats of a match, if one can start."""
        request = waiter.request
        for earlier in self.at(request.table, request.game):
            if request.ticket and earlier.request.ticket == request.ticket:
                self.withdraw(earlier.player)
                earlier.player.refuse(REPLACED)
            elif may_meet(earlier.request, request):
                return earlier, waiter
        return None

    def add(self, waiter: Waiter) -> None:
        player, request = waiter
        self._waiters.setdefault((request.table, request.game), {})[player] = request
        self._states.enter(player, Waiting(request))
        # Friends who ask for different games would wait for each other for ever.
        for game in VARIANTS.keys() - {request.game} if request.table is not None else ():
            for other in self.at(request.table, game):
                player.send(encode("other_game", game=game))
                other.player.send(encode("other_game", game=request.game))

    def withdraw(self, player: Player) -> None:
        if isinstance(state := self._states.of(player), Waiting):
            del self._waiters[place := (state.request.table, state.request.game)][player]
            if not self._waiters[place]:
                del self._waiters[place]
            self._states.make_idle(player)
