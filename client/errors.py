"""What can go wrong at a table."""

from drawpoker.common.console.exit import Failure


class PokerError(Failure):
    """The base of the kit's exceptions."""


class ConnectionFailed(PokerError):
    """The dealer cannot be reached, or sent us away. `code` is its error code, if any."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


class IllegalMove(PokerError):
    """A bot's answer is not cards that it holds."""


class UnfairDeal(PokerError):
    """The cards were not the ones that the dealer committed to."""
