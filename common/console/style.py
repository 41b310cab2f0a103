"""Cards and showdowns as lines for a terminal."""

import locale
import os
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TextIO

from drawpoker.common.console.columns import columns, fit
from drawpoker.common.console.terminal import shows_colour
from drawpoker.common.rules.cards import SUIT_CODES, SUIT_SYMBOLS, face_of, is_red
from drawpoker.common.rules.ranking import fast_strength
from drawpoker.common.rules.words import describe, describe_to_holder


@dataclass(frozen=True)
class Style:
    """What an output can show."""

    colour: bool = False
    unicode: bool = True

    @classmethod
    def of(cls, stream: TextIO) -> "Style":
        # Under LC_ALL=C Python writes UTF-8 unasked, which that terminal may not show.
        unasked = sys.flags.utf8_mode and not {"PYTHONUTF8", "PYTHONIOENCODING"} & set(os.environ)
        encoding = locale.getencoding() if unasked and os.name != "nt" else stream.encoding
        try:
            f"{SUIT_SYMBOLS}┌─┐│└┘█░".encode(encoding or "ascii")
        except UnicodeError:
            unicode = False
        else:
            unicode = True
        return cls(shows_colour(stream), unicode)

    def bold(self, text: str) -> str:
        return f"\x1b[1m{text}\x1b[0m" if self.colour else text

    def card(self, card: int, width: int = 0) -> str:
        rank, suit = face_of(card)
        face = (rank + (suit if self.unicode else SUIT_CODES[card // 13])).rjust(width)
        # Black suits keep the terminal's own colour, which suits any background.
        return f"\x1b[31m{face}\x1b[0m" if self.colour and is_red(card) else face

    def cards(self, cards: Sequence[int], width: int = 0) -> str:
        return " ".join(self.card(card, width) for card in cards)

    def bar(self, part: float, width: int) -> str:
        full, empty = "█░" if self.unicode else "#."
        return (full * round(part * width)).ljust(width, empty)

    def hand(self, cards: Sequence[int], new: Collection[int] | None = None) -> str:
        """Draw a hand with its kind. Under the cards stand their numbers, or marks for `new`."""
        top, side, bottom = ("┌────┐", "│", "└────┘") if self.unicode else ("+----+", "|", "+----+")
        faces = " ".join(f"{side}{self.card(card, 3)} {side}" for card in cards)
        if new is None:
            labels = [str(place) for place in range(1, 6)]
        else:
            labels = ["new" if card in new else "" for card in cards]
        rows = [
            " ".join([top] * 5),
            f"{faces}    {self.bold(describe_to_holder(cards))}",
            " ".join([bottom] * 5),
            " ".join(f"{label:^6}" for label in labels),
        ]
        return "\n".join(f"  {row}".rstrip() for row in rows if row.strip())

    def showdown(self, names: Sequence[str], hands: Sequence[Sequence[int]]) -> str:
        width = max(map(columns, names))
        return "\n".join(
            f"  {fit(name, width)}  {self.cards(cards, 3)}   {describe(fast_strength(cards))}"
            for name, cards in zip(names, hands, strict=True)
        )
