"""Playing cards as rows of text. Five of them take 39 columns."""

from collections.abc import Collection, Sequence

from drawpoker.client.screen.colour import colour
from drawpoker.common.console.style import Style
from drawpoker.common.rules.cards import face_of, is_red

CARD_WIDTH = 7
_BACK = "38;5;153;48;5;25"
_COURT = ("╭───╮", "│ x │", "╰───╯")
_PIPS = {
    "2": ("x", "", "x"),
    "3": ("x", "x", "x"),
    "4": ("x   x", "", "x   x"),
    "5": ("x   x", "x", "x   x"),
    "6": ("x   x", "x   x", "x   x"),
    "7": ("x   x", "x x x", "x   x"),
    "8": ("x x x", "x   x", "x x x"),
    "9": ("x x x", "x x x", "x x x"),
    "10": ("x x x", "xx xx", "x x x"),
    "A": ("", "x", ""),
}


def _paper(card: int, dull: bool = False) -> str:
    red, white = (124, 250) if dull else (160, 231)
    return f"38;5;{red if is_red(card) else 16};48;5;{white}"


def _boxed(rows: list[str]) -> list[str]:
    return ["╭─────╮", *(f"│{row}│" for row in rows), "╰─────╯"]


def card_rows(card: int | None, style: Style, tall: bool = True, dull: bool = False) -> list[str]:
    """Return five rows, or three unless `tall`. None is a card face down."""
    if card is None:
        rows = _boxed(["░░░░░"] * (3 if tall else 1))
        return [colour(row, _BACK) for row in rows]
    rank, suit = face_of(card)
    name = rank + suit
    if not style.colour:
        return _boxed([f"{name:<5}", f"{suit:^5}", f"{name:>5}"] if tall else [f"{name:^5}"])
    pips = _PIPS.get(rank, _COURT) if tall and style.unicode else ("", "x", "") if tall else "x"
    rows = [
        colour(f"{name:<7}", "1"),
        *(f"{row.replace('x', suit):^7}" for row in pips),
        colour(f"{name:>7}", "1"),
    ]
    return [colour(row, _paper(card, dull)) for row in rows]


def hand_rows(
    cards: Sequence[int | None],
    style: Style,
    tall: bool = True,
    lifted: Collection[int] | None = None,
    dull: bool = False,
) -> list[str]:
    """Lay cards side by side. With `lifted` there is one row more, into which those cards rise."""
    drawn = []
    for card in cards:
        up = lifted is not None and card in lifted
        rows, gap = card_rows(card, style, tall, dull or up), [" " * CARD_WIDTH]
        drawn.append(rows if lifted is None else rows + gap if up else gap + rows)
    return [" ".join(row) for row in zip(*drawn, strict=True)]


def small_cards(cards: Sequence[int]) -> str:
    """Return cards that fit in a line of text, four columns apart."""
    return " ".join(colour("".join(face_of(card)).rjust(3), _paper(card)) for card in cards)
