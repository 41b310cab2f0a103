"""All that the games need of whoever is at the other end."""

from typing import Protocol

from drawpoker.common.protocol.errors import ProtocolError


class Player(Protocol):
    def send(self, text: str) -> None: ...

    def refuse(self, error: ProtocolError) -> None:
        """Report an error, and hang up if it is fatal."""

    def set_idle(self, idle: bool) -> None:
        """Start or stop the limit on neither waiting nor playing."""
