"""What `hint` shows: the choices with their costs, and why."""

from functools import lru_cache

from drawpoker.common.advice.advice_text import bet_reasons, makes_texts, percent, range_text
from drawpoker.common.advice.costs import choices_in, sound_moves
from drawpoker.common.advice.outlook import exchange_wins
from drawpoker.common.console.columns import columns, tabulate, wrap_sentences
from drawpoker.common.console.style import Style
from drawpoker.common.opponents.styles import HOW_TO_BEAT
from drawpoker.common.rules.words import choice_text
from drawpoker.common.solution.draws import kept_by
from drawpoker.common.solution.situation import Situation

_CHOICES_SHOWN = 4
_TO_THE_LEFT = ("Type", "To", "Exchange", "Makes")
_KEYS = {
    "limit": "Costs: chips, on average. Expert: how often the strongest bot does it.",
    "draw": "Wins: against expert. Costs: the chance given up against a typical player.",
}


@lru_cache(maxsize=1)  # the live table asks again for every frame
def hint_rows(
    situation: Situation, style: Style, width: int, height: int = 100, tip: str = ""
) -> list[str]:
    """Return the table, and then as much of the explanation as there is room for."""
    cells = _columns(situation, style)
    heads = _heads_that_fit(cells, width)
    rows, reasons = _table(cells, heads), []
    if situation.is_bet:
        reasons = bet_reasons(situation, situation.spot.legal)
    elif "Makes" not in heads and cells["Makes"][0]:
        reasons = [f"The first makes {cells['Makes'][0]}."]
    parts = [" ".join(reasons), tip, range_text(situation), _KEYS[situation.game]]
    if len(sound_moves(situation)) > 1:
        parts.append("There is little to choose among the good moves.")
    for part in filter(None, parts):
        more = wrap_sentences(part, width, height - len(rows))
        if len(rows) + len(more) <= height:
            rows += more
    return rows


def tip_against(opponent: str | None, game: str) -> str:
    """Against one of the styles, best play is not the way to win most."""
    if opponent not in HOW_TO_BEAT:
        return ""
    if game == "draw":
        return f"This is best play, which is also the way to beat {opponent}."
    return f"This is best play. To win most from {opponent}, though, {HOW_TO_BEAT[opponent]}."


def _columns(situation: Situation, style: Style) -> dict[str, list[str]]:
    cards, sound = situation.cards, sound_moves(situation)
    choices = {choice.move: choice for choice in choices_in(situation)}
    ranked = [*sound, *(move for move in choices if move not in sound)]
    moves = [m for place, m in enumerate(ranked) if place < _CHOICES_SHOWN or choices[m].frequency]
    form = "{:.2f}" if situation.is_limit else "{:.1%}"
    mark = "best" if len(sound) == 1 else "good"
    figures = {"Costs": [mark if one in sound else form.format(choices[one].cost) for one in moves]}
    if situation.is_limit:
        figures["Expert"] = [percent(choices[move].frequency) for move in moves]
    if situation.is_bet:
        words = [choice_text(situation.spot, move) for move in moves if isinstance(move, str)]
        return {"Type": [word[0] for word in words], "To": words, **figures}
    discards = [move for move in moves if not isinstance(move, str)]
    wins, makes = exchange_wins(situation), makes_texts(cards)
    return {
        "Type": [" ".join(str(cards.index(c) + 1) for c in one) or "none" for one in discards],
        "Exchange": [style.cards(one) for one in discards],
        **figures,
        "Wins": [percent(wins[kept_by(cards, one)], 1) for one in discards],
        "Makes": [makes[one] for one in discards],
    }


def _heads_that_fit(cells: dict[str, list[str]], width: int) -> list[str]:
    for left_out in ((), ("Exchange",), ("Makes",), ("Exchange", "Makes")):
        heads = [head for head in cells if head not in left_out]
        if max(map(columns, _table(cells, heads))) <= width:
            break
    return heads


def _table(cells: dict[str, list[str]], heads: list[str]) -> list[str]:
    left = [place for place, head in enumerate(heads) if head in _TO_THE_LEFT]
    rows = zip(*(cells[head] for head in heads), strict=True)
    return tabulate([heads, *rows], left).split("\n")
