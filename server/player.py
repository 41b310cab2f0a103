"""All that the games need of a connection, and a connection of the games."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields

Work = Callable[[], Awaitable[None]]


class Player(Protocol):
    def send(self, text: str) -> None: ...

    def refuse(self, error: ProtocolError) -> None:
        """Report an error, and hang up if it is fatal."""

    def set_idle(self, idle: bool) -> None:
        """Start or stop the limit on neither waiting nor playing."""


class Visitor(Player, Protocol):
    """A player who has come over the network."""

    network: str  # all that counts as one address

    @property
    def is_private(self) -> bool:
        """Is the connection encrypted, or within this machine?"""


class Handler(Protocol):
    """What a listener is given to make sense of its peers' messages."""

    def handle(self, player: Visitor, message: Fields) -> Work | None:
        """Act on a message, or raise ProtocolError. Their next waits for any work returned."""

    def refused(self, player: Player, error: ProtocolError) -> None: ...

    def lost(self, player: Player) -> None: ...

    def abandon_all(self) -> None: ...

    def has_table(self, player: Player) -> bool:
        """Are they in a match, between two with people who are still there, or signed in?"""
