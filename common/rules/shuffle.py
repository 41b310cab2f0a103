"""The shuffle and the deal, exactly as protocol.md gives them."""

import os
from collections.abc import Iterable, Sequence
from hashlib import sha256, shake_256

from drawpoker.common.rules.cards import check_cards

CARDS_IN_PLAY = 20  # two hands, and five replacements for each

# For each swap: its position, the cards left, and the first byte that would bias it.
_STEPS = tuple((i, 52 - i, 256 - 256 % (52 - i)) for i in range(51))
_IN_PLAY = _STEPS[:CARDS_IN_PLAY]
_FRESH = list(range(52))


def _check_whole(name: str, number: int, least: int) -> None:
    if type(number) is not int or number < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {number!r}")


def new_secret(seed: int | None, match: int) -> bytes:
    if seed is None:
        return os.urandom(32)
    return sha256(f"drawpoker/1 seed {seed} match {match}".encode()).digest()


def match_key(secret: bytes, entropy: Iterable[bytes | None]) -> bytes:
    return sha256(secret + b"".join(part or bytes(32) for part in entropy)).digest()


def _shuffle(key: bytes, hand: int, steps: Sequence[tuple[int, int, int]], size: int) -> list[int]:
    source = iter(shake_256(key + hand.to_bytes(8, "big")).digest(size))
    deck = _FRESH.copy()
    for i, left, biased in steps:
        for byte in source:
            if byte < biased:
                break
        else:
            # A longer SHAKE output starts with the shorter one, so starting over is exact.
            return _shuffle(key, hand, steps, 2 * size)
        j = i + byte % left
        deck[i], deck[j] = deck[j], deck[i]
    return deck


def cards_in_play(key: bytes, hand: int) -> list[int]:
    """Return the top of the deck, which later swaps never move."""
    return _shuffle(key, hand, _IN_PLAY, 32)[:CARDS_IN_PLAY]


def shuffle_deck(
    seed: int | None = None,
    *,
    match: int = 1,
    hand: int = 1,
    secret: bytes | None = None,
    entropy: Sequence[bytes | None] = (None, None),
) -> list[int]:
    """Return the dealer's 52 cards for a seed or a secret; with neither, a random deck."""
    _check_whole("match", match, 1)
    _check_whole("hand", hand, 1)
    if seed is not None:
        _check_whole("seed", seed, 0)
        if secret is not None:
            raise ValueError("give a seed or a secret, not both")
    if len(entropy) != 2:
        raise ValueError("entropy has one item for each of the two seats")
    for part in (secret, *entropy):
        if part is not None and (not isinstance(part, bytes) or len(part) != 32):
            raise ValueError("a secret or a seat's entropy is 32 bytes")
    if seed is None and secret is None:  # nobody will check this deck, so any key does
        return _shuffle(os.urandom(32), 1, _STEPS, 64)
    return _shuffle(match_key(secret or new_secret(seed, match), entropy), hand, _STEPS, 64)


def classic_deck(seed: int, *, scaled: bool = False) -> list[int]:
    """Shuffle with the old C library generator. The dealer never uses this."""
    deck, state = _FRESH.copy(), seed
    for i in range(52):
        state = (state * 1103515245 + 12345) % 2**32
        value = state & 0x7FFF
        j = i + (value * (52 - i) // 32768 if scaled else value % (52 - i))
        deck[i], deck[j] = deck[j], deck[i]
    return deck


def seat_of(player: int, hand: int) -> int:
    """Turn a `Game`'s player into a seat, or back: seat 2 draws first in even hands. 0 stays 0."""
    return player if hand % 2 or not player else 3 - player


def deal_hands(deck: Iterable[int]) -> tuple[list[int], list[int]]:
    """Deal five cards each, alternately, from the top of `deck`, which stays as it is."""
    cards = check_cards(deck)
    if len(cards) < 10:
        raise ValueError(f"two hands take ten cards, but the deck has {len(cards)}")
    return cards[0:10:2], cards[1:10:2]


def stacked_deck(dealt: Sequence[Sequence[int]], draws: Sequence[Sequence[int]]) -> list[int]:
    """Return a deck that gives player 1, then player 2, these cards and these replacements.

    Where there are fewer than five, other cards fill the gap.
    """
    spare = set(range(52)).difference(*dealt, *draws)
    one, two, *stocks = (
        [*cards, *(spare.pop() for _ in range(5 - len(cards)))] for cards in (*dealt, *draws)
    )
    return [card for cards in (*zip(one, two, strict=True), *stocks) for card in cards]
