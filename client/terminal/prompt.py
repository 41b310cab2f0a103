"""Understand what a person types at a prompt: an exchange, a bet or a command."""

import re
from collections.abc import Sequence
from contextlib import suppress

from drawpoker.common.rules.betting import Spot
from drawpoker.common.rules.cards import CODES, check_cards, parse_word, split_cards
from drawpoker.common.rules.words import choice_text
from drawpoker.common.text import listed

LEAVING = ("q", "quit", "exit")
_COMMANDS = (*LEAVING, "?", "help", "rules", "hint", "last", "review", "talk", "mute", "unmute")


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
    words = text.lower().split()
    return " ".join(words) in _COMMANDS or words[:1] in (["say"], ["accept"], ["decline"])


def _pick(word: str, hand: Sequence[int]) -> Sequence[int]:
    if span := re.fullmatch("([1-5])-([1-5])", word):
        low, high = sorted(map(int, span.groups()))
        return hand[low - 1 : high]
    if re.fullmatch("-?[0-9]+", word):
        if not re.fullmatch("[1-5]+", word):
            raise ValueError(f"there is no card number {word[:9]}: they are numbered 1 to 5")
        return [hand[int(digit) - 1] for digit in word]
    card = parse_word(word, how_to="type 1 to 5, or ? for help")
    if card not in hand:
        raise ValueError(f"you do not hold {CODES[card]}")
    return [card]


def bet_choices(spot: Spot) -> str:
    """Return "Fold, call 2 or raise to 6"."""
    return listed((choice_text(spot, action) for action in spot.legal), "or").capitalize()


def read_action_word(text: str, spot: Spot) -> str:
    """Return the action that `text` picks, or raise ValueError with the reason."""
    word, choices = text.lower().strip(" .!"), bet_choices(spot).lower()
    for action in spot.legal:  # as the prompt spells it, amount and all
        if word == choice_text(spot, action):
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
