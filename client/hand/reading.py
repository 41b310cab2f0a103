"""Read a file of hands: pass its titles and comments, and read each row."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace

from drawpoker.client.hand.header import Header, is_title, read_header
from drawpoker.client.hand.line import Reading, Wanted, read_cards
from drawpoker.common.errors import BadInput
from drawpoker.common.files import LONGEST_LINE, read_lines
from drawpoker.common.rules.spelling import bare_words, spelled

MIXED_SUITS = "ranks with no suits are read as a hand of mixed suits; the suits shown are made up"
_MOST_LINES_IN_A_ROW = 20
_COMMENT = r"(?:^|\s)#(?!N/A|[A-Z/0]{3,5}[!?])"  # but not a spreadsheet's #N/A or #REF!


class HandFile:
    """Yields the cards of each row, and tells `warn` of faults and doubts."""

    def __init__(self, path: str, wanted: Wanted, warn: Callable[[str], None]) -> None:
        self.faulty = False
        self._wanted, self._warn = wanted, warn
        self._lines = read_lines(path, may_be_utf16=True)
        self._ahead: deque[tuple[int, str | None]] = deque()
        self._header: Header | None = None
        self._title = (0, "")  # the header's line
        self._begun = False  # whether the titles are over
        self._like_ranks = 0  # the first line of card numbers that could be ranks

    def __iter__(self) -> Iterator[list[int]]:
        for number, row in self._rows():
            doubts: list[str] = []
            cards = None
            try:
                cards = self._read(number, row, doubts)
            except (ValueError, csv.Error) as error:
                undecoded = row and "\ufffd" in row
                doubts = ["it is not UTF-8 or UTF-16; save it as one" if undecoded else str(error)]
                self.faulty = True
            for doubt in doubts:
                self._warn(f"line {number}: {doubt}")
            if cards:
                yield cards
        if not self._begun and not self.faulty:
            if self._header:
                raise BadInput(f"line {self._title[0]} holds no cards, and no hand follows it")
            self._warn("the file holds no hands")

    def _read(self, number: int, row: str | None, doubts: list[str]) -> list[int] | None:
        if row is None:
            raise ValueError("the line is far too long")
        # "#" is also a title, of the column that numbers the rows.
        text = row if not self._begun and re.match("#[,;\t]", row) else _uncommented(row)
        if re.match(r"#\d+[\s,;:.)]+\w+[\s,;]", row) and not text and not is_title(row):
            doubts.append('it starts with "#", so it is skipped as a comment')
        # An empty spreadsheet row, a rule, Excel's note of its separator, or the header again.
        if spelled(r"[-=_*+:.~/ ]*", " ".join(bare_words(text))) or row == self._title[1]:
            return None
        if re.match('"?sep=', row):
            return None
        if not self._begun and is_title(text):
            self._take_title(number, row, doubts)
            return None
        if re.match(_COMMENT, row):
            return None
        self._begun = True
        if self._header:
            text = _uncommented(self._header.cards_text(row, doubts))
        reading = read_cards(text, self._wanted)
        self._watch_for_ranks(number, reading)
        doubts += reading.doubts
        return reading.cards

    def _take_title(self, number: int, row: str, doubts: list[str]) -> None:
        header = read_header(row)
        if header.columns or not (self._header and self._header.columns):
            self._header, self._title = header, (number, row)
        if re.fullmatch(r"([SCDHsdh])1(\W+\1\d){4}", row):
            doubts.append("it is taken as a header; if it is a hand, write the Ace as A")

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

    def _next(self) -> tuple[int, str | None] | None:
        return self._ahead.popleft() if self._ahead else next(self._lines, None)

    def _rows(self) -> Iterator[tuple[int, str | None]]:
        """Yield the lines, as one where a spreadsheet's cell has a line break in it."""
        while found := self._next():
            number, line = found
            opens = line and line.count('"') % 2 and re.search('(^|[,;\t])"', line)
            if line and opens and (self._header or is_title(line)):
                line = self._whole_row(line)
            yield number, line

    def _whole_row(self, first: str) -> str:
        taken: list[tuple[int, str | None]] = []
        row = first
        while len(taken) < _MOST_LINES_IN_A_ROW and (found := self._next()):
            taken.append(found)
            if found[1] is None or len(row := f"{row} {found[1]}") > LONGEST_LINE:
                break
            if row.count('"') % 2 == 0:
                if _well_quoted(row) and self._is_one_row([first, *(t or "" for _, t in taken)]):
                    return row
                break
        self._ahead.extendleft(reversed(taken))
        return first

    def _is_one_row(self, lines: list[str]) -> bool:
        """A stray quote must not swallow the hands below it."""
        return sum(map(self._is_hand, lines)) <= 1

    def _is_hand(self, line: str) -> bool:
        try:
            text = self._header.cards_text(line.replace('"', ""), []) if self._header else line
            read_cards(text, self._wanted)
        except (ValueError, csv.Error):
            return False
        return True


def _well_quoted(row: str) -> bool:
    return re.fullmatch('(?:(?:"(?:[^"]|"")*+"|[^",;\t]*+)(?:[,;\t]|$))*+', row) is not None


def _uncommented(line: str) -> str:
    text, *comment = re.split(_COMMENT, line, maxsplit=1)
    if comment and comment[0][:1].isdigit() and is_title(text):  # "Hand #1: ..."
        return re.split(r"\s#", f"{text} {comment[0]}", maxsplit=1)[0]
    return text
