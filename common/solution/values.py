"""What each move in limit is worth, given beliefs about the opponent and best play afterwards.

Values are net chips for the whole hand. They use only what the mover can know.
"""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from drawpoker.common.rules.betting import MOST_WON, Spot
from drawpoker.common.rules.cards import Cards
from drawpoker.common.solution.draws import BY_COUNT, DRAWS
from drawpoker.common.solution.ranges import Beliefs, Range, line_of
from drawpoker.common.solution.situation import Situation
from drawpoker.common.solution.solution_file import (
    VALUE_SCALE,
    draw_spots,
    final_group,
    final_groups,
)


class LastRound(NamedTuple):
    """Each is a value for each of the player's final groups."""

    at_start: Sequence[float]
    by_action: dict[Spot, list[Sequence[float]]]  # at each of the player's decisions


def action_values(situation: Situation, beliefs: Beliefs) -> list[float]:
    """Return the value of each legal action."""
    spot, player = situation.spot, situation.player
    if spot.after_draw:
        by_action = last_round(line_of(spot), situation.draws, player, beliefs).by_action[spot]
        group = final_group(situation.cards)
        return [values[group] for values in by_action]
    by_line = _line_values(situation.cards, player, beliefs)

    def value(spot: Spot) -> float:
        if spot.folded:
            return spot.fold_pays(player)
        if spot.after_draw:
            return by_line[spot]
        values = map(value, spot.following.values())
        if spot.player == player:
            return max(values)
        return float(sum(map(mul, values, beliefs.first_odds(spot))))

    return list(map(value, spot.following.values()))


def exchange_values(situation: Situation, beliefs: Beliefs) -> list[float]:
    """Return the value of each way to exchange, by the cards kept."""
    sums, setting = _draw_sums(situation.cards, situation.player, beliefs), situation.setting
    return [
        values[setting] / VALUE_SCALE / draws - MOST_WON
        for values, draws in zip(sums, DRAWS, strict=True)
    ]


@lru_cache(maxsize=8192)  # bots that are graded all get the same deals
def _line_values(cards: Cards, player: int, beliefs: Beliefs) -> dict[Spot, float]:
    """Return what a deal is worth at each way of reaching the draw."""
    sums = _draw_sums(cards, player, beliefs)
    means = [_best_means(sums, ways) for ways in BY_COUNT]
    best = [most / VALUE_SCALE - MOST_WON for most in map(max, *means)]
    if player == 1:
        return dict(zip(draw_spots(), best, strict=True))
    return {
        line: sum(map(mul, best[6 * place : 6 * place + 6], beliefs.draw_odds(line)))
        for place, line in enumerate(draw_spots())
    }


def _best_means(sums: Sequence[Sequence[int]], ways: Sequence[int]) -> list[float]:
    """Take the ways to draw one number of cards, and return the best one's mean by setting."""
    draws = DRAWS[ways[0]]
    return [max(column) / draws for column in zip(*[sums[kept] for kept in ways], strict=True)]


@lru_cache(maxsize=2)
def _draw_sums(cards: Cards, player: int, beliefs: Beliefs) -> list[tuple[int, ...]]:
    return beliefs.final_values(player).sums(cards)


@lru_cache(maxsize=2048)  # all of the solution's, and of one bot's
def last_round(line: Spot, draws: int, player: int, beliefs: Beliefs) -> LastRound:
    count = final_groups()
    found: dict[Spot, list[Sequence[float]]] = {}

    def walk(spot: Spot, theirs: Range) -> list[float]:
        """Return values that are weighted by the opponent's chance to be here."""
        total = sum(theirs)
        if spot.folded:
            return [spot.fold_pays(player) * total] * count
        if not spot.player:
            ties = zip(accumulate(theirs), theirs, strict=True)
            return [spot.stakes[0] * (2 * upto - tie - total) for upto, tie in ties]
        if spot.player == player:
            values = [walk(following, theirs) for following in spot.following.values()]
            found[spot] = [_divided(row, total) for row in values]
            return list(map(max, *values))
        values = list(map(walk, spot.following.values(), beliefs.split_range(spot, draws, theirs)))
        return list(map(sum, zip(*values, strict=True)))

    theirs = beliefs.drawn_range(line, draws, 3 - player)
    return LastRound(_divided(walk(line, theirs), sum(theirs)), found)


def _divided(values: list[float], total: float) -> Sequence[float]:
    return array("f", [value / total for value in values])
