"""Check what was reported of a match, by playing its hands again through `Game`."""

import struct
from collections.abc import Sequence
from hashlib import sha256
from typing import IO, NamedTuple

from drawpoker.common.rules.betting import VARIANTS, Spot, steps_of
from drawpoker.common.rules.cards import code_line
from drawpoker.common.rules.game import Game
from drawpoker.common.rules.score import ReportedScore, Tally
from drawpoker.common.rules.shuffle import cards_in_play, match_key, seat_of

# Each seat's `Seen`, then the rest of the `Account`. `p` is length-prefixed, and can be empty.
_HAND = struct.Struct("6p6p6pb 6p6p6pb b 13p b")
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
    betting: bytes = b""
    won: int = 0  # by seat 1


def replay(deck: Sequence[int], name: str, hand: int, account: Account) -> None:
    """Raise Mismatch unless the deck and the rules give this account."""

    def false(seat: int, fault: str) -> Mismatch:
        return Mismatch(f"in hand {hand}, seat {seat} {fault}")

    game, seats = Game(deck, name), {1: account.one, 2: account.two}
    for seat, seen in seats.items():
        due = game.cards(seat_of(seat, hand))
        if seen.dealt and set(seen.dealt) != set(due):
            raise false(
                seat, f"was dealt {code_line(seen.dealt)}, but the shuffle gives {code_line(due)}"
            )
    betting = account.betting.decode()
    actions = [action for _, action in reversed(steps_of(betting))]
    while player := game.to_move:
        if game.phase == "bet":
            if not actions:
                break
            game.bet(actions.pop())
            continue
        seen = seats[seat := seat_of(player, hand)]
        held = game.cards(player)
        if seen.final:
            discard = [card for card in held if card not in seen.final]
        else:
            discard = [*held[: max(seen.drew, 0)]]  # the replacements depend on the number alone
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
    if account.winner == UNKNOWN:
        return
    if game.winner is None or game.won is None or game.betting != betting:
        raise Mismatch(f"in hand {hand}, the betting is not a whole hand's")
    if account.winner != seat_of(game.winner, hand):
        raise Mismatch(f"in hand {hand}, the winner is not the one that the rules give")
    if account.won != game.won[seat_of(1, hand) - 1]:
        raise Mismatch(f"in hand {hand}, the chips won are not what the betting gives")


class MatchChecker:
    """A match's accounts, packed small in a file until the dealer reveals its secret."""

    def __init__(self, game: str, hands: int, file: IO[bytes]) -> None:
        self.played = 0
        self._game = game
        self._file = file
        self._tally = Tally(VARIANTS[game], hands)

    def add(self, hand: int, account: Account, score: ReportedScore) -> None:
        self.played += 1
        self._tally.add(account.winner, account.won)
        self.add_unfinished(account)
        if hand != self.played or hand > self._tally.hands:
            raise Mismatch(f"hand {hand} is out of sequence")
        if not self._agrees(score):
            raise Mismatch(f"in hand {hand}, the score is not what the hands give")

    def add_unfinished(self, account: Account) -> None:
        self._file.write(_HAND.pack(*account.one, *account.two, *account[2:]))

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
            replay(cards_in_play(key, hand), self._game, hand, account)

    def check_ending(
        self, reason: str, winner: int, score: ReportedScore, spot: Spot | None
    ) -> None:
        """Raise Mismatch unless an ending follows from the hands played, and the one cut short."""
        tally = self._tally
        unplayed = tally.hands - self.played
        if reason == "forfeit" and winner and unplayed > 0:
            tally.forfeit(3 - winner, spot)
        elif (reason, winner) != (("shutdown", 0) if unplayed else ("complete", tally.leader)):
            raise Mismatch("the match's ending or winner is not what its hands give")
        if not self._agrees(score):
            raise Mismatch("the final score is not what the hands give")

    def _agrees(self, score: ReportedScore) -> bool:
        tally = self._tally
        return score == (tally.wins, tally.ties, (tally.chips, -tally.chips))
