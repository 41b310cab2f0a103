"""What one player's moves have cost, for a hand and added up over many."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from drawpoker.common.match.record import HandRecord, replay
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.game import Game, Move
from drawpoker.common.rules.ranking import category_of, fast_strength
from drawpoker.common.rules.score import hand_score
from drawpoker.common.rules.shuffle import seat_of
from drawpoker.common.rules.words import CATEGORY_NAMES
from drawpoker.common.stats import Estimate, sum_of_costs
from drawpoker.common.strategy.costs import values_of
from drawpoker.common.strategy.draws import FEWEST_FIRST, thrown
from drawpoker.common.strategy.situation import Situation, situation_in
from drawpoker.common.strategy.solution_file import read_array

REAL_MISTAKE = {"draw": 0.03, "limit": 0.25}  # the least cost that is worth a word
_BLUNDER = {"draw": 0.3, "limit": 4}  # what a bad move that has not shown yet may cost
_TOO_SMALL = 1e-9  # what rounding leaves between equal moves
MOST_MISTAKES = 5


class Judged(NamedTuple):
    cost: float
    where: str  # "hand 7"
    situation: Situation
    move: Move
    best: Move

    @property
    def phase(self) -> str:
        if not self.situation.is_bet:
            return "draw"
        return "last bets" if self.situation.spot.after_draw else "first bets"

    @property
    def kind(self) -> str:
        return CATEGORY_NAMES[category_of(fast_strength(self.situation.cards))]


def judge(situation: Situation, move: Move, where: str) -> Judged:
    values, cards = values_of(situation), situation.cards
    if isinstance(move, str):
        legal = situation.spot.legal
        cost = max(values) - values[legal.index(move)]
        return Judged(cost, where, situation, move, legal[values.index(max(values))])
    kept = sum(1 << place for place, card in enumerate(cards) if card not in move)
    best = max(FEWEST_FIRST, key=values.__getitem__)
    return Judged(
        values[best] - values[kept], where, situation, thrown(cards, kept), thrown(cards, best)
    )


class Leak(NamedTuple):
    phase: str
    kind: str  # of hand
    loss: float  # per 100 hands


@dataclass(frozen=True, slots=True)
class Review:
    """Figures are in chips, or with no betting in hands won. Its size does not grow with hands."""

    game: str
    hands: int = 0
    cost: float = 0.0
    squares: float = 0.0  # of each hand's cost
    by_place: Mapping[tuple[str, str], float] = field(default_factory=dict)  # phase, and kind
    mistakes: tuple[Judged, ...] = ()  # the costliest moves, worst first
    result: float = 0.0  # with no betting, 0.5, 0 or -0.5 for a win, a tie or a loss
    expected: float = 0.0  # what the seat gives on average, with best play on both sides
    opponent_cost: float | None = 0.0  # None if it is not known

    def __add__(self, other: "Review") -> "Review":
        by_place = dict(self.by_place)
        for place, cost in other.by_place.items():
            by_place[place] = by_place.get(place, 0) + cost
        mine, theirs = self.opponent_cost, other.opponent_cost
        return Review(
            self.game,
            hands=self.hands + other.hands,
            cost=self.cost + other.cost,
            squares=self.squares + other.squares,
            by_place=by_place,
            mistakes=_costliest(*self.mistakes, *other.mistakes),
            result=self.result + other.result,
            expected=self.expected + other.expected,
            opponent_cost=None if mine is None or theirs is None else mine + theirs,
        )

    @property
    def loss(self) -> float:
        """Per 100 hands."""
        return 100 * self.cost / (self.hands or 1)

    @property
    def estimate(self) -> Estimate:
        hands = self.hands or 1
        spread = max(0, self.squares - self.cost**2 / hands)
        blunder = max([_BLUNDER[self.game], *(move.cost for move in self.mistakes)])
        return Estimate(*(100 * end / hands for end in sum_of_costs(self.cost, spread, blunder)))

    @property
    def leaks(self) -> list[Leak]:
        """Where the loss comes from, greatest first."""
        leaks = [Leak(*place, 100 * cost / self.hands) for place, cost in self.by_place.items()]
        return sorted(leaks, key=lambda leak: -leak.loss)

    @property
    def luck(self) -> float:
        """What the moves do not explain, with the opponent's mistakes unless those are known."""
        return self.result - (self.expected - self.cost + (self.opponent_cost or 0))


def review_hand(
    game: str, record: HandRecord, seat: int, where: str, opponent_cost: float | None = None
) -> Review:
    """Judge a seat's moves by what it knew. Raise ValueError or Mismatch for a false record."""
    moves = [move for move in _judged(game, record, seat, where) if move.cost > _TOO_SMALL]
    by_place: dict[tuple[str, str], float] = {}
    for move in moves:
        place = move.phase, move.kind
        by_place[place] = by_place.get(place, 0) + move.cost
    cost = sum(move.cost for move in moves)
    score = hand_score(record.winner or 0, record.won).for_seat(seat)
    return Review(
        game,
        hands=1,
        cost=cost,
        squares=cost * cost,
        by_place=by_place,
        mistakes=_costliest(*moves),
        result=score.chips if VARIANTS[game].has_bets else score.share - 0.5,
        expected=expected_chips(game, seat_of(seat, record.hand)),
        opponent_cost=opponent_cost,
    )


def _judged(name: str, record: HandRecord, seat: int, where: str) -> Iterator[Judged]:
    """A player who was away may have missed the deal or a draw. What follows is not judged."""
    if not record.seats[seat - 1].dealt:
        return
    seen = record.seen_by(seat)
    game = Game(seen.deck(), name)
    for mover, move in replay(seen, game):
        if game.phase == "exchange" and seen.seats[mover - 1].drew is None:
            return
        if mover == seat:
            yield judge(situation_in(game), move, where)


def _costliest(*moves: Judged) -> tuple[Judged, ...]:
    return tuple(sorted(moves, key=lambda move: -move.cost)[:MOST_MISTAKES])


def expected_chips(game: str, player: int) -> float:
    """Return what a hand gives a player on average, with best play on both sides."""
    return float(read_array("par", "f")[player - 1]) if VARIANTS[game].has_bets else 0
