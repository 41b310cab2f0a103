"""Line up text whose characters are not all one cell wide."""

import unicodedata
from collections.abc import Collection, Sequence


def columns(text: str) -> int:
    """Return how many terminal cells `text` takes."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )


def pad(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def tabulate(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> str:
    """Line up rows of cells: the columns in `left` to the left, the others to the right."""
    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            pad(cell, width) if i in left else " " * (width - columns(cell)) + cell
            for i, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )
