"""What each move in limit is worth, against the solution's range and with best play afterwards.

Values are net chips for the whole hand. They use only what the mover can know.
"""

import struct
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from operator import mul

from drawpoker.common.rules.betting import MOST_WON, Spot, limit_spots
from drawpoker.common.rules.cards import Cards
from drawpoker.common.strategy.draws import BY_COUNT, DRAWS, DrawSums, rank_classes
from drawpoker.common.strategy.situation import Situation
from drawpoker.common.strategy.solution_file import (
    TREMBLE,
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
        line, group = spot.betting.partition("/")[0] + "/", final_group(situation.cards)
        return [values[group] for values in _second_round(line, situation.draws, player)[spot]]
    by_line = _line_values(situation.cards, player)
    return [_first_round(following, player, by_line) for following in spot.following.values()]


def exchange_values(situation: Situation) -> list[float]:
    """Return the value of each way to exchange, by the cards kept."""
    place = draw_spots().index(situation.spot)
    if situation.opponent_drew is not None:
        place = 6 * place + situation.opponent_drew
    return [
        values[place] / VALUE_SCALE / draws - MOST_WON
        for values, draws in zip(_draw_sums(situation.cards, situation.player), DRAWS, strict=True)
    ]


def _payoff(spot: Spot, player: int) -> int:
    """Return what a fold gives a player."""
    return spot.stakes[spot.folded - 1] * (-1 if spot.folded == player else 1)


def _first_round(spot: Spot, player: int, by_line: dict[Spot, float]) -> float:
    if spot.folded:
        return _payoff(spot, player)
    if spot.after_draw:
        return by_line[spot]
    values = [_first_round(following, player, by_line) for following in spot.following.values()]
    if spot.player == player:
        return max(values)
    return float(sum(map(mul, values, read_array(f"odds {spot.betting}", "f"))))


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
    """For each way to exchange, sum its draws' values in each setting: a line, and a known draw."""
    sums, layout = _value_sums(player)
    size = layout.size
    return [
        layout.unpack_from(total.to_bytes(6 * size, "little"), size * (5 - kept.bit_count()))
        for kept, total in enumerate(sums.of(cards))
    ]


@cache
def _value_sums(player: int) -> tuple[DrawSums, struct.Struct]:
    """The stored values are by final group, then cards drawn, then setting."""
    values, tops = read_array(f"values {player}", "H"), read_array("final_tops", "I")
    width = len(values) // len(tops)
    numbers = [
        int.from_bytes(struct.pack(f"<{width}Q", *values[start : start + width]), "little")
        for start in range(0, len(values), width)
    ]
    sums = DrawSums(numbers[bisect_left(tops, value)] for value, _, _ in rank_classes())
    return sums, struct.Struct(f"<{width // 6}Q")


@cache
def _second_round(line: str, draws: int, player: int) -> dict[Spot, list[Sequence[float]]]:
    """Return, at each of the player's decisions, each action's value for each final group."""
    count = final_groups()
    found: dict[Spot, list[Sequence[float]]] = {}

    def walk(spot: Spot, theirs: Sequence[float]) -> list[float]:
        """Return values that are weighted by the opponent's chance to be here."""
        total = sum(theirs)
        if spot.folded:
            return [_payoff(spot, player) * total] * count
        if not spot.player:
            ties = zip(accumulate(theirs), theirs, strict=True)
            return [spot.stakes[0] * (2 * upto - tie - total) for upto, tie in ties]
        if spot.player == player:
            values = [walk(following, theirs) for following in spot.following.values()]
            found[spot] = [array("f", [value / total for value in row]) for row in values]
            return list(map(max, *values))
        size = len(spot.following)
        rows = read_array(f"play {spot.betting}", "B")[
            size * count * draws : size * count * (draws + 1)
        ]
        values = [
            walk(
                following,
                [r * (c / 255 or TREMBLE) for r, c in zip(theirs, rows[i::size], strict=True)],
            )
            for i, following in enumerate(spot.following.values())
        ]
        return list(map(sum, zip(*values, strict=True)))

    # Player 1 draws first, so their range depends on their own draw alone.
    start = count * (draws if player == 1 else draws // 6)
    spot = limit_spots()[line]
    walk(spot, read_array(f"range {draw_name(spot, 3 - player)}", "f")[start : start + count])
    return found
