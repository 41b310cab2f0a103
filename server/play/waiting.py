"""Pair those who name the same table and game, in order of arrival."""

from typing import NamedTuple

from drawpoker.common.protocol.framing import encode
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.server.play.requests import Join
from drawpoker.server.play.seating import REPLACED
from drawpoker.server.play.states import States, Waiting
from drawpoker.server.player import Player


class Waiter(NamedTuple):
    player: Player
    request: Join


class Queue:
    def __init__(self, states: States) -> None:
        self._states = states
        self._waiters: dict[tuple[str | None, str], Waiter] = {}  # by table and game

    def meet(self, waiter: Waiter) -> tuple[Waiter, Waiter] | None:
        """Return the two seats of a match, if one can start."""
        request = waiter.request
        if earlier := self._waiters.get((request.table, request.game)):
            if not request.ticket or earlier.request.ticket != request.ticket:
                return earlier, waiter
            self.withdraw(earlier.player)
            earlier.player.refuse(REPLACED)
        return None

    def add(self, waiter: Waiter) -> None:
        player, request = waiter
        self._waiters[request.table, request.game] = waiter
        self._states.enter(player, Waiting(request))
        # Friends who ask for different games would wait for each other for ever.
        for game in VARIANTS.keys() - {request.game} if request.table is not None else ():
            if other := self._waiters.get((request.table, game)):
                player.send(encode("other_game", game=game))
                other.player.send(encode("other_game", game=request.game))

    def withdraw(self, player: Player) -> None:
        if isinstance(state := self._states.of(player), Waiting):
            del self._waiters[state.request.table, state.request.game]
            self._states.make_idle(player)
