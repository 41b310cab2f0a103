"""What each move in limit is worth, against the solution's range and with best play afterwards.

Values are net chips for the whole hand. They use only what the mover can know.
"""

from array import array
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from operator import mul

from drawpoker.common.rules.betting import MOST_WON, Spot
from drawpoker.common.rules.cards import Cards
from drawpoker.common.strategy.draw_table import draw_table
from drawpoker.common.strategy.draws import BY_COUNT, DRAWS
from drawpoker.common.strategy.ranges import Range, bet_odds, line_of, range_at, split_range
from drawpoker.common.strategy.situation import Situation
from drawpoker.common.strategy.solution_file import (
    VALUE_SCALE,
    draw_name,
    draw_spots,
    final_group,
    final_groups,
    read_array,
)


def action_values(situation: Situation) -> list[float]:
    """Return the value of each legal action."""
    spot, player = situation.spot, situation.player
    if spot.after_draw:
        by_action = last_round_values(line_of(spot), situation.draws, player)[spot]
        group = final_group(situation.cards)
        return [values[group] for values in by_action]
    by_line = _line_values(situation.cards, player)
    return [_first_round(following, player, by_line) for following in spot.following.values()]


def exchange_values(situation: Situation) -> list[float]:
    """Return the value of each way to exchange, by the cards kept."""
    setting = situation.setting
    return [
        values[setting] / VALUE_SCALE / draws - MOST_WON
        for values, draws in zip(_draw_sums(situation.cards, situation.player), DRAWS, strict=True)
    ]


def _first_round(spot: Spot, player: int, by_line: dict[Spot, float]) -> float:
    if spot.folded:
        return spot.fold_pays(player)
    if spot.after_draw:
        return by_line[spot]
    values = [_first_round(following, player, by_line) for following in spot.following.values()]
    if spot.player == player:
        return max(values)
    return float(sum(map(mul, values, bet_odds(spot, 0))))


@lru_cache(maxsize=8192)  # bots that are graded all get the same deals
def _line_values(cards: Cards, player: int) -> dict[Spot, float]:
    """Return what a deal is worth at each way of reaching the draw."""
    sums = _draw_sums(cards, player)
    # Among the ways to draw one number of cards, the greatest sum is the greatest mean.
    means = [
        [
            most / DRAWS[ways[0]]
            for most in map(max, zip(*(sums[kept] for kept in ways), strict=True))
        ]
        for ways in BY_COUNT
    ]
    best = [most / VALUE_SCALE - MOST_WON for most in map(max, *means)]
    if player == 1:
        return dict(zip(draw_spots(), best, strict=True))
    return {
        spot: sum(
            map(mul, best[6 * place : 6 * place + 6], read_array(f"odds {draw_name(spot, 1)}", "f"))
        )
        for place, spot in enumerate(draw_spots())
    }


@lru_cache(maxsize=2)
def _draw_sums(cards: Cards, player: int) -> list[tuple[int, ...]]:
    return draw_table(f"values {player}").sums(cards)


@cache
def last_round_values(line: Spot, draws: int, player: int) -> dict[Spot, list[Sequence[float]]]:
    """Return, at each of the player's decisions, each action's value for each final group."""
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
            found[spot] = [array("f", [value / total for value in row]) for row in values]
            return list(map(max, *values))
        values = list(map(walk, spot.following.values(), split_range(spot, draws, theirs)))
        return list(map(sum, zip(*values, strict=True)))

    walk(line, range_at(line, draws, 3 - player))
    return found
