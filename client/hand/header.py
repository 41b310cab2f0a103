"""Tell titles from hands, and use a header's titles to find the cards in a row."""

import csv
import re
from dataclasses import dataclass
from itertools import groupby

from drawpoker.client.hand.tokens import WordKind, words_of
from drawpoker.client.hand.uci import uci_codes
from drawpoker.common.rules.cards import split_cards
from drawpoker.common.rules.spelling import RANK, RANK_WORD, SUIT_WORD, plain_text, spelled

# Hints of cards in a spelling that we cannot read, or in the wrong encoding.
_HINT = rf"{RANK}[^\x00-\x7f].*|[TJQKA]\D?|[SCDH]\d\d?|(.* )?({RANK_WORD}s?|{SUIT_WORD})( .*)?"
_COUNTED = rf"[^\W\d]\w{{0,20}}\d|{RANK_WORD}"


def is_title(line: str) -> bool:
    """Tell whether `line` surely holds no hand, not even a mistyped one."""
    texts = split_cards(re.sub(r"(?<=[A-Za-z])[-.](?=\d\b)", "", line))
    if _counts_columns(texts):
        texts = ["title" if spelled(_COUNTED, text) else text for text in texts]
    words = words_of(" ".join(texts))
    kinds = [word.kind for word in words]
    # "HQ" or "cast" in a title is not a card, though alone it would be read as one.
    cards = [word for word in words if word.kind is WordKind.CARD and not word.could_be_text]
    written = " ".join(texts).upper()
    in_a_row = [len([*run]) for like, run in groupby(word.card_like for word in words) if like]
    return (
        not {WordKind.TEXT, WordKind.VERSUS}.isdisjoint(kinds)
        and not any(re.match(r"\d|.*[♠♣♦♥]", w.text) for w in words if w.kind is WordKind.TYPO)
        and len(cards) + kinds.count(WordKind.TYPO) < 3
        and not any(card.text.upper() in written for card in cards)
        and not any(len(w.text) > 6 for w in words if w.kind is WordKind.TYPO)
        and max(in_a_row, default=0) < 4
        and sum(spelled(_HINT, text[:40]) for text in texts) < 4
    )


def _counts_columns(texts: list[str]) -> bool:
    """Tell whether titles such as c1 to c5 are here. Most of those are also cards."""
    titles = {text.lower() for text in texts}
    stems = {title[:-1] for title in titles if title.endswith("1") and title[0].isalpha()}
    return titles >= {"one", "two", "three", "four", "five"} or any(
        all(stem + digit in titles for digit in digits)
        for stem in stems
        for digits in ("12345", "01234")
    )


def cells_of(row: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


@dataclass(frozen=True)
class Header:
    delimiter: str
    width: int
    columns: tuple[int, ...] = ()  # those that hold the cards, if the titles tell
    paired: bool = False  # whether they are a suit, a rank, a suit and so on
    guessed: bool = False  # whether they are only numbered, and so may not be all

    def cards_text(self, row: str, doubts: list[str]) -> str:
        """Cut a row down to its cards."""
        cells = cells_of(row, self.delimiter)
        if not self.columns:
            # Beside a whole hand in one cell, a number is an id or a score.
            whole = len(cells) == self.width and any(_card_count(cell) >= 5 for cell in cells)
            return " ".join(c for c in cells if not spelled(r"[\d.,-]+", c)) if whole else row
        if len(cells) == 1 or (
            self.guessed and self.columns[-1] == 4 and _card_count(row.partition(" #")[0]) == 10
        ):
            return row
        if any(cell and cell[0] != "#" for cell in cells[self.width : self.width + 1]):
            doubts.append("it has more cells than the header, and the last are ignored")
        picked = [cells[column] if column < len(cells) else "" for column in self.columns]
        if self.paired:
            picked = uci_codes([_bare(cell) for cell in picked])
        return " ".join(picked)


def _bare(cell: str) -> str:
    return cell if cell.isalnum() else " ".join(split_cards(cell.partition(" #")[0]))


def _card_count(text: str) -> int:
    return sum(word.card_like for word in words_of(text))


def read_header(line: str) -> Header:
    for delimiter in ",;\t| ":
        titles = [plain_text(title[:200]).lower() for title in cells_of(line, delimiter)]
        if pairs := _suits_and_ranks(titles):
            return Header(delimiter, len(titles), pairs, paired=True)
        if delimiter == " ":  # a name in a row may be two words, and shift the rest
            break
        for guessed, pattern in ((False, ".*card.*"), (True, r"[^\W\d]\w{0,9} ?\d")):
            columns = [i for i, title in enumerate(titles) if re.fullmatch(pattern, title, re.S)]
            if len(columns) in (5, 10) and len(columns) < len(titles):
                return Header(delimiter, len(titles), tuple(columns), guessed=guessed)
    delimiter = max(",;\t|", key=line.count)
    return Header(delimiter, len(cells_of(line, delimiter)))


def _suits_and_ranks(titles: list[str]) -> tuple[int, ...]:
    suits = [i for i, title in enumerate(titles) if "suit" in title or spelled(r"s ?\d", title)]
    ranks = [i for i, title in enumerate(titles) if spelled(r".*(rank|value).*\d|[cr] ?\d", title)]
    if len(ranks) != len(suits):
        ranks = [i for i, title in enumerate(titles) if spelled(r"rank|value|card.?\d", title)]
    if len(suits) == len(ranks) and len(suits) in (5, 10):
        return tuple(column for pair in zip(suits, ranks, strict=True) for column in pair)
    return ()
