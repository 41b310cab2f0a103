"""The layout of the UCI Poker Hand data set: five pairs of a suit and a rank, then a class."""

from collections.abc import Sequence

from drawpoker.common.text import quoted

_SUITS = {str(number): suit for number, suit in enumerate("HSDC", 1)}
_RANKS = {str(number): rank for number, rank in enumerate("A23456789TJQK", 1)}


def is_uci(cells: Sequence[str]) -> bool:
    return (
        all(cell in _SUITS for cell in cells[0:10:2])
        and all(cell in _RANKS for cell in cells[1:10:2])
        and all(len(cell) == 1 and cell.isdigit() for cell in cells[10:])
    )


def uci_codes(cells: Sequence[str]) -> list[str]:
    """Turn a suit, a rank, a suit and so on into cards. Letters and names stay as they are."""
    return [
        f"{_named(rank, _RANKS, 'rank')} of {_named(suit, _SUITS, 'suit')}"
        for suit, rank in zip(cells[::2], cells[1::2], strict=True)
    ]


def _named(cell: str, names: dict[str, str], what: str) -> str:
    if cell.isalpha() or cell in ("♠", "♣", "♦", "♥"):
        return cell
    if cell not in names:
        raise ValueError(f"{quoted(cell)} is not a {what}: they run from 1 to {len(names)}")
    return names[cell]
