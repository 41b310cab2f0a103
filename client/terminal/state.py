"""What one person knows of the table, and the score of the evening."""

from dataclasses import astuple
from time import monotonic

from drawpoker.client.messages import (
    Acted,
    BetTurn,
    Deal,
    Drawn,
    End,
    Message,
    Opponent,
    Result,
    Score,
    Start,
    Turn,
)
from drawpoker.common.rules.betting import VARIANTS, Spot, limit_spots
from drawpoker.common.rules.ranking import Category, category_of, fast_strength

_NO_SCORE = Score(0, 0, 0)


def hands_in(score: Score) -> int:
    return score.wins + score.losses + score.ties


class TableState:
    def __init__(self, game: str, name: str) -> None:
        self.game = game
        self.has_bets = VARIANTS[game].has_bets
        self.name = name
        self.opponent = ""
        self.is_shared = False  # in hotseat, where each deal comes face down
        self.start: Start | None = None
        self.end: End | None = None
        self.away_until: float | None = None
        self.turn_seconds: float | None = None  # an old dealer tells it only in our own turns
        self.since = monotonic()  # the last thing that happened in the hand
        self.past: list[tuple[str, Score]] = []  # earlier opponents
        self._earlier = self._score = _NO_SCORE
        self._clear()

    def new_evening(self) -> None:
        self.past.append((self.opponent, self.total))
        self._earlier = self._score = _NO_SCORE
        self._clear()

    def _clear(self) -> None:
        self.hand = 0
        self.is_first = False
        self.is_covered = self.is_shared
        self.cards: tuple[int, ...] = ()
        self.new: tuple[int, ...] = ()
        self.drew: dict[bool, int] = {}  # by whether it was we who drew
        self.spot: Spot = VARIANTS[self.game].opening
        self.result: Result | None = None
        self.deadline: float | None = None  # of our own turn

    @property
    def total(self) -> Score:
        """Every hand played out against this opponent. A forfeit adds none."""
        return Score(*map(sum, zip(astuple(self._earlier), astuple(self._score), strict=True)))

    @property
    def played(self) -> int:
        return hands_in(self.total)

    @property
    def is_drawing(self) -> bool:
        return self.spot.after_draw and len(self.drew) < 2

    @property
    def my_move(self) -> bool | None:
        """None when it is nobody's."""
        if not self.cards or self.result or self.end or self.spot.folded:
            return None
        if self.is_drawing:
            return self.is_first != bool(self.drew)
        return (self.spot.player == 1) == self.is_first if self.spot.player else None

    def see(self, message: Message, arrived: float) -> None:
        seat = self.start.seat if self.start else 0
        match message:
            case Start():
                if self.start and self.start.opponent != message.opponent:
                    self.new_evening()
                self._earlier, self._score = self.total, message.score
                self.start, self.end, self.away_until = message, None, None
                self.result, self.turn_seconds = None, message.turn_seconds
            case Deal():
                self._clear()
                self.hand, self.cards = message.hand, message.cards
                self.is_first = message.first == seat
            case Turn() | BetTurn():
                self._score, self.cards = message.score, message.cards
                if message.seconds is not None:
                    self.deadline = arrived + message.seconds
                    self.turn_seconds = max(message.seconds, self.turn_seconds or 0)
            case Drawn():
                self.drew[message.seat == seat], self.deadline = message.count, None
                if message.cards:
                    self.cards, self.new = message.cards, message.new
            case Acted():
                self.spot, self.deadline = limit_spots()[message.betting], None
            case Result():
                self.result, self._score, self.hand = message, message.score, message.hand
                self.cards = message.mine.cards or self.cards
                self.is_covered &= not message.theirs.cards
            case Opponent(status, seconds):
                self.away_until = arrived + (seconds or 0) if status == "away" else None
            case End():
                self.end, self.away_until = message, None
        if isinstance(message, Deal | Drawn | Acted | Result):
            self.since = arrived


def rare_kind(state: TableState) -> Category | None:
    """Return the kind of the showdown's best hand, if it is a Straight or better."""
    if not state.result or not state.result.theirs.cards:
        return None
    kind = category_of(max(map(fast_strength, (state.cards, state.result.theirs.cards))))
    return kind if kind <= Category.STRAIGHT else None
