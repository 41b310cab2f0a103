"""What happens in a match, with nothing hidden. `views.py` decides who is told what.

Pairs are in seat order. Nobody changes an event; they are not frozen only because that would
make them much slower to build.
"""

from collections.abc import Callable
from dataclasses import dataclass

from drawpoker.common.rules.cards import Cards
from drawpoker.common.rules.ranking import Holding


@dataclass(frozen=True, slots=True, eq=False)
class Terms:
    """What is settled when two players are paired."""

    number: int
    table: str | None
    players: tuple[str, str]
    hands: int
    seeded: bool
    turn_seconds: float | None
    secret: bytes
    entropy_hashes: tuple[bytes | None, bytes | None]
    tokens: tuple[str, str]


@dataclass(slots=True)
class MatchStarted:
    terms: Terms


@dataclass(slots=True)
class SeatResumed:
    terms: Terms
    seat: int
    wins: tuple[int, int]
    ties: int
    entropy_due: bool


@dataclass(slots=True)
class HandDealt:
    hand: int
    first: int
    held: tuple[Holding, Holding]


@dataclass(slots=True)
class TurnDue:
    hand: int
    seat: int
    cards: Cards
    opponent_drew: int | None
    seconds: float | None


@dataclass(slots=True)
class CardsDrawn:
    hand: int
    seat: int
    timed_out: bool
    discard: list[int]
    new: Cards
    held: Holding


@dataclass(slots=True)
class HandEnded:
    deal: HandDealt
    moves: list[CardsDrawn]
    winner: int
    showdown: tuple[Holding, Holding]
    wins: tuple[int, int]
    ties: int


@dataclass(slots=True)
class MatchEnded:
    reason: str
    cause: str | None
    winner: int
    wins: tuple[int, int]
    ties: int
    secret: bytes
    entropy: tuple[bytes | None, bytes | None]


@dataclass(slots=True)
class SeatAway:
    seat: int
    seconds: float  # for which it is held


@dataclass(slots=True)
class SeatBack:
    seat: int


Event = (
    MatchStarted
    | SeatResumed
    | HandDealt
    | TurnDue
    | CardsDrawn
    | HandEnded
    | MatchEnded
    | SeatAway
    | SeatBack
)
# Told of each step of a match before the players are.
Observer = Callable[[Terms, Event], None]
