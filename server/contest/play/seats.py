"""Seat a leg's two bots by the port that they come in by.

Each bot gets a port to itself, so nothing that a bot puts in `join` can change its
seat, its name, its opponent or the number of hands.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from drawpoker.client.bots.host import ONLY_TURNS
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields
from drawpoker.server.contest.legs import Fault
from drawpoker.server.contest.play.referee import Referee
from drawpoker.server.play.lobby import Lobby
from drawpoker.server.play.requests import Join
from drawpoker.server.play.waiting import Waiter
from drawpoker.server.player import Player


class SeatByPort:
    """The pairing policy of one leg."""

    def __init__(
        self, game: str, names: Sequence[str], referee: Referee, on_wait: Callable[[], None]
    ) -> None:
        self._game = game
        self._names = names
        self._referee = referee
        self._on_wait = on_wait
        self._seats: dict[Player, int] = {}
        self._only_turns: dict[int, bool] = {}
        self._waiting: dict[int, Waiter] = {}

    def joined(self, player: Player, seat: int, only_turns: bool) -> None:
        self._seats[player], self._only_turns[seat] = seat, only_turns

    def knows(self, player: Player) -> bool:
        return player in self._seats

    def has_joined(self, seat: int) -> bool:
        return self._referee.started or seat in self._waiting

    def meet(self, waiter: Waiter) -> tuple[Waiter, Waiter] | None:
        seat = self._seats[waiter.player]
        if self._referee.over or self._referee.fault_of(seat):
            raise ProtocolError("shutting_down", "this leg is over")
        if self.has_joined(seat):
            raise ProtocolError("wrong_state", "this bot has its seat already")
        if waiter.request.game != self._game:
            self._referee.blame(seat, Fault.WRONG_GAME, f"{waiter.request.game}, not {self._game}")
            self._on_wait()
            raise ProtocolError("bad_message", f'"game" must be "{self._game}" in this contest')
        request = Join(self._names[seat - 1], game=self._game, only_turns=self._only_turns[seat])
        self._waiting[seat] = Waiter(waiter.player, request)
        if len(self._waiting) == 2 and not self._referee.fault_of(3 - seat):
            return self._waiting[1], self._waiting[2]
        self._on_wait()
        return None

    def is_waiting(self, player: Player) -> bool:
        return any(waiter.player is player for waiter in self._waiting.values())

    def waiting_at(self, table: str, game: str) -> None:
        """A leg has no named tables."""

    def withdraw(self, player: Player) -> None:
        if self.is_waiting(player):
            del self._waiting[self._seats[player]]

    def closed(self, player: Player) -> None:
        self._seats.pop(player, None)


@dataclass(frozen=True)
class SeatPort:
    """Stands between one bot's port and the lobby, and knows whose messages pass."""

    seat: int
    lobby: Lobby
    policy: SeatByPort
    referee: Referee
    before_leaving: Callable[[], None]  # told before the lobby that this bot may be going

    def handle(self, player: Player, message: Fields) -> None:
        if message["type"] == "join":
            self.policy.joined(player, self.seat, message.get(ONLY_TURNS) is True)
            message = {**message, "rematch": None}
        elif message["type"] == "leave":
            self.before_leaving()
        self.lobby.handle(player, message)

    def refused(self, player: Player, error: ProtocolError) -> None:
        self.referee.refused(self.seat, error)
        self.lobby.refused(player, error)

    def lost(self, player: Player) -> None:
        if self.policy.knows(player):
            self.before_leaving()
        self.lobby.lost(player)
        self.policy.closed(player)

    def abandon_all(self) -> None:
        self.lobby.abandon_all()
