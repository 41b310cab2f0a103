"""Sort the words of a line: cards, what could be cards, and other text."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from drawpoker.common.rules.cards import parse_word
from drawpoker.common.rules.spelling import RANK, RANK_WORD, SUIT, card_words, is_mark, spelled


class WordKind(Enum):
    CARD = auto()  # with a rank and a suit
    NUMBER = auto()
    RANK = auto()  # with no suit, and no number
    TYPO = auto()  # no card, but too like one to pass as text
    MARK = auto()
    VERSUS = auto()
    TEXT = auto()


class Word(NamedTuple):
    text: str
    kind: WordKind

    @property
    def card_like(self) -> bool:
        return self.kind not in (WordKind.MARK, WordKind.VERSUS, WordKind.TEXT)

    @property
    def could_be_text(self) -> bool:
        """True for the 2 of "Player 2", the ace of "ace high" and the as of "as dealt"."""
        return self.kind in (WordKind.NUMBER, WordKind.RANK) or self.text in ("as", "As", "ah")


def words_of(line: str) -> list[Word]:
    line = re.sub(r"\x1b\[[0-9;]*m", "", line)  # colours, saved from a terminal
    line = re.sub(r"^(\d+)\)", r"\1:", line)  # an item of a list
    line = re.sub(r"(?<![\w.])(\d+)\.0+(?![\w.])", r"\1", line)  # a spreadsheet's 29.0
    return [word for text in card_words(line) for word in _sorted(text)]


@lru_cache(256)
def _sorted(text: str) -> tuple[Word, ...]:
    if text.lower() == "and":
        return ()
    if spelled(RANK + "{5}", text) and not text.isdigit():
        return tuple(Word(rank, _kind(rank)) for rank in re.findall(RANK, text.upper()))
    return (Word(text, _kind(text)),)


def _kind(text: str) -> WordKind:
    if is_mark(text):
        return WordKind.MARK
    if spelled("vs?|versus", text):
        return WordKind.VERSUS
    if spelled("-?[0-9]+", text):
        return WordKind.NUMBER
    if spelled(f"{RANK}|{RANK_WORD}", text):
        return WordKind.RANK
    try:
        parse_word(text)
    except ValueError:
        return WordKind.TYPO if _nearly_cards(text) else WordKind.TEXT
    return WordKind.CARD


def _nearly_cards(text: str) -> bool:
    if re.fullmatch(r"\d\d?\D|[TJQKA][^\da-z]|[TJQKA]x|[2-9TJQKA]{2,}[shdc]?", text):
        return True
    # Suit symbols with something else, or a Joker or a Knight from Unicode's deck.
    if re.search("\\w[♠♣♦♥]|[♠♣♦♥]\\w|[\U0001f0a0-\U0001f0ff]", text):
        return True
    # Cards run together, with a slip among them.
    codes = max(len(re.findall(code, text, re.I)) for code in (RANK + SUIT, SUIT + RANK))
    return codes >= 3 and 3 * codes >= len(text)
