"""Check a match against the secret that the dealer reveals at its end.

Until then each hand is kept as 38 bytes, so that a long match stays small.
"""

import struct
from collections.abc import Sequence
from hashlib import sha256
from typing import IO

from drawpoker.common.cards import code_line
from drawpoker.common.ranking import winner_of
from drawpoker.common.shuffle import cards_in_play, first_seat, match_key, share

# Length-prefixed, so that a part nobody saw can be empty.
_SEAT = struct.Struct("6p6p6pb")


class Mismatch(Exception):
    """What was dealt or reported is not what the rules and the commitment give."""


def pack_seat(
    dealt: Sequence[int], new: Sequence[int], final: Sequence[int], drew: int | None
) -> bytes:
    """Pack what is known of one seat's hand. Write seat 1, then seat 2, hand after hand."""
    return _SEAT.pack(bytes(dealt), bytes(new), bytes(final), -1 if drew is None else drew)


def check_ending(
    reason: str, winner: int, claimed: Sequence[int], tally: Sequence[int], hands: int
) -> None:
    """Raise Mismatch unless an ending follows from the hands played.

    `claimed` and `tally` each hold the ties, then seat 1's wins, then seat 2's.
    """
    due, unplayed = list(tally), hands - sum(tally)
    if reason == "forfeit" and winner and unplayed > 0:
        due[winner] += unplayed
    elif unplayed < 0 or (reason, winner) != (
        ("shutdown", 0) if unplayed else ("complete", winner_of(*tally[1:]))
    ):
        raise Mismatch("the match's ending or winner is not what its hands give")
    if list(claimed) != due:
        raise Mismatch("the final score is not what the hands give")


def check_match(
    commitment: bytes,
    hashes: Sequence[bytes | None],
    secret: bytes,
    entropy: Sequence[bytes | None],
    packed: IO[bytes],
) -> None:
    """Raise Mismatch unless the secret and entropy are as promised and give these hands."""
    dealt_any = packed.tell() > 0
    if sha256(secret).digest() != commitment:
        raise Mismatch("the secret is not the one that the dealer committed to")
    for seat, (promised, value) in enumerate(zip(hashes, entropy, strict=True), 1):
        # A seat that forfeits before the first deal may never have sent its entropy.
        if (value or dealt_any) and promised != (value and sha256(value).digest()):
            raise Mismatch(f"seat {seat}'s entropy is not the one promised at the start")
    key, hand = match_key(secret, entropy), 0
    packed.seek(0)
    while both := packed.read(2 * _SEAT.size):
        hand += 1
        deck, first = cards_in_play(key, hand), first_seat(hand)
        for seat, seen in enumerate(_SEAT.iter_unpack(both), 1):
            if fault := _fault(*share(deck, seat == first), *seen):
                raise Mismatch(f"in hand {hand}, seat {seat} {fault}")


def _fault(
    due: list[int], stock: list[int], dealt: bytes, new: bytes, final: bytes, drew: int
) -> str | None:
    if dealt and set(dealt) != set(due):
        return f"was dealt {code_line(dealt)}, but the shuffle gives {code_line(due)}"
    if new and list(new) != stock[: len(new)]:
        return f"drew {code_line(new)}, but the shuffle gives {code_line(stock[: len(new)])}"
    taken = set(final).difference(due)
    if final and (taken != set(stock[: len(taken)]) or drew not in (-1, len(taken))):
        return f"showed {code_line(final)}, which its deal and draw cannot give"
    return None
