"""A seat of a leg, with a port to itself.

So nothing that a bot puts in `join` can change its seat, its name, its opponent or the number of
hands.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.server.contest.legs import Fault
from drawpoker.server.contest.play.referee import Referee
from drawpoker.server.play.lobby import Lobby
from drawpoker.server.play.requests import read_join
from drawpoker.server.play.table import SeatMemory
from drawpoker.server.player import Player


@dataclass
class SeatPort:
    """Takes the bot's `join`, and passes the rest of its messages on to the lobby."""

    seat: int
    game: str
    lobby: Lobby
    referee: Referee
    on_join: Callable[[], None]
    before_leaving: Callable[[], None]  # told before the lobby that this bot may be going
    player: Player | None = None  # once it has joined
    memory: SeatMemory = field(default_factory=SeatMemory)

    def handle(self, player: Player, message: Fields) -> None:
        try:
            if message["type"] == "join":
                self._join(player, message)
            elif message["type"] != "leave" or not self._stops_waiting(player):
                self.lobby.handle(player, message)
        except OSError as error:  # asyncio would take it for the bot's broken connection
            raise RuntimeError(error) from error

    def refused(self, player: Player, error: ProtocolError) -> None:
        self.referee.refused(self.seat, error)
        if error.fatal and player is self.player and not self.referee.started:
            self.player = None
        self.lobby.refused(player, error)

    def lost(self, player: Player) -> None:
        self._stops_waiting(player)
        self.lobby.lost(player)

    def abandon_all(self) -> None:
        self.lobby.abandon_all()

    def has_table(self, player: Player) -> bool:
        return player is self.player

    def _join(self, player: Player, message: Fields) -> None:
        game, referee = read_join(message).game, self.referee
        if referee.over or referee.fault_of(self.seat):
            raise ProtocolError("shutting_down", "this leg is over")
        if self.player:
            raise ProtocolError("wrong_state", "this bot has its seat already")
        if game != self.game:
            referee.blame(self.seat, Fault.WRONG_GAME, f"{game}, not {self.game}")
            self.on_join()
            raise ProtocolError("bad_message", f'"game" must be "{self.game}" in this contest')
        self.player, self.memory.only_turns = player, message.get("only_turns") is True
        self.on_join()
        if not referee.started:
            player.send(encode("waiting", table=None, game=game))

    def _stops_waiting(self, player: Player) -> bool:
        """Someone is going. Return whether that is this seat's bot, before the match."""
        if player is not self.player:
            return False
        self.before_leaving()
        if not self.referee.started:
            self.player = None
        return self.player is None
