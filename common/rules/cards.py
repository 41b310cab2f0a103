"""Cards: the numbers 0-51, and the ways in which people write them."""

import operator
import re
from collections.abc import Iterable

from drawpoker.common.rules.spelling import bare_words, card_words, with_names
from drawpoker.common.text import quoted

Cards = tuple[int, ...]

RANK_CODES = "23456789TJQKA"
SUIT_CODES = "SCDH"
SUIT_SYMBOLS = "♠♣♦♥"
RANK_NAMES = "Two Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace".split()  # noqa: SIM905
SUIT_NAMES = ("Spades", "Clubs", "Diamonds", "Hearts")

CODES = tuple(rank + suit for suit in SUIT_CODES for rank in RANK_CODES)
_DECK = frozenset(range(52))
BY_CODE = {code: card for card, code in enumerate(CODES)}

_HOW_TO_WRITE = 'write one as QH, 10h, "Queen of Hearts" or a number from 0 to 51'
_RANKS = {"10": 8, "DEUCE": 0} | {
    word: rank for rank in range(13) for word in (RANK_CODES[rank], RANK_NAMES[rank].upper())
}
_SUITS = {
    word: suit
    for suit, name in enumerate(map(str.upper, SUIT_NAMES))
    for word in (name, name[:-1], name[0], SUIT_SYMBOLS[suit])
}


def check_card(card: int) -> int:
    """Return `card` as a plain int, or say why it is no card."""
    if isinstance(card, bool) or not hasattr(card, "__index__"):
        hint = "; parse_card reads text" if isinstance(card, str) else ""
        raise ValueError(f"{card!r} is not a card: a card is a number from 0 to 51{hint}")
    number = int(operator.index(card))
    if not 0 <= number <= 51:
        raise ValueError(f"{number} is not a card: card numbers run from 0 to 51")
    return number


def check_cards(cards: Iterable[int]) -> list[int]:
    """Return `cards` as plain ints, refusing any that is no card or stands twice."""
    if isinstance(cards, str) or not hasattr(cards, "__iter__"):
        raise ValueError(f"expected a list of card numbers, not {cards!r}")
    numbers = list(cards)
    if set(map(type, numbers)) == {int} and len(_DECK.difference(numbers)) == 52 - len(numbers):
        return numbers
    numbers = list(map(check_card, numbers))
    if len(set(numbers)) < len(numbers):
        twice = next(card for card in numbers if numbers.count(card) > 1)
        raise ValueError(f"{CODES[twice]} ({card_name(twice)}) is repeated")
    return numbers


def check_hand(cards: Iterable[int]) -> list[int]:
    hand = check_cards(cards)
    if len(hand) != 5:
        raise ValueError(f"a hand has five cards, not {len(hand)}")
    return hand


def card_name(card: int) -> str:
    """Return a card's name: 29 is "Five of Diamonds"."""
    suit, rank = divmod(check_card(card), 13)
    return f"{RANK_NAMES[rank]} of {SUIT_NAMES[suit]}"


def card_code(card: int) -> str:
    """Return a card's code: 29 is "5D"."""
    return CODES[check_card(card)]


def face_of(card: int) -> tuple[str, str]:
    """Return a card's rank and suit as they are printed on it: "10" and "♥"."""
    return RANK_CODES[card % 13].replace("T", "10"), SUIT_SYMBOLS[card // 13]


def is_red(card: int) -> bool:
    return SUIT_CODES[card // 13] in "DH"


def codes(cards: Iterable[int]) -> list[str]:
    return [CODES[card] for card in cards]


def code_line(cards: Iterable[int]) -> str:
    return " ".join(codes(cards))


def split_cards(text: str) -> list[str]:
    """Split `text` into words, keeping a name such as "Queen of Hearts" as one."""
    return with_names(bare_words(text))


def parse_word(word: str, how_to: str = _HOW_TO_WRITE) -> int:
    """Read one of the words that `split_cards` returns. `how_to` is for one that is far off."""
    upper = word.upper()
    if upper in BY_CODE:
        return BY_CODE[upper]
    if re.fullmatch(r"-?[0-9]{1,9}", upper):
        return check_card(int(upper))
    rank, named, suit = upper.partition(" OF ")
    if not named:
        rank, suit = upper[:-1], upper[-1:]
    if rank in _RANKS and suit in _SUITS:
        return _SUITS[suit] * 13 + _RANKS[rank]
    if rank in _RANKS:
        fault = "the suits are S, C, D and H"
    elif suit in _SUITS and (named or 0 < len(rank) <= 2):
        fault = "the ranks are 2-10, J, Q, K and A"
    else:
        fault = how_to
    raise ValueError(f"{quoted(word)} is not a card: {fault}")


def parse_cards(text: str) -> list[int]:
    """Read cards, apart or run together, refusing a repeated one."""
    if not isinstance(text, str):
        raise ValueError(f"expected cards as text, not {text!r}")
    return check_cards(map(parse_word, card_words(text)))


def parse_card(text: str) -> int:
    """Read one card: "29", "5D", "10h", "Q♥" or "Queen of Hearts"."""
    if isinstance(text, str) and text in BY_CODE:
        return BY_CODE[text]
    cards = parse_cards(text)
    if len(cards) != 1:
        raise ValueError(f"expected one card, but {quoted(text)} holds {len(cards)}")
    return cards[0]
