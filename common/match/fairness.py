"""Check what was reported of a match against the rules and the dealer's commitment."""

import struct
from collections.abc import Sequence
from hashlib import sha256
from typing import IO

from drawpoker.common.match.record import HandRecord, Mismatch, SeatRecord, check_record
from drawpoker.common.rules.betting import Spot
from drawpoker.common.rules.score import NO_SCORE, ReportedScore, after_forfeit, hand_score, leader
from drawpoker.common.rules.shuffle import cards_in_play, match_key

# Each seat's record, then the rest of the hand's. `p` is length-prefixed, and can be empty.
_PACKED_HAND = struct.Struct("6p6p6pb 6p6p6pb 13p b b")
_NONE = -1


class MatchChecker:
    """Keeps a match's hands, packed small in a file, until the dealer reveals its secret."""

    def __init__(self, game: str, hands: int, file: IO[bytes]) -> None:
        self._game = game
        self._hands = hands
        self._file = file
        self._score = NO_SCORE

    @property
    def played(self) -> int:
        return self._score.hands

    def add(self, record: HandRecord, reported: ReportedScore) -> None:
        self._score += hand_score(record.winner or 0, record.won)
        self.add_unfinished(record)
        if record.hand != self.played or record.hand > self._hands:
            raise Mismatch(f"hand {record.hand} is out of sequence")
        if not reported.agrees_with(self._score):
            raise Mismatch(f"in hand {record.hand}, the score is not what the hands give")

    def add_unfinished(self, record: HandRecord) -> None:
        self._file.write(_packed(record))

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
        while packed := self._file.read(_PACKED_HAND.size):
            hand += 1
            check_record(_unpacked(hand, packed), self._game, cards_in_play(key, hand))

    def check_ending(
        self, reason: str, winner: int, reported: ReportedScore, spot: Spot | None
    ) -> None:
        """Raise Mismatch unless an ending follows from the hands played, and the one cut short."""
        score, unplayed = self._score, self._hands - self.played
        due = ("shutdown", 0) if unplayed else ("complete", leader(score, self._game))
        if reason == "forfeit" and winner and unplayed > 0:
            score = after_forfeit(score, self._game, self._hands, 3 - winner, spot)
        elif (reason, winner) != due:
            raise Mismatch("the match's ending or winner is not what its hands give")
        if not reported.agrees_with(score):
            raise Mismatch("the final score is not what the hands give")


def _packed(record: HandRecord) -> bytes:
    values: list[bytes | int] = []
    for dealt, new, final, drew in record.seats:
        values += bytes(dealt), bytes(new), bytes(final), _NONE if drew is None else drew
    winner = _NONE if record.winner is None else record.winner
    return _PACKED_HAND.pack(*values, record.betting.encode(), winner, record.won)


def _unpacked(hand: int, packed: bytes) -> HandRecord:
    *values, betting, winner, won = _PACKED_HAND.unpack(packed)
    one, two = (
        SeatRecord(dealt, new, final, None if drew == _NONE else drew)
        for dealt, new, final, drew in (values[:4], values[4:])
    )
    return HandRecord(hand, (one, two), betting.decode(), None if winner == _NONE else winner, won)
