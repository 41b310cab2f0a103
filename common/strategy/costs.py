"""The cost of a move: the value of the best move there, less its own."""

from dataclasses import dataclass

from drawpoker.common.rules.cards import check_hand
from drawpoker.common.rules.game import Game, Move
from drawpoker.common.strategy.adviser import win_chances
from drawpoker.common.strategy.draws import FEWEST_FIRST, thrown
from drawpoker.common.strategy.situation import Situation, situation_at, situation_in
from drawpoker.common.strategy.solution import expert_mix
from drawpoker.common.strategy.values import action_values, exchange_values


@dataclass(frozen=True, slots=True)
class Choice:
    move: Move
    cost: float  # in chips; with no betting, in hands
    frequency: float  # how often `expert` makes it


def values_of(situation: Situation) -> list[float]:
    """Return each move's value: by legal action, or by the cards kept."""
    if situation.is_bet:
        return action_values(situation)
    if situation.is_limit:
        return exchange_values(situation)
    return win_chances(situation.cards, situation.opponent_drew)


def choices_in(situation: Situation) -> list[Choice]:
    mix, values = expert_mix(situation), values_of(situation)
    moves: dict[int, Move] = dict(enumerate(situation.spot.legal))
    if not situation.is_bet:
        moves = {kept: thrown(situation.cards, kept) for kept in FEWEST_FIRST}
    best = max(values)
    choices = [Choice(move, best - values[i], mix.get(move, 0) / 255) for i, move in moves.items()]
    return sorted(choices, key=lambda choice: choice.cost)


def move_costs(position: Game | object) -> list[Choice]:
    """Return every move, best first, in a `Game` or at a `Turn` or `BetTurn` of the kit."""
    if isinstance(position, Game):
        return choices_in(situation_in(position))
    if not hasattr(position, "opponent_drew"):
        raise ValueError(f"expected a Game, a Turn or a BetTurn, not {position!r}")
    situation = situation_at(position)
    check_hand(situation.cards)
    return choices_in(situation)
