"""What a connection yields. Pairs are in seat order."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, Self, cast

from drawpoker.common.rules.betting import ACTIONS, limit_spots
from drawpoker.common.rules.cards import (
    CODES,
    SUIT_CODES,
    check_card,
    check_hand,
    parse_card,
    parse_cards,
)
from drawpoker.common.rules.ranking import Category, category_of, fast_strength, showdown_order
from drawpoker.common.rules.score import NO_SCORE, Score
from drawpoker.common.rules.words import describe
from drawpoker.common.solution.situation import Situation

Fairness = Literal["verified", "seeded", "mismatch"]


class Card(int):
    """A card number that prints as its code: Card("QH") == 49."""

    __slots__ = ()

    def __new__(cls, card: int | str) -> Self:
        return super().__new__(cls, parse_card(card) if isinstance(card, str) else check_card(card))

    @property
    def rank(self) -> int:
        """2 to 10, then 11 for a Jack up to 14 for an Ace."""
        return self % 13 + 2

    @property
    def suit(self) -> str:
        """One of S, C, D and H."""
        return SUIT_CODES[self // 13]

    def __repr__(self) -> str:
        return CODES[self]


_CARDS = tuple(map(Card, range(52)))


def as_cards(numbers: Iterable[int]) -> tuple[Card, ...]:
    return tuple([_CARDS[number] for number in numbers])


def checked_cards(cards: Iterable[int | str]) -> list[int]:
    return [int(card if type(card) is Card else Card(card)) for card in cards]


def checked_action(action: object) -> str:
    if not isinstance(action, str) or action not in ACTIONS.values():
        raise ValueError('an action is "fold", "call" (also to check) or "raise" (also to bet)')
    return action


def _parsed_hand(text: str) -> tuple[Card, ...]:
    return as_cards(showdown_order(check_hand(parse_cards(text))))


@dataclass(frozen=True, slots=True)
class Hand:
    """After a fold, one that you have not seen has no cards and no category."""

    cards: tuple[Card, ...]
    category: Category | None
    description: str


def hand_of(cards: tuple[Card, ...]) -> Hand:
    if not cards:
        return Hand((), None, "not shown")
    value = fast_strength(cards)
    return Hand(cards, category_of(value), describe(value))


@dataclass(frozen=True, slots=True)
class Waiting:
    """Nobody else is at the table yet."""

    table: str | None
    game: str = "draw"


@dataclass(frozen=True, slots=True)
class OtherGame:
    """Someone waits at your table, but for this game."""

    game: str


@dataclass(frozen=True, slots=True)
class Start:
    """You are paired."""

    match: int
    seat: int
    players: tuple[str, str]
    hands: int
    seeded: bool
    game: str = "draw"
    turn_seconds: float | None = None
    # These two change only when poker-client takes a seat back.
    resumed: bool = False
    score: Score = NO_SCORE
    # These two only at a club.
    rated: bool = False
    opponent_kind: str | None = None  # guest, person, bot or house

    @property
    def opponent(self) -> str:
        return self.players[2 - self.seat]


@dataclass(frozen=True, slots=True)
class Deal:
    """Your five cards. `first` is the seat that draws first."""

    hand: int
    first: int
    cards: tuple[Card, ...]


@dataclass(frozen=True, slots=True)
class Turn:
    """Your exchange is due."""

    hand: int
    cards: tuple[Card, ...]
    opponent_drew: int | None
    seconds: float | None
    score: Score
    betting: str = ""
    pot: int = 0

    @classmethod
    def of(cls, cards: str, opponent_drew: int | None = None, betting: str = "") -> Self:
        """Make a turn for a test: Turn.of("KC QH 5D 4D 2H")."""
        if betting and (betting not in limit_spots() or betting[-1] != "/"):
            raise ValueError(f"no exchange follows the betting {betting!r}")
        situation = Situation(_parsed_hand(cards), False, betting, None, opponent_drew)
        return cast(Self, turn_at(situation))


@dataclass(frozen=True, slots=True)
class BetTurn:
    """Your bet is due."""

    hand: int
    betting: str
    cards: tuple[Card, ...]
    first: int  # the seat that draws first, and has the big blind
    pot: int
    to_call: int
    legal: tuple[str, ...]
    opponent_drew: int | None
    seconds: float | None
    seat: int  # yours
    drew: int | None
    score: Score

    @classmethod
    def of(cls, cards: str, betting: str = "", drew: int = 3, opponent_drew: int = 3) -> Self:
        """Make a turn for a test: BetTurn.of("JS JC KC QH 7H", "rc/r")."""
        spot = limit_spots().get(betting)
        if not spot or not spot.player:
            raise ValueError(f"no bet follows the betting {betting!r}")
        mine, theirs = (drew, opponent_drew) if spot.after_draw else (None, None)
        return cast(Self, turn_at(Situation(_parsed_hand(cards), True, betting, mine, theirs)))


def turn_at(situation: Situation) -> Turn | BetTurn:
    """Ask for a decision as in a match's first hand. `situation_at` is the way back."""
    cards, spot = as_cards(situation.cards), situation.spot
    if not situation.is_bet:
        pot = spot.pot if situation.is_limit else 0
        return Turn(1, cards, situation.opponent_drew, None, NO_SCORE, spot.betting, pot)
    return BetTurn(
        hand=1,
        betting=spot.betting,
        cards=cards,
        first=1,
        pot=spot.pot,
        to_call=spot.to_call,
        legal=spot.legal,
        opponent_drew=situation.opponent_drew,
        seconds=None,
        seat=spot.player,
        drew=situation.drew,
        score=NO_SCORE,
    )


