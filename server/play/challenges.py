"""Wishes to play one certain opponent. A rematch is one, with words of its own on the wire."""

from functools import partial

from drawpoker.common.protocol.framing import encode
from drawpoker.server.clock import Clock
from drawpoker.server.play.states import Challenging, States, Waiting
from drawpoker.server.play.waiting import Waiter, may_meet
from drawpoker.server.player import Player


def declined_line(name: str | None, cause: str | None) -> str:
    """A rematch names nobody. `cause` is why there is no match, if we know."""
    if name is None:
        return encode("rematch", status="declined", cause=cause)
    return encode("declined", name=name, cause=cause)


class Challenges:
    def __init__(self, states: States, clock: Clock) -> None:
        self._states = states
        self._clock = clock
        self._challengers: dict[Player, dict[Player, None]] = {}  # by whom they wait for
        self._tickets: dict[bytes, Player] = {}
        self.holder_of = self._tickets.get

    def of(self, player: Player) -> Challenging | None:
        return state if isinstance(state := self._states.of(player), Challenging) else None

    def challengers_of(self, player: Player) -> list[Player]:
        return [*self._challengers.get(player, ())]

    def crossing(self, waiter: Waiter, opponent: Player) -> Waiter | None:
        """Return the opponent's own wish, if it and this one make a match of the two."""
        (player, request), state = waiter, self._states.of(opponent)
        if not isinstance(state, Waiting | Challenging) or state.request.game != request.game:
            return None
        theirs, asks_for_them = state.request, request.rematch or request.opponent is not None
        if isinstance(state, Waiting):
            agrees = request.rematch and may_meet(request, theirs)
        elif state.opponent is not player or state.is_away:
            agrees = False
        else:
            agrees = asks_for_them or (theirs.rematch and may_meet(request, theirs))
        return Waiter(opponent, theirs) if agrees else None

    def make(self, waiter: Waiter, opponent: Player, seconds: float = 0) -> None:
        """Tell the opponent. With `seconds`, it expires."""
        player, request = waiter
        timer = None
        if seconds:
            timer = self._clock.call_later(seconds, partial(self.decline, player, "expired"))
        self._states.enter(player, Challenging(request, opponent, timer))
        self._challengers.setdefault(opponent, {})[player] = None
        if request.ticket:
            self._tickets[request.ticket] = player
        if request.opponent is None:
            opponent.send(encode("rematch", status="offered"))
        else:
            opponent.send(request.challenged_line(seconds))

    def redirect(self, old: Player, new: Player) -> None:
        """One who is challenged has come back on a new connection."""
        for player in self._challengers.pop(old, ()):
            if challenge := self.of(player):
                self._states.enter(player, challenge._replace(opponent=new))
                self._challengers.setdefault(new, {})[player] = None

    def take(self, player: Player) -> Challenging | None:
        """End a player's challenge, if there is one, and tell nobody."""
        if challenge := self.of(player):
            request, opponent, timer, _ = challenge
            del self._challengers[opponent][player]
            if not self._challengers[opponent]:
                del self._challengers[opponent]
            self._tickets.pop(request.ticket or b"", None)
            if timer:
                timer.cancel()
            self._states.make_idle(player)
        return challenge

    def withdraw(self, player: Player) -> None:
        if (challenge := self.take(player)) and challenge.request.opponent is not None:
            challenge.opponent.send(encode("withdrawn", name=challenge.request.name))

    def decline(self, player: Player, cause: str) -> None:
        """Tell one who has made a challenge that it is over."""
        if challenge := self.of(player):
            self.withdraw(player)
            player.send(declined_line(challenge.request.opponent, cause))
