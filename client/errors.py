"""What can go wrong at a table."""

import sys

from drawpoker.common.errors import Failure
from drawpoker.common.protocol.framing import Fields


class PokerError(Failure):
    """The base of the kit's exceptions."""


class ConnectionFailed(PokerError):
    """The dealer cannot be reached, or sent us away. `code` is its error code, if any."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


class Refused(PokerError):
    """A club will not do what was asked, and the connection goes on. `code` says why."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


class Declined(PokerError):
    """A challenge or a rematch leads to no match. `cause` says why, if the dealer has."""

    def __init__(self, cause: str | None) -> None:
        super().__init__(f"there is no match ({cause})")
        self.cause = cause


class IllegalMove(PokerError):
    """A bot's answer is not cards that it holds, or not a bet that it may make."""

    request: Fields | None = None  # not public: the answer as a message, for a dealer to refuse


class BotCrashed(PokerError):
    """A bot's file has raised an exception. `trace` is its author's own traceback."""

    def __init__(self, message: str, trace: str = "") -> None:
        super().__init__(message)
        self.trace = trace

    def report(self, prog: str) -> None:
        print(self.trace, end="", file=sys.stderr)


class UnfairDeal(PokerError):
    """The cards were not the ones that the dealer committed to."""
