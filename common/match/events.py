"""What happens in a match, with nothing hidden. The dealer's `views.py` decides who is told what.

Pairs are in seat order, and scores and chips are seat 1's.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from drawpoker.common.match.record import HandRecord, SeatRecord
from drawpoker.common.rules.betting import VARIANTS, Spot
from drawpoker.common.rules.cards import Cards
from drawpoker.common.rules.ranking import Holding
from drawpoker.common.rules.score import Score

Kind = Literal["guest", "person", "bot", "house"]


class ClubTerms(NamedTuple):
    kinds: tuple[Kind, Kind]
    is_rated: bool
    is_ladder: bool  # the club has made this pair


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
    entropy_hashes: tuple[bytes | None, bytes | None] = None, None
    tokens: tuple[str, str] = "", ""
    tickets: tuple[bytes | None, bytes | None] = None, None
    time: str = ""  # of the start, in ISO 8601
    club: ClubTerms | None = None

    @property
    def has_bets(self) -> bool:
        return VARIANTS[self.game].has_bets


class MatchStarted(NamedTuple):
    terms: Terms


class SeatResumed(NamedTuple):
    terms: Terms
    seat: int
    score: Score
    entropy_due: bool


class EntropyGiven(NamedTuple):
    seat: int
    value: bytes


class HandDealt(NamedTuple):
    hand: int
    first: int
    held: tuple[Holding, Holding]
    score: Score  # before it


class TurnDue(NamedTuple):
    hand: int
    seat: int
    is_bet: bool
    cards: Cards
    spot: Spot
    drew: int | None
    opponent_drew: int | None
    seconds: float | None


class BetMade(NamedTuple):
    hand: int
    seat: int
    timed_out: bool
    action: str
    spot: Spot  # that it leads to


class CardsDrawn(NamedTuple):
    hand: int
    seat: int
    timed_out: bool
    discard: Sequence[int]
    new: Cards
    held: Holding


class HandEnded(NamedTuple):
    deal: HandDealt
    moves: Sequence[CardsDrawn | BetMade]
    held: tuple[Holding, Holding]  # shown unless someone has folded
    spot: Spot
    winner: int
    won: int
    score: Score

    def draws(self) -> dict[int, CardsDrawn]:
        """By seat. There are none if the hand ended before the draw."""
        return {move.seat: move for move in self.moves if isinstance(move, CardsDrawn)}

    def record(self) -> HandRecord:
        seats = [SeatRecord(dealt) for dealt, _ in self.deal.held]
        for seat, draw in self.draws().items():
            seats[seat - 1] = SeatRecord(
                seats[seat - 1].dealt, draw.new, draw.held[0], len(draw.new)
            )
        one, two = seats
        return HandRecord(self.deal.hand, (one, two), self.spot.betting, self.winner, self.won)


class MatchEnded(NamedTuple):
    terms: Terms
    reason: str
    cause: str | None
    winner: int
    score: Score
    spot: Spot | None  # of a hand that was cut short
    entropy: tuple[bytes | None, bytes | None]
    moves: Sequence[CardsDrawn | BetMade]  # of that hand


class SeatAway(NamedTuple):
    seat: int
    seconds: float  # for which it is held


class SeatBack(NamedTuple):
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
