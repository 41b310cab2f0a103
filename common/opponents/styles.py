"""Five opponents between `random` and `expert`. Each is the solution, with tastes of its own."""

from random import Random
from typing import NamedTuple

from drawpoker.common.opponents.expert import dice_seed, expert_move
from drawpoker.common.rules.game import Move
from drawpoker.common.solution.draws import thrown
from drawpoker.common.solution.ranges import SOLVED
from drawpoker.common.solution.situation import Situation
from drawpoker.common.solution.solution_file import best_keep
from drawpoker.common.solution.values import action_values


class PlayingStyle(NamedTuple):
    # The chips by which it overrates folding, calling and raising.
    first_bets: tuple[float, float, float]
    last_bets: tuple[float, float, float]
    blur: float  # by how many chips it usually misjudges an action
    slips: dict[str, float]  # by game, how often it keeps cards that it should throw away
    strays: float = 1  # how often it bets by its tastes, and not as expert does


STYLES = {
    "novice": PlayingStyle((0, 1.2, 0), (0, 2, 0), 1.6, {"draw": 0.9, "limit": 0.9}),
    "station": PlayingStyle((0, 0.6, 0), (0, 2, 0), 0.1, {"draw": 0.6}),
    "maniac": PlayingStyle((-2, 0, 2.5), (-3, 0, 5), 1.5, {"draw": 0.4, "limit": 0.25}),
    "rock": PlayingStyle((1.35, 0, 0), (2.5, 0, -0.8), 0.1, {"draw": 0.25}),
    "regular": PlayingStyle((0, 0.4, 0), (0, 1, 0), 0.1, {"draw": 0.1}, strays=0.4),
}
_PLACES = {"fold": 0, "call": 1, "raise": 2}


def styled_move(style: PlayingStyle, situation: Situation, hand: int) -> Move:
    """Its dice come from its cards, as expert's do, so a seed repeats a match."""
    dice = Random(dice_seed(situation, hand))
    if situation.is_bet and dice.random() < style.strays:
        tastes = style.last_bets if situation.is_last_round else style.first_bets
        values = zip(situation.spot.legal, action_values(situation, SOLVED), strict=True)
        seen = {
            one: value + tastes[_PLACES[one]] + dice.gauss(0, style.blur) for one, value in values
        }
        return max(seen, key=seen.__getitem__)
    move = expert_move(situation, hand)
    if (
        not situation.is_bet
        and len(move) > 1
        and dice.random() < style.slips.get(situation.game, 0)
    ):
        return thrown(situation.cards, best_keep(situation.cards, dice.randrange(1, len(move))))
    return move
