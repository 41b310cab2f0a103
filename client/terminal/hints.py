"""`hint`: the choices at a prompt, best first."""

from drawpoker.common.console.columns import tabulate
from drawpoker.common.console.review_text import move_text
from drawpoker.common.console.style import Style
from drawpoker.common.rules.chips import amount_text
from drawpoker.common.strategy.adviser import advise
from drawpoker.common.strategy.costs import choices_in
from drawpoker.common.strategy.situation import Situation

_SHOWN = 6


def hint_text(situation: Situation, style: Style, narrow: bool = False) -> str:
    choices = choices_in(situation)
    choices = choices[:_SHOWN] + [choice for choice in choices[_SHOWN:] if choice.frequency]
    plain = Style(unicode=style.unicode)  # colour codes would upset the columns
    chances = (
        {}
        if situation.is_limit
        else {o.discard: o.win for o in advise(situation.cards, situation.opponent_drew)}
    )
    rows = [["Type", "To", "Costs", "Expert", *(["Wins"] if chances else [])]]
    for choice in choices:
        move = choice.move
        if isinstance(move, str):
            keys = situation.spot.word_for(move)
            what = keys + amount_text(situation.spot, move)
            keys = keys[0]
        else:
            keys = " ".join(str(situation.cards.index(card) + 1) for card in move) or "none"
            what = move_text(situation, move, plain)
        cost = f"{choice.cost:.2f}" if situation.is_limit else f"{choice.cost:.1%}"
        rows.append(
            [keys, what, "best" if choice is choices[0] else cost, f"{choice.frequency:.0%}"]
        )
        if chances and not isinstance(move, str):
            rows[-1].append(f"{chances[move]:.1%}")
    if narrow:
        return tabulate([[keys, *figures] for keys, _, *figures in rows])
    if situation.is_limit:
        key = "Costs: chips on average, against best play."
    else:
        drew = "" if situation.opponent_drew is None else f" who drew {situation.opponent_drew}"
        key = f"Wins and costs: estimated, against a mostly textbook player{drew}."
    return f"{tabulate(rows, left=(0, 1))}\n{key}\nExpert: how often the strongest bot does it."
