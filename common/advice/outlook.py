"""How a hand stands against an opponent who plays as `expert` does."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from drawpoker.common.advice_mark import mark_advice
from drawpoker.common.rules.game import Game
from drawpoker.common.rules.ranking import category_of
from drawpoker.common.solution.adviser import (
    EXPERT_FILE,
    HANDS_IN_CATEGORY,
    opponent_weights,
    win_chances,
)
from drawpoker.common.solution.draw_table import draw_table
from drawpoker.common.solution.draws import DRAWS, rank_classes
from drawpoker.common.solution.ranges import SOLVED, Range
from drawpoker.common.solution.situation import Situation, situation_of
from drawpoker.common.solution.solution_file import WIN_SCALE, final_group, read_array

WEAK, GOOD = 0.35, 0.6  # chances to win, below and above those of a middling hand


@dataclass(frozen=True, slots=True)
class Outlook:
    win: float  # a showdown, a tie counting half; before the draw, with the best exchange
    needed: float  # the chance to win at which a call breaks even
    range: tuple[float, ...]  # the share of each category, 1 to 9, in what the opponent holds now


def outlook(position: Game | object) -> Outlook:
    """Return how the mover stands, in a `Game` or at a `Turn` or `BetTurn` of the kit."""
    mark_advice()
    return outlook_in(situation_of(position))


def outlook_in(situation: Situation) -> Outlook:
    needed = 0.0
    if situation.is_bet:
        spot = situation.spot
        needed = spot.to_call / (spot.pot + spot.to_call)
    return Outlook(win_chance(situation), needed, holdings(situation))


def win_chance(situation: Situation) -> float:
    if situation.is_last_round:
        return _share_beaten(situation, _last_range(situation))
    return max(exchange_wins(situation))


def exchange_wins(situation: Situation) -> list[float]:
    """Return the chance to win a showdown with each exchange, by the cards kept."""
    if not situation.is_limit:
        return win_chances(situation.cards, situation.opponent_drew, EXPERT_FILE)
    sums, setting = draw_table(f"wins {situation.player}").sums(situation.cards), situation.setting
    return [wins[setting] / WIN_SCALE / draws for wins, draws in zip(sums, DRAWS, strict=True)]


def win_unless_folded(situation: Situation) -> float:
    """Return the chance to beat the hands that do not fold to a raise in the last round."""
    raised = situation.spot.after("raise")
    _, *staying = SOLVED.split_range(raised, situation.draws, _last_range(situation))
    return _share_beaten(situation, list(map(sum, zip(*staying, strict=True))))


def _last_range(situation: Situation) -> Range:
    return SOLVED.range_at(situation.spot, situation.draws, 3 - situation.player)


def _share_beaten(situation: Situation, theirs: Range) -> float:
    group = final_group(situation.cards)
    return (sum(theirs[:group]) + theirs[group] / 2) / sum(theirs)


def holdings(situation: Situation, path: str = EXPERT_FILE) -> tuple[float, ...]:
    """With no betting, `path` has the opponent's final hands."""
    if situation.is_last_round:
        return _by_category(read_array("final_tops", "I"), _last_range(situation))
    if situation.is_limit:
        start = 9 * situation.setting
        return _shares(read_array(f"holds {situation.player}", "f")[start : start + 9])
    if situation.opponent_drew is None:
        return _shares(HANDS_IN_CATEGORY)
    return _holdings_after(situation.opponent_drew, path)


@cache
def _holdings_after(drew: int, path: str) -> tuple[float, ...]:
    return _by_category((value for value, _, _ in rank_classes()), opponent_weights(path, drew))


def _by_category(strengths: Iterable[int], weights: Iterable[float]) -> tuple[float, ...]:
    totals = [0.0] * 9
    for strength, weight in zip(strengths, weights, strict=True):
        totals[category_of(strength) - 1] += weight
    return _shares(totals)


def _shares(weights: Sequence[float]) -> tuple[float, ...]:
    whole = sum(weights)
    return tuple(weight / whole for weight in weights)
