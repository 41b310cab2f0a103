"""Tables of bots that fit a terminal, however long their names are."""

from collections.abc import Sequence

from drawpoker.common.console.columns import columns, tabulate

TERMINAL_COLUMNS = 80
_LEAST_FOR_A_NAME = 12


def fitted_table(rows: Sequence[Sequence[str]]) -> str:
    """The names are in the second column. Too long a one loses its middle."""
    widths = [max(map(columns, column)) + 2 for column in zip(*rows, strict=True)]
    room = max(_LEAST_FOR_A_NAME, TERMINAL_COLUMNS - sum(widths) + widths[1])
    return tabulate([[row[0], _shortened(row[1], room), *row[2:]] for row in rows], left=[1])


def _shortened(name: str, room: int) -> str:
    text, kept = name, min(len(name), room)
    while columns(text) > room:
        kept -= 1
        text = f"{name[: (kept + 1) // 2]}...{name[len(name) - kept // 2 :]}"
    return text
