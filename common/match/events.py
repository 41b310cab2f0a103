"""What happens in a match, with nothing hidden. `views.py` decides who is told what.

Pairs are in seat order, and chips are seat 1's. Nobody changes an event; they are not frozen
only because that would make them much slower to build.
"""

from collections.abc import Callable
from dataclasses import dataclass

from drawpoker.common.rules.betting import VARIANTS, Spot
from drawpoker.common.rules.cards import Cards
from drawpoker.common.rules.ranking import Holding


@dataclass(frozen=True, slots=True, eq=False)
class Terms:
    """What is settled when two players are paired."""

    number: int
    table: str | None
    game: str
    players: tuple[str, str]
    hands: int
    seeded: bool
    turn_seconds: float | None
    secret: bytes
    entropy_hashes: tuple[bytes | None, bytes | None]
    tokens: tuple[str, str]
    tickets: tuple[bytes | None, bytes | None] = None, None
    time: str = ""  # of the start, in ISO 8601

    @property
    def has_bets(self) -> bool:
        return VARIANTS[self.game].has_bets


@dataclass(slots=True, eq=False, repr=False)
class MatchStarted:
    terms: Terms


@dataclass(slots=True, eq=False, repr=False)
class SeatResumed:
    terms: Terms
    seat: int
    wins: tuple[int, int]
    ties: int
    chips: int
    entropy_due: bool


@dataclass(slots=True, eq=False, repr=False)
class EntropyGiven:
    seat: int
    value: bytes


@dataclass(slots=True, eq=False, repr=False)
class HandDealt:
    hand: int
    first: int
    held: tuple[Holding, Holding]


@dataclass(slots=True, eq=False, repr=False)
class TurnDue:
    hand: int
    seat: int
    cards: Cards
    opponent_drew: int | None
    seconds: float | None
    spot: Spot


@dataclass(slots=True, eq=False, repr=False)
class BetDue(TurnDue):
    drew: int | None


@dataclass(slots=True, eq=False, repr=False)
class BetMade:
    hand: int
    seat: int
    timed_out: bool
    action: str
    spot: Spot  # that it leads to


@dataclass(slots=True, eq=False, repr=False)
class CardsDrawn:
    hand: int
    seat: int
    timed_out: bool
    discard: list[int]
    new: Cards
    held: Holding


@dataclass(slots=True, eq=False, repr=False)
class HandEnded:
    deal: HandDealt
    moves: list[CardsDrawn | BetMade]
    winner: int
    showdown: tuple[Holding, Holding] | None  # None after a fold
    spot: Spot
    won: int
    wins: tuple[int, int]
    ties: int
    chips: int


@dataclass(slots=True, eq=False, repr=False)
class MatchEnded:
    terms: Terms
    reason: str
    cause: str | None
    winner: int
    wins: tuple[int, int]
    ties: int
    chips: int
    spot: Spot | None  # of a hand that was cut short
    secret: bytes
    entropy: tuple[bytes | None, bytes | None]


@dataclass(slots=True, eq=False, repr=False)
class SeatAway:
    seat: int
    seconds: float  # for which it is held


@dataclass(slots=True, eq=False, repr=False)
class SeatBack:
    seat: int


Event = (
    MatchStarted
    | SeatResumed
    | EntropyGiven
    | HandDealt
    | TurnDue
    | CardsDrawn
    | BetMade
    | HandEnded
    | MatchEnded
    | SeatAway
    | SeatBack
)
# Told of each step of a match before the players are.
Observer = Callable[[Terms, Event], None]
