"""Skill: the mean cost of a player's moves, on a scale where best play is 100 and `novice` 50.

It is by the move, and not by the hand, because that depends least on the opponent.
"""

from math import exp2

from drawpoker.common.stats import Estimate

NOVICES_COST = {"draw": 0.052, "limit": 0.21}  # of a move, in wins and in chips


def skill_of(game: str, cost_of_a_move: float) -> float:
    return 100 * exp2(-cost_of_a_move / NOVICES_COST[game])


def skill_text(skill: Estimate) -> str:
    figure = f"{skill.value:.0f} of 100 (probably {skill.low:.0f} to {skill.high:.0f})"
    return f"Skill: {figure}. Best play is 100, and a novice 50."
