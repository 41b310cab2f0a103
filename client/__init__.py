"""The bot kit. The names in `__all__` are public; everything else may change."""

from importlib import import_module
from typing import TYPE_CHECKING

from drawpoker.client.errors import (
    ConnectionFailed,
    Declined,
    IllegalMove,
    PokerError,
    Refused,
    UnfairDeal,
)
from drawpoker.client.messages import (
    Acted,
    BetTurn,
    Card,
    Deal,
    Drawn,
    End,
    Opponent,
    OtherGame,
    Reconnected,
    Reconnecting,
    Refusal,
    Rematch,
    Result,
    Said,
    Start,
    Turn,
    Waiting,
)
from drawpoker.common.stats import Outcome

if TYPE_CHECKING:
    from drawpoker.client.bots.builtin import built_in
    from drawpoker.client.bots.local import simulate, turn_of
    from drawpoker.client.bots.remote import play
    from drawpoker.client.net.club import Challenge, ClubConnection
    from drawpoker.client.net.connection import Connection
else:
    # These are slow to import, and a bot that only names the messages needs none of them.
    _HOMES = {
        "built_in": "bots.builtin",
        "simulate": "bots.local",
        "turn_of": "bots.local",
        "play": "bots.remote",
        "Connection": "net.connection",
        "Challenge": "net.club",
        "ClubConnection": "net.club",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


__all__ = [
    "Acted",
    "BetTurn",
    "Card",
    "Challenge",
    "ClubConnection",
    "Connection",
    "ConnectionFailed",
    "Deal",
    "Declined",
    "Drawn",
    "End",
    "IllegalMove",
    "Opponent",
    "OtherGame",
    "Outcome",
    "PokerError",
    "Reconnected",
    "Reconnecting",
    "Refusal",
    "Refused",
    "Rematch",
    "Result",
    "Said",
    "Start",
    "Turn",
    "UnfairDeal",
    "Waiting",
    "built_in",
    "play",
    "simulate",
    "turn_of",
]
