"""The bot kit. The names in `__all__` are public; everything else may change."""

from typing import TYPE_CHECKING

from drawpoker.client.errors import ConnectionFailed, IllegalMove, PokerError, UnfairDeal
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
from drawpoker.common.lazy import lazy_names
from drawpoker.common.stats import Outcome

if TYPE_CHECKING:
    from drawpoker.client.bots.builtin import built_in
    from drawpoker.client.bots.local import simulate, turn_of
    from drawpoker.client.bots.remote import play
    from drawpoker.client.net.connection import Connection
else:
    __getattr__ = lazy_names(
        globals(),
        {
            "built_in": "client.bots.builtin",
            "turn_of": "client.bots.local",
            "play": "client.bots.remote",
            "simulate": "client.bots.local",
            "Connection": "client.net.connection",
        },
    )

__all__ = [
    "Acted",
    "BetTurn",
    "Card",
    "Connection",
    "ConnectionFailed",
    "Deal",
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
