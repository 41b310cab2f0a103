"""What one person knows of the table, and the score of all their matches."""

from collections import deque
from collections.abc import Sequence
from time import monotonic
from typing import NamedTuple

from drawpoker.client.messages import (
    Acted,
    BetTurn,
    Deal,
    Drawn,
    End,
    Message,
    Opponent,
    Reconnected,
    Result,
    Start,
    Turn,
)
from drawpoker.common.advice.judge import Judged
from drawpoker.common.match.record import HandRecord, SeatRecord, in_seat_order
from drawpoker.common.rules.betting import VARIANTS, Spot, limit_spots
from drawpoker.common.rules.ranking import Category, category_of, fast_strength
from drawpoker.common.rules.score import NO_SCORE, Score
from drawpoker.common.solution.situation import Situation

_MOST_PAST_HANDS = 50


class PastHand(NamedTuple):
    number: int  # of those played since the client started
    opponent: str
    result: Result
    moves: Sequence[Judged]  # the person's own


class TableState:
    def __init__(self, game: str, name: str) -> None:
        self.game = game
        self.has_bets = VARIANTS[game].has_bets
        self.name = name
        self.opponent = ""
        self.is_shared = False  # in hotseat, where each deal comes face down
        self.is_solo = False
        self.start: Start | None = None
        self.end: End | None = None
        self.away_until: float | None = None
        self.since = monotonic()  # the last thing that happened in the hand
        self.past: list[tuple[str, Score]] = []  # earlier opponents
        self.past_hands: deque[PastHand] = deque(maxlen=_MOST_PAST_HANDS)  # the latest first
        self.heading: tuple[str, str] | None = None  # a drill's, in place of the hand and the score
        self._earlier = self._score = NO_SCORE
        self.clear_hand()

    def _new_opponent(self) -> None:
        self.past.append((self.opponent, self.total))
        self._earlier = self._score = NO_SCORE
        self.clear_hand()

    def clear_hand(self) -> None:
        self.hand = 0
        self.is_first = False
        self.is_covered = self.is_shared
        self.cards: tuple[int, ...] = ()
        self.new: tuple[int, ...] = ()
        self.drew: int | None = None
        self.opponent_drew: int | None = None
        self._deal: Deal | None = None
        self.was_late = False  # then the clock made one of this hand's moves
        self.spot: Spot = VARIANTS[self.game].opening
        self.result: Result | None = None
        self.deadline: float | None = None  # of our own turn

    def show_position(self, situation: Situation) -> None:
        """Lay out a decision that is no part of a match."""
        self.clear_hand()
        self.cards, self.is_first = situation.cards, situation.player == 1
        self.drew, self.opponent_drew = situation.drew, situation.opponent_drew
        if self.has_bets:
            self.spot = situation.spot

    @property
    def names(self) -> tuple[str, str]:
        return self.name, self.opponent

    @property
    def seat(self) -> int:
        return self.start.seat if self.start else 0

    @property
    def result_ends_it(self) -> bool:
        """A match of one hand, played out, needs no other verdict than that hand's."""
        return bool(self.start and self.start.hands == 1 and self.result)

    @property
    def total(self) -> Score:
        """Every hand played out against this opponent. A forfeit adds none."""
        return self._earlier + self._score

    @property
    def played(self) -> int:
        return self.total.hands

    @property
    def turn_seconds(self) -> float | None:
        return self.start.turn_seconds if self.start else None

    @property
    def is_rated(self) -> bool:
        return bool(self.start and self.start.rated)

    @property
    def is_playing(self) -> bool:
        return bool(self.start and not self.end)

    @property
    def is_drawing(self) -> bool:
        return self.spot.after_draw and None in (self.drew, self.opponent_drew)

    @property
    def my_move(self) -> bool | None:
        """None when it is nobody's."""
        if not self.cards or self.result or self.end or self.spot.folded:
            return None
        if self.is_drawing:
            return self.drew is None if self.is_first else self.opponent_drew is not None
        return (self.spot.player == 1) == self.is_first if self.spot.player else None

    def see(self, message: Message, arrived: float) -> None:
        seat = self.seat
        match message:
            case Start():
                if self.start and self.start.opponent != message.opponent:
                    self._new_opponent()
                self._earlier, self._score = self.total, message.score
                self.start, self.end, self.away_until = message, None, None
                self.result, self._deal = None, None
            case Deal():
                self.clear_hand()
                self._deal, self.hand, self.cards = message, message.hand, message.cards
                self.is_first = message.first == seat
            case Turn() | BetTurn():
                self._score, self.cards = message.score, message.cards
                if message.seconds is not None:
                    self.deadline = arrived + message.seconds
            case Drawn() if message.seat == seat:
                self.drew, self.deadline = message.count, None
                self.cards, self.new = message.cards, message.new
            case Drawn():
                self.opponent_drew = message.count
            case Acted():
                self.spot, self.deadline = limit_spots()[message.betting], None
            case Result():
                self.result, self._score, self.hand = message, message.score, message.hand
                self.cards = message.mine.cards or self.cards
                if message.theirs.cards:
                    self.is_covered = False
            case Opponent(status, seconds):
                self.away_until = arrived + (seconds or 0) if status == "away" else None
            case Reconnected():
                self.away_until = None  # the dealer says so again if it still holds
            case End():
                self.end, self.away_until = message, None
        if isinstance(message, Drawn | Acted) and message.seat == seat:
            self.was_late |= message.timed_out
        if isinstance(message, Deal | Drawn | Acted | Result):
            self.since = arrived

    def record(self, result: Result) -> HandRecord:
        """Return what this person saw of the hand that has just ended."""
        mine = theirs = SeatRecord()
        if self._deal and self._deal.hand == result.hand:  # or it was played while we were away
            final = () if self.drew is None else self.cards
            mine = SeatRecord(self._deal.cards, self.new, final, self.drew)
            theirs = SeatRecord(drew=self.opponent_drew)
        won = result.won if result.seat == 1 else -result.won
        seats = in_seat_order(result.seat, mine, theirs)
        return HandRecord(result.hand, seats, result.betting, result.winner, won)


def rare_kind(state: TableState) -> Category | None:
    """Return the kind of the showdown's best hand, if it is a Straight or better."""
    if not state.result or not state.result.theirs.cards:
        return None
    kind = category_of(max(map(fast_strength, (state.cards, state.result.theirs.cards))))
    return kind if kind <= Category.STRAIGHT else None
