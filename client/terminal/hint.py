"""What `hint` shows: the choices with their costs, and why."""

from collections.abc import Sequence
from functools import lru_cache

from drawpoker.common.advice.advice_text import (
    aim_text,
    bet_reasons,
    chances_of,
    cost_figure,
    makes_texts,
    percent,
    range_text,
)
from drawpoker.common.advice.bluffs import is_bluff
from drawpoker.common.advice.costs import choices_in, sound_moves
from drawpoker.common.advice.review_text import move_text
from drawpoker.common.advice.tips import tips_against
from drawpoker.common.console.columns import columns, tabulate, wrap_sentences
from drawpoker.common.console.style import Style
from drawpoker.common.rules.game import Move
from drawpoker.common.rules.words import choice_text
from drawpoker.common.solution.situation import Situation

_CHOICES_SHOWN = 4
_ROWS_FOR_ALL = 8  # with fewer, a tip needs the room of the last choices
_TO_THE_LEFT = ("Type", "To", "Exchange", "May become")
_KEYS = {
    "limit": "Costs: chips lost on average, against expert. Expert: how often that bot does it.",
    "draw": "Wins: how often, against a typical player. Costs: how much less than the best.",
}


@lru_cache(maxsize=1)  # the live table asks again for every frame
def hint_rows(
    situation: Situation, style: Style, width: int, height: int = 100, built_in: str | None = None
) -> list[str]:
    """Return the table, and then as much of the explanation as there is room for."""
    sound, tip = sound_moves(situation), _tip(situation, built_in, style)
    moves = _moves_shown(situation, 2 if tip and height < _ROWS_FOR_ALL else _CHOICES_SHOWN)
    cells = _columns(situation, moves, style)
    heads = _heads_that_fit(cells, width)
    rows, reasons = _table(cells, heads), []
    if situation.is_bet:
        reasons = bet_reasons(situation, situation.spot.legal)
    elif "May become" not in heads and cells["May become"][0]:
        reasons = [f"The first may become {cells['May become'][0]}."]
    parts = [tip, _aim(situation, moves), " ".join(reasons), _KEYS[situation.game]]
    parts.append(range_text(situation))
    if len(sound) > 1:
        parts.append("There is little to choose among the good moves.")
    for part in filter(None, parts):
        more = wrap_sentences(part, width, height - len(rows))
        if len(rows) + len(more) <= height:
            rows += more
    return rows


def _moves_shown(situation: Situation, count: int) -> list[Move]:
    sound, choices = sound_moves(situation), choices_in(situation)
    ranked = [*sound, *(one.move for one in choices if one.move not in sound)]
    experts = {one.move for one in choices if one.frequency}
    return [move for place, move in enumerate(ranked) if place < count or move in experts]


def _tip(situation: Situation, built_in: str | None, style: Style) -> str:
    """A tip always names its move: in general words it could be followed where it does harm."""
    for words, (move, *_) in tips_against(built_in, situation)[:1]:
        though = "" if move == sound_moves(situation)[0] else ", though"
        return f"Against {built_in}{though}, {move_text(situation, move, style)}: {words}."
    return ""


def _aim(situation: Situation, moves: Sequence[Move]) -> str:
    """Explain a good move that the figures speak against."""
    sound = [move for move in moves if move in sound_moves(situation)]
    advised = next((move for move in sound if is_bluff(situation, move)), moves[0])
    rival = moves[-1]
    if not situation.is_bet:
        rival = max([m for m in moves if m != advised], key=chances_of(situation).__getitem__)
    is_plain = rival in sound and not is_bluff(situation, advised)
    return "" if is_plain else aim_text(situation, advised, rival)


def _columns(situation: Situation, moves: Sequence[Move], style: Style) -> dict[str, list[str]]:
    cards, sound = situation.cards, sound_moves(situation)
    choices = {choice.move: choice for choice in choices_in(situation)}

    def cost(move: Move) -> str:
        if move not in sound:
            return cost_figure(situation, move, choices[move].cost)
        mark = "best" if len(sound) == 1 else "good"
        return f"{mark}, a bluff" if is_bluff(situation, move) else mark

    figures = {"Costs": [*map(cost, moves)]}
    if situation.is_limit:
        figures["Expert"] = [percent(choices[move].frequency) for move in moves]
    if situation.is_bet:
        words = [choice_text(situation.spot, move) for move in moves if isinstance(move, str)]
        return {"Type": [word[0] for word in words], "To": words, **figures}
    discards = [move for move in moves if not isinstance(move, str)]
    chances, makes = chances_of(situation), makes_texts(cards)
    return {
        "Type": [" ".join(str(cards.index(c) + 1) for c in one) or "none" for one in discards],
        "Exchange": [style.cards(one) for one in discards],
        **figures,
        "Wins": [percent(chances[one], 1) for one in discards],
        "May become": [makes[one] for one in discards],
    }


def _heads_that_fit(cells: dict[str, list[str]], width: int) -> list[str]:
    for left_out in ((), ("Exchange",), ("May become",), ("Exchange", "May become")):
        heads = [head for head in cells if head not in left_out]
        if max(map(columns, _table(cells, heads))) <= width:
            break
    return heads


def _table(cells: dict[str, list[str]], heads: list[str]) -> list[str]:
    left = [place for place, head in enumerate(heads) if head in _TO_THE_LEFT]
    rows = zip(*(cells[head] for head in heads), strict=True)
    return tabulate([heads, *rows], left).split("\n")
