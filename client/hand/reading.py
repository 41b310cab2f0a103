"""Read a file of hands: pass its titles and comments, and read each row."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from drawpoker.client.hand.header import Header, is_title, read_header
from drawpoker.client.hand.line import Reading, Wanted, read_cards
from drawpoker.common.errors import BadInput
from drawpoker.common.files import read_lines
from drawpoker.common.rules.spelling import bare_words

MIXED_SUITS = "ranks with no suits are read as a hand of mixed suits; the suits shown are made up"
# Not a spreadsheet's #N/A or #REF!, nor the label "Hand #1:".
_COMMENT = r"(?:^|\s)#(?!N/A|[A-Z/0]{3,5}[!?]|(?<=\s#)\d+:).*"


class HandFile:
    """Yields the cards of each row, and tells `warn` of faults and doubts."""

    def __init__(self, path: str, wanted: Wanted, warn: Callable[[str], None]) -> None:
        self.faulty = False
        self._path, self._wanted, self._warn = path, wanted, warn
        self._header: Header | None = None
        self._title = 0  # the last line that is one
        self._begun = False  # whether the titles are over
        self._like_ranks = 0  # the first line of card numbers that could be ranks

    def __iter__(self) -> Iterator[list[int]]:
        for number, row in read_lines(self._path, may_be_utf16=True):
            try:
                reading = self._read(number, row)
            except (ValueError, csv.Error) as error:
                undecoded = row and "\ufffd" in row
                why = "it is not UTF-8 or UTF-16; save it as one" if undecoded else str(error)
                reading, self.faulty = Reading(doubts=[why]), True
            for doubt in reading.doubts:
                self._warn(f"line {number}: {doubt}")
            if reading.cards:
                yield reading.cards
        if not self._begun and not self.faulty:
            if self._title:
                raise BadInput(f"line {self._title} holds no cards, and no hand follows it")
            self._warn("the file holds no hands")

    def _read(self, number: int, row: str | None) -> Reading:
        if row is None:
            raise ValueError("the line is far too long")
        if "\0" in row and not self._begun:
            raise BadInput(f"{self._path} holds NUL characters, as UTF-16 does; save it as UTF-8")
        # "#" is also a title, of the column that numbers the rows.
        text = row if not self._begun and re.match("#[,;\t]", row) else re.sub(_COMMENT, "", row)
        if not bare_words(text):
            return Reading()
        if not self._begun and is_title(text):
            self._header, self._title = read_header(row) or self._header, number
            if re.fullmatch(r"([SCDHsdh])1(\W+\1\d){4}", row):
                return Reading(doubts=["it is taken as a header; in a hand, write the Ace as A"])
            return Reading()
        self._begun = True
        if self._header:
            text = re.sub(_COMMENT, "", self._header.cards_text(row))
        reading = read_cards(text, self._wanted)
        self._watch_for_ranks(number, reading)
        return reading

    def _watch_for_ranks(self, number: int, reading: Reading) -> None:
        """Once a file has ranks with no suits, 2 3 4 5 7 are ranks too."""
        if reading.suitless and not self._wanted.ranks:
            self._wanted = replace(self._wanted, ranks=True)
            reading.doubts.append(MIXED_SUITS)
            if self._like_ranks:
                reading.doubts.append(
                    f"but above, from line {self._like_ranks}, numbers alone were read as card"
                    " numbers; if they are ranks, put this line first"
                )
        elif reading.could_be_ranks and reading.suitless:
            reading.doubts.append("these numbers are read as ranks, like the lines above")
        elif reading.could_be_ranks:
            self._like_ranks = self._like_ranks or number
