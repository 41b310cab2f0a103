"""Find the hands in one line, among its labels and remarks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from drawpoker.client.hand.tokens import Kind, Word, words_of
from drawpoker.client.hand.uci import is_uci, uci_codes
from drawpoker.common.rules.cards import card_name, check_cards, parse_word
from drawpoker.common.rules.spelling import RANK, spelled
from drawpoker.common.text import listed, quoted


@dataclass(frozen=True)
class Wanted:
    sizes: tuple[int, ...]
    separate_decks: bool = False
    ranks: bool = False  # whether 2 3 4 5 7 are ranks, and not card numbers


@dataclass
class Reading:
    cards: list[int] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    suitless: bool = False  # the suits of a hand are made up
    could_be_ranks: bool = False  # a hand is all numbers from 2 to 10


def read_cards(text: str, wanted: Wanted) -> Reading:
    """Return the cards in `text`, or raise ValueError with the reason."""
    line = words_of(text)
    words = [word for word in line if word.card_like]
    texts = [word.text for word in words]
    if len(line) == len(texts) == 11 and is_uci(texts):
        return Reading(check_cards(map(parse_word, uci_codes(texts[:10]))))
    _check_shape(line, wanted.sizes)
    reading = Reading(doubts=_doubts_beside_text(line))
    if len(texts) == 10 and is_uci(texts) and not wanted.separate_decks:
        raise ValueError(
            "ten numbers are ten cards, and one is repeated; if they are suits and ranks,"
            " put S1,C1,S2,C2,S3,C3,S4,C4,S5,C5 on the first line of a file"
        )
    _read_hands(words, wanted, reading)
    if not wanted.separate_decks:
        try:
            check_cards(reading.cards)
        except ValueError as error:
            raise ValueError(f"{error}; --separate-decks lets two hands share a card") from None
    return reading


def _check_shape(line: list[Word], sizes: tuple[int, ...]) -> None:
    """Text is passed over only beside whole hands, and only if it is not like a card."""
    runs = [len([*run]) for is_cards, run in groupby(w.card_like for w in line) if is_cards]
    text = [word.text for word in line if word.kind is Kind.TEXT]
    for word in line:
        if word.kind in (Kind.TYPO, Kind.NUMBER) or (word.kind is Kind.TEXT and not runs):
            parse_word(word.text)  # it says why that is no card
    if any(word.kind is Kind.VERSUS for word in line) and runs != [5, 5]:
        raise ValueError('"vs" needs five cards on each side')
    is_bare = sum(runs) == len(line)
    if sum(runs) not in sizes or not (is_bare or set(runs) <= {5, 10}):
        expected = listed((str(size) for size in sizes if is_bare or size > 1), "or")
        got = listed(map(str, runs[:5] or [0]))
        beside = f", beside the text {quoted(' '.join(text))}" if text else ""
        row = "" if is_bare else " in a row"
        raise ValueError(f"expected {expected} cards{row}, but got {got}{beside}")


def _doubts_beside_text(line: list[Word]) -> list[str]:
    """The 1 of "Player 1 5 6 7 8" may stand in for a card that was left out."""
    return [
        f"{quoted(word.text)} beside {quoted(other.text)} is read as a card"
        for pair in pairwise(line)
        for word, other in (pair, pair[::-1])
        if word.card_like
        and word.could_be_text
        and other.kind is Kind.TEXT
        and other.text.isalnum()
    ]


def _read_hands(words: list[Word], wanted: Wanted, reading: Reading) -> None:
    hands = [words[start : start + 5] for start in range(0, len(words), 5)]
    ranks = wanted.ranks or any(word.kind is Kind.RANK for word in words)
    suitless = [ranks and _all_ranks(hand) for hand in hands]
    cards = [
        [] if plain else check_cards(parse_word(word.text) for word in hand)
        for hand, plain in zip(hands, suitless, strict=True)
    ]
    coded = any(word.kind is Kind.CARD for word in words)
    for place, hand in enumerate(hands):
        numbers = [word.text for word in hand if word.kind is Kind.NUMBER]
        if suitless[place]:
            cards[place] = _mixed_suits(hand, [card for other in cards for card in other])
        elif coded:
            reading.doubts += [
                f"{number} is read as a card number, the {card_name(int(number))}"
                for number in numbers
            ]
        reading.could_be_ranks |= len(numbers) == 5 and _all_ranks(hand)
        reading.cards += cards[place]
    reading.suitless = any(suitless)


def _all_ranks(hand: list[Word]) -> bool:
    return len(hand) == 5 and all(w.kind is Kind.RANK or spelled(RANK, w.text) for w in hand)


def _mixed_suits(hand: list[Word], taken: Sequence[int]) -> list[int]:
    """Give ranks suits that make no flush and, if it can be done, use no card in `taken`."""
    cards: list[int] = []
    for place, word in enumerate(hand):
        rank = parse_word(f"{word.text} of Spades")
        suited = [(place + step) % 4 * 13 + rank for step in range(4)]
        free = [card for card in suited if card not in cards]
        if not free:
            raise ValueError("a deck has only four cards of each rank")
        cards.append(min(free, key=taken.__contains__))
    return cards
