"""Find the cards in a command line, or in a line of a file."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import compress

from drawpoker.common.console.textfile import read_lines
from drawpoker.common.rules.cards import check_cards, parse_word, split_cards

_VERSUS = ("vs", "vs.", "v", "versus")


def read_cards(text: str, sizes: tuple[int, ...]) -> list[int]:
    words = split_cards(text)
    marks = [i for i, word in enumerate(words) if word.lower() in _VERSUS]
    cards = check_cards(parse_word(word) for i, word in enumerate(words) if i not in marks)
    if marks and (marks != [5] or len(cards) != 10):
        raise ValueError('"vs" needs five cards on each side')
    if len(cards) not in sizes:
        *others, last = map(str, sizes)
        wanted = f"{', '.join(others)} or {last}" if others else last
        raise ValueError(f"expected {wanted} cards, but got {len(cards)}")
    return cards


def _is_card(word: str) -> bool:
    try:
        parse_word(word)
    except ValueError:
        return False
    return True


def _is_header(words: list[str]) -> bool:
    """Numbers may be part of titles, as in "Card 1"; a hand with a typo is no header."""
    titles = [word for word in words if not word.isdigit()]
    return (
        2 * len(titles) >= len(words)
        and not any(map(_is_card, titles))
        and not all(_is_card(word + "S") for word in titles)  # ranks, with the suits forgotten
        and not any(re.fullmatch(r"-?\d+.?", word) for word in titles)
    )


def _card_columns(header: str) -> Callable[[str], str]:
    """If a header titles five or ten columns as cards, return what cuts a row down to those."""
    for delimiter in ",;\t":
        titles = next(csv.reader([header], delimiter=delimiter))
        wanted = ["card" in title.lower() for title in titles]
        if sum(wanted) in (5, 10) and not all(wanted):
            break
    else:
        return str
    return lambda row: " ".join(compress(next(csv.reader([row], delimiter=delimiter)), wanted))


def read_file(path: str, sizes: tuple[int, ...]) -> Iterator[tuple[int, list[int] | str | None]]:
    """Yield each line's number with its cards, with what is wrong, or with None for a header."""
    pick: Callable[[str], str] | None = None
    for number, line in read_lines(path):
        if line is None:
            yield number, "the line is far too long"
            continue
        words = split_cards(_uncommented(line))
        # An empty spreadsheet row, or Excel's note of its separator.
        if not words or line.startswith("sep="):
            continue
        if pick is None and _is_header(words):
            pick = _card_columns(line)
            yield number, None
            continue
        pick = pick or str
        try:
            yield number, read_cards(_uncommented(pick(line)), sizes)
        except ValueError as error:
            undecoded = "\ufffd" in line
            yield number, "it is not UTF-8 or UTF-16; save it as one" if undecoded else str(error)


def _uncommented(line: str) -> str:
    return re.split(r"(?:^|\s)#", line)[0]
