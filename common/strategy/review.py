"""Add up what one player's moves have cost, in memory that does not grow."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.ranking import category_of, fast_strength
from drawpoker.common.rules.words import category_name
from drawpoker.common.strategy.costs import values_of
from drawpoker.common.strategy.draws import FEWEST_FIRST, thrown
from drawpoker.common.strategy.score import Z_95
from drawpoker.common.strategy.situation import Move, Situation
from drawpoker.common.strategy.solution_file import read_array

REAL_MISTAKE = {"draw": 0.03, "limit": 0.25}  # the least cost that is worth a word
_TOO_SMALL = 1e-9  # what rounding leaves between equal moves
PHASES = ("first bets", "draw", "last bets")


class Judged(NamedTuple):
    cost: float
    where: str  # "hand 7"
    situation: Situation
    move: Move
    best: Move

    @property
    def phase(self) -> str:
        return PHASES[2 * ("/" in self.situation.betting) if self.situation.is_bet else 1]

    @property
    def kind(self) -> str:
        return category_name(category_of(fast_strength(self.situation.cards)))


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


class Review:
    """Figures are in chips, or with no betting in hands won."""

    def __init__(self, game: str, most_mistakes: int = 3) -> None:
        self.game = game
        self.hands = 0
        self.cost = 0.0
        self.by_place: defaultdict[tuple[str, str], float] = defaultdict(
            float
        )  # by phase and kind of hand
        self._most_mistakes = most_mistakes
        self._worst: list[tuple[float, int, Judged]] = []
        self._moves = 0
        self._squares = 0.0
        self.result = 0.0
        self._due = 0.0  # what the hands would give on average
        self.knows_opponent = True

    def add_hand(
        self, moves: Iterable[Judged], player: int, result: float, their_cost: float | None = None
    ) -> None:
        """`result` is the chips won; with no betting 0.5, 0 or -0.5 for a win, a tie or a loss."""
        cost = 0.0
        for move in moves:
            if move.cost > _TOO_SMALL:
                cost += move.cost
                self.by_place[move.phase, move.kind] += move.cost
                self._moves += 1
                heapq.heappush(self._worst, (move.cost, -self._moves, move))
                if len(self._worst) > self._most_mistakes:
                    heapq.heappop(self._worst)
        self.hands += 1
        self.cost += cost
        self._squares += cost * cost
        self.result += result
        self._due += expected_chips(self.game, player) - cost + (their_cost or 0)
        self.knows_opponent &= their_cost is not None

    @property
    def loss(self) -> float:
        """Per 100 hands."""
        return 100 * self.cost / (self.hands or 1)

    @property
    def margin(self) -> float:
        """Half the width of the loss's 95% interval."""
        hands = self.hands or 1
        spread = max(0, self._squares - self.cost**2 / hands)
        # A few mistakes more, so that a run without any does not claim to be certain.
        spread += Z_95**2 / 2 * REAL_MISTAKE[self.game] ** 2
        return 100 * Z_95 * sqrt(spread) / hands

    @property
    def interval(self) -> tuple[float, float]:
        return max(0, self.loss - self.margin), self.loss + self.margin

    @property
    def mistakes(self) -> list[Judged]:
        """The costliest moves, worst first."""
        return [move for *_, move in sorted(self._worst, reverse=True)]

    @property
    def luck(self) -> float:
        """What the moves do not explain, with the opponent's mistakes unless those are known."""
        return self.result - self._due


def hand_result(game: str, seat: int, winner: int, won: int) -> float:
    """Return what `Review.add_hand` takes. `won` is that seat's chips."""
    return won if VARIANTS[game].has_bets else 0 if not winner else 0.5 if winner == seat else -0.5


def expected_chips(game: str, player: int) -> float:
    """Return what a hand gives a player on average, with best play on both sides."""
    return float(read_array("par", "f")[player - 1]) if VARIANTS[game].has_bets else 0
