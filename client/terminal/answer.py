"""Understand what a person types at the exchange prompt."""

import re
from collections.abc import Sequence
from contextlib import suppress

from drawpoker.common.rules.cards import CODES, check_cards, parse_word, split_cards

LEAVING = ("q", "quit", "exit")
HELP = """\
  1 3   1,3   135   1-3    exchange the cards with those numbers
  kc 5d   10h              exchange those cards
  all                      exchange all five
  Enter or none            keep all five
  hint                     show the best exchanges, and what the others cost
  q                        leave, which forfeits the match
Hands, best first: Straight Flush, Four of a Kind, Full House, Flush, Straight,
Three of a Kind, Two Pair, One Pair, High Card."""


def read_discard(text: str, hand: Sequence[int]) -> list[int]:
    """Return the cards that `text` picks, or raise ValueError with the reason."""
    if text.lower() in ("", "none"):
        return []
    if text.lower() == "all":
        return list(hand)
    if kept := re.fullmatch(r"keep\b(.*)", text, re.IGNORECASE):
        if not kept[1].strip():
            raise ValueError("say which cards to keep, like keep 1 2")
        keep = read_discard(kept[1].strip(), hand)
        return [card for card in hand if card not in keep]
    if "\x1b" in text:
        raise ValueError("arrow keys do not work here; use Backspace")
    words = [word for word in split_cards(text.replace(".", " ")) if word.lower() != "and"]
    if not words:
        raise ValueError("that names no card; Enter alone keeps all five")
    return check_cards([card for word in words for card in _pick(word, hand)])


def marked_by(text: str, hand: Sequence[int]) -> list[int]:
    """Return the cards that a line picks so far, while its last word may be unfinished."""
    for part in (text.strip(), text.strip().rpartition(" ")[0], text.strip()[:-1]):
        with suppress(ValueError):
            return read_discard(part.strip(), hand)
    return []


def is_command(text: str) -> bool:
    """Say whether a line is no move, so that it may be given at any time."""
    word = text.strip().lower()
    return word in (*LEAVING, "?", "help", "rules", "hint", "mute", "unmute") or word.split()[
        :1
    ] == ["say"]


def _pick(word: str, hand: Sequence[int]) -> Sequence[int]:
    if span := re.fullmatch("([1-5])-([1-5])", word):
        low, high = sorted(map(int, span.groups()))
        return hand[low - 1 : high]
    if re.fullmatch("-?[0-9]+", word):
        if not re.fullmatch("[1-5]+", word):
            raise ValueError(f"there is no card number {word[:9]}: they are numbered 1 to 5")
        return [hand[int(digit) - 1] for digit in word]
    try:
        card = parse_word(word)
    except ValueError as error:
        # Its advice offers the numbers 0-51, which mean something else here.
        raise ValueError(
            re.sub("write one as .*", "type 1 to 5, or ? for help", str(error))
        ) from None
    if card not in hand:
        raise ValueError(f"you do not hold {CODES[card]}")
    return [card]
