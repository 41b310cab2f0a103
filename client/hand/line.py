"""Find the hands in one line, among its labels and remarks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from drawpoker.client.hand.tokens import Word, WordKind, words_of
from drawpoker.client.hand.uci import is_uci, uci_codes
from drawpoker.common.rules.cards import card_name, check_cards, parse_word
from drawpoker.common.rules.spelling import RANK, spelled
from drawpoker.common.text import listed, quoted

_EDGE = Word("", WordKind.MARK)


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
    reading = Reading()
    words = _card_words(words_of(text), reading.doubts)
    texts = [word.text for word in words]
    if len(texts) == 11 and is_uci(texts):
        words = [Word(code, WordKind.CARD) for code in uci_codes(texts[:10])]
    if len(words) not in wanted.sizes:
        check_cards(parse_word(word.text) for word in words if word.kind is not WordKind.RANK)
        sizes = listed(map(str, wanted.sizes), "or")
        raise ValueError(f"expected {sizes} cards, but got {len(words)}")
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


def _card_words(words: list[Word], doubts: list[str]) -> list[Word]:
    """Leave out labels and remarks, but only around whole hands."""
    cards = [word for word in words if word.card_like]
    if len(cards) == len(words):
        return cards
    groups = [list(group) for _, group in groupby(words, lambda word: word.card_like)]
    kinds = {word.kind for word in words}
    if kinds == {WordKind.CARD, WordKind.MARK} and all(len(group) == 1 for group in groups):
        return cards  # AS - KS - QS
    found: list[Word] = []
    broken = False
    padded = [[_EDGE], *groups, [_EDGE]]
    for before, group, after in zip(padded, groups, padded[2:], strict=False):
        if group[0].card_like:
            hand = _without_text(before[-1], group, after[0], doubts)
            broken |= len(hand) not in (0, 5, 10)
            found += hand
    if WordKind.VERSUS in kinds and (broken or len(found) != 10):
        raise ValueError(_first_fault(words) or '"vs" needs five cards on each side')
    if broken or not found:
        raise ValueError(_first_fault(words) or "each hand needs five cards in a row")
    return found


def _without_text(before: Word, group: list[Word], after: Word, doubts: list[str]) -> list[Word]:
    """Return those of some card-like words in a row that are not part of the text beside them."""
    if len(group) <= 2 and all(word.could_be_text for word in group):
        return []
    if len(group) == 1:
        if after.text != ":":
            doubts.append(f"{quoted(group[0].text)} is taken as a remark, not as a card")
        return []
    first = before.kind is WordKind.TEXT and group[0].could_be_text
    last = after.kind is WordKind.TEXT and group[-1].could_be_text
    if len(group) in (5, 10):
        for doubtful, word, text in ((first, group[0], before), (last, group[-1], after)):
            if doubtful and (word.kind is not WordKind.CARD or _stands_out(word, group)):
                doubts.append(f"{quoted(word.text)} beside {quoted(text.text)} is read as a card")
        return group
    for start, end in ((first, 0), (0, last), (first, last)):
        rest = group[start : len(group) - end]
        if len(rest) in (5, 10) and all(word.kind is WordKind.CARD for word in rest):
            return rest
    return group


def _stands_out(word: Word, group: list[Word]) -> bool:
    """Tell whether the other cards are written in another case than `word`."""
    change = str.lower if word.text.islower() else str.capitalize
    return any(other.text != change(other.text) for other in group)


def _first_fault(words: list[Word]) -> str | None:
    """Say why the likeliest word is no card. Text on a line with a colon may be a label."""
    labelled = any(word.text == ":" for word in words)
    for kind in (WordKind.TYPO,) if labelled else (WordKind.TYPO, WordKind.TEXT):
        for word in words:
            if word.kind is kind:
                try:
                    parse_word(word.text)
                except ValueError as error:
                    return str(error)
    return None


def _read_hands(words: list[Word], wanted: Wanted, reading: Reading) -> None:
    hands = [words[start : start + 5] for start in range(0, len(words), 5)]
    ranks = wanted.ranks or any(word.kind is WordKind.RANK for word in words)
    suitless = [ranks and _all_ranks(hand) for hand in hands]
    cards = [
        [] if plain else check_cards(parse_word(word.text) for word in hand)
        for hand, plain in zip(hands, suitless, strict=True)
    ]
    coded = any(word.kind is WordKind.CARD for word in words)
    for place, hand in enumerate(hands):
        numbers = [word.text for word in hand if word.kind is WordKind.NUMBER]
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
    return len(hand) == 5 and all(w.kind is WordKind.RANK or spelled(RANK, w.text) for w in hand)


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
