"""Something long that takes the table's place, a page at a time: the help, a review, the talk."""

from collections.abc import Sequence

from drawpoker.client.screen.colour import BAND, GOLD, colour
from drawpoker.common.console.columns import fit, spread, wrap


class Pages:
    def __init__(self, title: str, parts: Sequence[str]) -> None:
        self._title = title
        self._parts = list(parts)
        self._number = 0

    def turn(self, step: int) -> None:
        self._number = max(0, self._number + step)

    def rows(self, note: str, width: int, height: int) -> list[str]:
        """Return the open page, or nothing once the last has been turned."""
        pages, number = _pages_of(self._parts, width, height - 2), self._number
        if number >= len(pages):
            return []
        keys = "Enter goes on · Esc closes" if number + 1 < len(pages) else "Enter closes"
        head = spread(colour(f" {self._title}", GOLD), note, width)
        foot = fit(f" {number + 1} of {len(pages)} · {keys}", width)
        body = pages[number] + [""] * (height - 2 - len(pages[number]))
        return [colour(head, BAND), *body, colour(foot, BAND)]


def _pages_of(parts: Sequence[str], width: int, height: int) -> list[list[str]]:
    """Fill pages with the parts, and break one only if it is longer than a page."""
    pages: list[list[str]] = [[]]
    for part in parts:
        rows = [f" {row}" for row in wrap(part, width - 2)]
        if pages[-1] and len(pages[-1]) + 1 + len(rows) > height:
            pages.append([])
        for row in ["", *rows] if pages[-1] else rows:
            if len(pages[-1]) >= height:
                pages.append([])
            pages[-1].append(row)
    return pages
