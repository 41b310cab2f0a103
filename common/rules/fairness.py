"""Check what was reported of a match, by playing its hands again through `Game`."""

import struct
from collections.abc import Sequence
from hashlib import sha256
from typing import IO, NamedTuple

from drawpoker.common.rules.cards import code_line
from drawpoker.common.rules.game import Game
from drawpoker.common.rules.ranking import winner_of
from drawpoker.common.rules.shuffle import cards_in_play, match_key, seat_of

# Each seat's `Seen`, then the winner. Cards are length-prefixed, so that they can be empty.
_HAND = struct.Struct("6p6p6pb 6p6p6pb b")
UNKNOWN = -1


class Mismatch(Exception):
    """What was dealt or reported is not what the rules and the commitment give."""


class Seen(NamedTuple):
    """What is known of one seat's cards in a hand. Cards that nobody saw are empty."""

    dealt: bytes = b""
    new: bytes = b""
    final: bytes = b""
    drew: int = UNKNOWN


class Account(NamedTuple):
    """What was reported of a hand. One that was cut short has no known winner."""

    one: Seen
    two: Seen
    winner: int = UNKNOWN


def replay(deck: Sequence[int], hand: int, account: Account) -> None:
    """Raise Mismatch unless the deck and the rules give this account."""

    def false(seat: int, fault: str) -> Mismatch:
        return Mismatch(f"in hand {hand}, seat {seat} {fault}")

    game, seats = Game(deck), {1: account.one, 2: account.two}
    for seat, seen in seats.items():
        due = game.cards(seat_of(seat, hand))
        if seen.dealt and set(seen.dealt) != set(due):
            raise false(
                seat, f"was dealt {code_line(seen.dealt)}, but the shuffle gives {code_line(due)}"
            )
    while player := game.to_move:
        seen = seats[seat := seat_of(player, hand)]
        held = game.cards(player)
        if seen.final:
            discard = [card for card in held if card not in seen.final]
        elif seen.drew != UNKNOWN:
            discard = [*held[: seen.drew]]  # the replacements depend on the number alone
        else:
            break
        new = bytes(game.exchange(discard))
        if seen.new and seen.new != new:
            raise false(
                seat,
                f"drew {code_line(seen.new)}, but the shuffle gives {code_line(new) or 'none'}",
            )
        if seen.final and (
            set(seen.final) != set(game.cards(player)) or seen.drew not in (UNKNOWN, len(new))
        ):
            raise false(
                seat, f"showed {code_line(seen.final)}, which its deal and draw cannot give"
            )
    if account.winner not in (
        UNKNOWN,
        UNKNOWN if game.winner is None else seat_of(game.winner, hand),
    ):
        raise Mismatch(f"in hand {hand}, the winner is not the one that the cards give")


class Ledger:
    """A match's accounts, packed small in a file until the dealer reveals its secret.

    A score is the ties, then seat 1's wins, then seat 2's.
    """

    def __init__(self, hands: int, file: IO[bytes]) -> None:
        self.played = 0
        self._hands = hands
        self._file = file
        self._score = [0, 0, 0]

    def add(self, hand: int, account: Account, score: list[int]) -> None:
        self.played += 1
        self._score[account.winner] += 1
        self.add_unfinished(account)
        if hand != self.played or hand > self._hands:
            raise Mismatch(f"hand {hand} is out of sequence")
        if score != self._score:
            raise Mismatch(f"in hand {hand}, the score is not what the winners give")

    def add_unfinished(self, account: Account) -> None:
        self._file.write(_HAND.pack(*account.one, *account.two, account.winner))

    def check_deals(
        self,
        commitment: bytes,
        hashes: Sequence[bytes | None],
        secret: bytes,
        entropy: Sequence[bytes | None],
    ) -> None:
        """Raise Mismatch unless the secret and entropy are as promised and give these hands."""
        dealt_any = self._file.tell() > 0
        if sha256(secret).digest() != commitment:
            raise Mismatch("the secret is not the one that the dealer committed to")
        for seat, (promised, value) in enumerate(zip(hashes, entropy, strict=True), 1):
            # A seat that forfeits before the first deal may never have sent its entropy.
            if (value or dealt_any) and promised != (value and sha256(value).digest()):
                raise Mismatch(f"seat {seat}'s entropy is not the one promised at the start")
        key, hand = match_key(secret, entropy), 0
        self._file.seek(0)
        while packed := self._file.read(_HAND.size):
            hand += 1
            values = _HAND.unpack(packed)
            account = Account(Seen(*values[:4]), Seen(*values[4:8]), *values[8:])
            replay(cards_in_play(key, hand), hand, account)

    def check_ending(self, reason: str, winner: int, score: list[int]) -> None:
        """Raise Mismatch unless an ending follows from the hands played."""
        due, unplayed = self._score.copy(), self._hands - self.played
        if reason == "forfeit" and winner and unplayed > 0:
            due[winner] += unplayed
        elif (reason, winner) != (
            ("shutdown", 0) if unplayed else ("complete", winner_of(*due[1:]))
        ):
            raise Mismatch("the match's ending or winner is not what its hands give")
        if score != due:
            raise Mismatch("the final score is not what the hands give")
