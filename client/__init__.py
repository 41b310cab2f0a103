"""The bot kit. The names in `__all__` are public; everything else may change."""

from drawpoker.client.bots.kit import play
from drawpoker.client.errors import ConnectionFailed, IllegalMove, PokerError, UnfairDeal
from drawpoker.client.messages import (
    Acted,
    BetTurn,
    Card,
    Deal,
    Drawn,
    End,
    Opponent,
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
from drawpoker.client.net.connection import Connection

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
    "play",
]
