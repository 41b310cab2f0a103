"""Tell titles from hands, and use a header's titles to find the cards in a row."""

import csv
import re
from dataclasses import dataclass
from itertools import groupby

from drawpoker.client.hand.tokens import words_of
from drawpoker.client.hand.uci import uci_codes
from drawpoker.common.rules.spelling import bare_words, spelled


def is_title(line: str) -> bool:
    """Tell whether `line` is words, and surely no hand, not even a mistyped one."""
    for suit in "SCDH":  # c2 is a card, but not among c1, c2, c3 and c4
        if all(re.search(rf"(?i)\b{suit}\W?{number}\b", line) for number in "1234"):
            line = re.sub(rf"(?i)\b{suit}\W?\d+\b", "title", line)
    words = [word for word in words_of(line) if word.card_like or re.search(r"\w", word.text)]
    runs = [len([*run]) for is_cards, run in groupby(w.card_like for w in words) if is_cards]
    return (
        any(not word.card_like for word in words)
        and all(word.could_be_text for word in words if word.card_like)
        and max(runs, default=0) < 4
    )


@dataclass(frozen=True)
class Header:
    delimiter: str
    width: int
    columns: tuple[int, ...]  # those that hold the cards
    paired: bool = False  # whether they are a suit, a rank, a suit and so on

    def cards_text(self, row: str) -> str:
        """Cut a row down to its cards."""
        if row.count('"') % 2:
            raise ValueError("a quote is not closed; a cell cannot hold a line break")
        cells = _cells(row, self.delimiter)
        if len(cells) == 1:
            return row
        if any(cells[self.width : self.width + 1]) and not cells[self.width].startswith("#"):
            raise ValueError("it has more cells than the header")
        picked = [cells[column] if column < len(cells) else "" for column in self.columns]
        if self.paired:
            picked = uci_codes([" ".join(bare_words(cell.partition(" #")[0])) for cell in picked])
        return " ".join(picked)


def read_header(line: str) -> Header | None:
    """Return None for a title that picks no columns."""
    for delimiter in ",;\t| ":
        titles = [title[:200] for title in _cells(line.lower(), delimiter)]
        if pairs := _suits_and_ranks(titles):
            return Header(delimiter, len(titles), pairs, paired=True)
        if delimiter == " ":  # a name in a row may be two words, and shift the rest
            break
        for pattern in (".*card.*", r"[^\W\d]\w{0,9} ?\d"):
            columns = tuple(i for i, title in enumerate(titles) if spelled(pattern, title))
            if len(columns) in (5, 10) and len(columns) < len(titles):
                return Header(delimiter, len(titles), columns)
    return None


def _cells(row: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _suits_and_ranks(titles: list[str]) -> tuple[int, ...]:
    suits = [i for i, title in enumerate(titles) if "suit" in title or spelled(r"s ?\d", title)]
    ranks = [i for i, title in enumerate(titles) if spelled(r".*(rank|value).*\d|[cr] ?\d", title)]
    if len(ranks) != len(suits):
        ranks = [i for i, title in enumerate(titles) if spelled(r"rank|value|card.?\d", title)]
    if len(suits) == len(ranks) and len(suits) in (5, 10):
        return tuple(column for pair in zip(suits, ranks, strict=True) for column in pair)
    return ()