@dataclass(frozen=True, slots=True)
class Acted:
    """A fold, call or raise, with the betting and the pot after it."""

    hand: int
    seat: int
    action: str
    betting: str
    pot: int
    timed_out: bool


@dataclass(frozen=True, slots=True)
class Drawn:
    """An exchange. `cards` and `new` are empty for the opponent's."""

    hand: int
    seat: int
    count: int
    timed_out: bool
    cards: tuple[Card, ...]
    new: tuple[Card, ...]


@dataclass(frozen=True, slots=True)
class Result:
    """A hand is over. `winner` is a seat, or 0 for a tie."""

    hand: int
    seat: int  # yours
    winner: int
    mine: Hand
    theirs: Hand
    score: Score
    betting: str = ""
    won: int = 0  # your net chips
    first: int = 1  # the seat that draws first, and has the big blind
    drew: int | None = None  # None if the hand ended before the draw, or you missed it
    opponent_drew: int | None = None


@dataclass(frozen=True, slots=True)
class End:
    """The match is over, and its shuffle has been checked."""

    seat: int  # yours
    reason: str
    cause: str | None
    winner: int
    score: Score
    deal: Fairness
    mismatch: str | None
    game: str = "draw"


@dataclass(frozen=True, slots=True)
class Opponent:
    """The opponent is away, or back."""

    status: str
    seconds: float | None


@dataclass(frozen=True, slots=True)
class Rematch:
    """News of your last opponent."""

    status: str  # "offered", or "declined" when the other has gone
    cause: str | None = field(default=None, compare=False)  # why, if the dealer says


@dataclass(frozen=True, slots=True)
class Said:
    """A line of talk, from either seat."""

    seat: int
    text: str


@dataclass(frozen=True, slots=True)
class Refusal:
    """An error that is not fatal: nothing changed."""

    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Reconnecting:
    """The connection is lost or silent, and is being opened again."""

    reason: str
    seconds: float


@dataclass(frozen=True, slots=True)
class Reconnected:
    """The dealer has answered again."""


Message = (
    Waiting
    | OtherGame
    | Start
    | Deal
    | Turn
    | Drawn
    | BetTurn
    | Acted
    | Result
    | End
    | Opponent
    | Rematch
    | Said
    | Refusal
    | Reconnecting
    | Reconnected
)
