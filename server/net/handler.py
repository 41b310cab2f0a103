"""What a listener is given to make sense of its peers' messages."""

from typing import Protocol

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields
from drawpoker.server.play.player import Player


class Handler(Protocol):
    def handle(self, player: Player, message: Fields) -> None:
        """Act on a message, or raise ProtocolError."""

    def refused(self, player: Player, error: ProtocolError) -> None: ...

    def lost(self, player: Player) -> None: ...

    def abandon_all(self) -> None: ...
