"""Understand what a person types at a prompt: an exchange, a bet or a command."""

import re
from collections.abc import Sequence
from contextlib import suppress

from drawpoker.common.rules.betting import Spot
from drawpoker.common.rules.cards import CODES, check_cards, parse_word, split_cards
from drawpoker.common.rules.words import amount_text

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


BET_HELP = """\
You play for chips, which are only a score. Each hand starts with two forced bets, the
blinds: 2 from whoever draws first, and 1 from the other. You bet, draw, and bet again.
  check (c or Enter)   stay in for free, when you owe nothing
  call (c)             pay what you owe, to stay in
  bet or raise (b, r)  put in 2 more than your opponent, or 4 after the draw, which they
                       must match or give up; at most four bets in a round
  fold (f)             give up the hand, and what you have put in the pot
  hint                 show what each choice costs against best play
  q                    leave, which forfeits the match
If nobody folds, the better hand takes the pot. So bet with good cards to make the pot
larger, and now and then with bad ones, to make your opponent fold."""


def bet_choices(spot: Spot) -> str:
    """Return "Fold, call 2 or raise to 6"."""
    *others, last = (spot.word_for(action) + amount_text(spot, action) for action in spot.legal)
    return f"{', '.join(others)} or {last}".capitalize()


def read_action_word(text: str, spot: Spot) -> str:
    """Return the action that `text` picks, or raise ValueError with the reason."""
    word, choices = text.lower().strip(" .!"), bet_choices(spot).lower()
    for action in spot.legal:  # as the prompt spells it, amount and all
        if word == spot.word_for(action) + amount_text(spot, action):
            return action
    if word in ("", "check", "k") and spot.to_call:
        raise ValueError(f"it costs {spot.to_call} to stay in: {choices}")
    if word in ("", "check", "k", "call", "c"):
        return "call"
    if word in ("raise", "r", "bet", "b"):
        if "raise" not in spot.legal:
            raise ValueError(f"this round has had its four bets: {choices}")
        return "raise"
    if word in ("fold", "f"):
        if "fold" not in spot.legal:
            raise ValueError(
                f"there is no need to fold, since it costs nothing to stay in: {choices}"
            )
        return "fold"
    raise ValueError(f"type one of these, or its first letter: {choices}")
