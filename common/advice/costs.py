"""The cost of a move: the value of the best move there, less its own."""

from dataclasses import dataclass
from functools import lru_cache

from drawpoker.common.advice_mark import mark_advice
from drawpoker.common.opponents.expert import expert_mix
from drawpoker.common.rules.game import Game, Move
from drawpoker.common.solution.adviser import win_chances
from drawpoker.common.solution.draws import FEWEST_FIRST, kept_by, thrown
from drawpoker.common.solution.ranges import SOLVED, Beliefs
from drawpoker.common.solution.situation import Situation, situation_of
from drawpoker.common.solution.values import action_values, exchange_values

# The solution cannot tell apart moves that differ by less, in chips and in wins.
MARGIN = {"limit": 0.05, "draw": 0.005}


@dataclass(frozen=True, slots=True)
class Choice:
    move: Move
    cost: float  # in chips; with no betting, in hands
    frequency: float  # how often `expert` makes it


def values_of(situation: Situation, beliefs: Beliefs = SOLVED) -> list[float]:
    """Return each move's value: by legal action, or by the cards kept."""
    if situation.is_bet:
        return action_values(situation, beliefs)
    if situation.is_limit:
        return exchange_values(situation, beliefs)
    return win_chances(situation.cards, situation.opponent_drew)


def best_move(situation: Situation, beliefs: Beliefs) -> Move:
    values = values_of(situation, beliefs)
    best = values.index(max(values))
    return situation.spot.legal[best] if situation.is_bet else thrown(situation.cards, best)


def cost_of(situation: Situation, move: Move, beliefs: Beliefs = SOLVED) -> float:
    values = values_of(situation, beliefs)
    if isinstance(move, str):
        return max(values) - values[situation.spot.legal.index(move)]
    return max(values) - values[kept_by(situation.cards, move)]


def choices_in(situation: Situation) -> list[Choice]:
    mix, values = expert_mix(situation), values_of(situation)
    moves: dict[int, Move] = dict(enumerate(situation.spot.legal))
    if not situation.is_bet:
        moves = {kept: thrown(situation.cards, kept) for kept in FEWEST_FIRST}
    best = max(values)
    choices = [Choice(move, best - values[i], mix.get(move, 0) / 255) for i, move in moves.items()]
    return sorted(choices, key=lambda choice: choice.cost)


@lru_cache(maxsize=8)  # one hint or review asks many times
def sound_moves(situation: Situation) -> list[Move]:
    """Return the moves that `expert` makes, and those as good. The one to advise comes first."""
    margin = MARGIN[situation.game]
    choices = sorted(choices_in(situation), key=lambda one: (one.cost > margin, -one.frequency))
    usual = max(choices, key=lambda one: one.frequency)
    sound = {one.move for one in choices if one.frequency or one.cost <= usual.cost + margin}
    return [choice.move for choice in choices if choice.move in sound]


def move_costs(position: Game | object) -> list[Choice]:
    """Return every move, best first, in a `Game` or at a `Turn` or `BetTurn` of the kit."""
    mark_advice()
    return choices_in(situation_of(position))
