"""Sort the words of a line: cards, what could be cards, and other text."""

import re
import unicodedata
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from drawpoker.common.rules.cards import parse_word
from drawpoker.common.rules.spelling import RANK, RANK_WORD, SUIT, SUIT_WORD, card_words, spelled


class Kind(Enum):
    CARD = auto()  # with a rank and a suit
    NUMBER = auto()  # digits and no letter, so -1 and 2.5 too
    RANK = auto()  # a letter or a name, with no suit
    TYPO = auto()  # no card, but too like one to pass as text
    LABEL = auto()  # the word before a colon
    VERSUS = auto()
    TEXT = auto()


class Word(NamedTuple):
    text: str
    kind: Kind

    @property
    def card_like(self) -> bool:
        return self.kind not in (Kind.LABEL, Kind.VERSUS, Kind.TEXT)

    @property
    def could_be_text(self) -> bool:
        """True for the 2 of "Player 2" and the as of "as dealt"."""
        return self.kind in (Kind.NUMBER, Kind.RANK) or self.text in ("as", "ah")


def words_of(line: str) -> list[Word]:
    words: list[Word] = []
    *labelled, rest = re.split(r":\s", line)
    for part in labelled:
        words += _words(part)
        follows_text = len(words) == 1 or (len(words) > 1 and words[-2].kind is Kind.TEXT)
        if words and (words[-1].kind is Kind.TEXT or (follows_text and words[-1].could_be_text)):
            words[-1] = Word(words[-1].text, Kind.LABEL)
    return words + _words(rest)


def _words(text: str) -> list[Word]:
    words: list[Word] = []
    for word in card_words(text):
        if spelled(RANK + "{5}", word) and not word.isdigit():  # AA554
            words += [Word(rank, _kind(rank)) for rank in re.findall(RANK, word.upper())]
        elif word.lower() != "and":
            is_text = _kind(word) is Kind.TEXT and word.isalpha()
            if is_text and words and spelled(f"(?-i:a)|{RANK_WORD}", words[-1].text):
                words[-1] = Word(words[-1].text, Kind.TEXT)  # "a pair", "ace high"
            words.append(Word(word, _kind(word)))
    return words


@lru_cache(256)
def _kind(text: str) -> Kind:
    if re.fullmatch(r"\W*\d[\W\d_]*", text) and not _has_symbols(text):
        return Kind.NUMBER
    if spelled(f"{RANK}|{RANK_WORD}", text):
        return Kind.RANK
    if spelled("vs?|versus", text):
        return Kind.VERSUS
    with suppress(ValueError):
        parse_word(text)
        return Kind.CARD
    return Kind.TYPO if _is_like_cards(text) else Kind.TEXT


def _is_like_cards(text: str) -> bool:
    codes = max(len(re.findall(code, text, re.I)) for code in (RANK + SUIT, SUIT + RANK))
    return (
        re.fullmatch(r"\d\d?\D|[TJQKA][^\da-z]|[TJQKA]x|[2-9TJQKA]{2,}[shdc]?", text) is not None
        or spelled(rf".*\b{RANK}{SUIT}\b.*|.+of ?{SUIT_WORD}", text)
        or spelled(f"({RANK}|{RANK_WORD})( of (?!a$).*|{SUIT_WORD})", text)
        or (codes >= 3 and 3 * codes >= len(text))  # run together, with a slip among them
        or _has_symbols(text)
    )


def _has_symbols(text: str) -> bool:
    """Such as a suit, an emoji, or a character that does not show."""
    return any(unicodedata.category(character) in ("So", "Cc", "Cf") for character in text)
