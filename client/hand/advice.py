"""The adviser's answer as a table."""

from collections.abc import Sequence

from drawpoker.common.console.columns import tabulate
from drawpoker.common.console.style import Style
from drawpoker.common.strategy.adviser import advise

_SHOWN = 5
_COLUMNS = {
    "Pair": [8],
    "2 pair": [7],
    "Three": [6],
    "Straight": [5],
    "Flush": [4],
    "Better": [1, 2, 3],
}


def _percent(count: int, draws: int) -> str:
    return "-" if not count else "<0.1" if count / draws < 0.0005 else f"{100 * count / draws:.1f}"


def advice_text(cards: Sequence[int], opponent_drew: int | None, style: Style) -> str:
    plain = Style(unicode=style.unicode)  # colour codes would upset the columns
    rows = [["Exchange", "Chance to win", *_COLUMNS]]
    for option in advise(cards, opponent_drew)[:_SHOWN]:
        ends = [sum(option.counts[kind - 1] for kind in kinds) for kinds in _COLUMNS.values()]
        rows.append(
            [
                plain.cards(option.discard) or "none",
                f"{plain.bar(option.win, 10)} {option.win:6.1%}",
                *(_percent(count, option.draws) for count in ends),
            ]
        )
    drew = "" if opponent_drew is None else f" who drew {opponent_drew}"
    return (
        f"{tabulate(rows, left=(0, 1))}\n"
        "Pair to Better: exact percentages of all draws from the 47 unseen cards.\n"
        f"Chance to win: estimated, against a mostly textbook player{drew}."
    )
