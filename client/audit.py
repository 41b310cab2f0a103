"""Keep what one seat saw of a match, and check it when the dealer reveals its secret."""

import io
from collections.abc import Sequence
from hashlib import sha256

from drawpoker.client.messages import Card, Deal, Drawn, Result, Score, Start, Turn
from drawpoker.common.fairness import Mismatch, check_ending, check_match, pack_seat
from drawpoker.common.fields import MALFORMED
from drawpoker.common.protocol import Fields, from_hex, hex_pair
from drawpoker.common.ranking import fast_strength, winner_of
from drawpoker.common.shuffle import first_seat


class Audit:
    """A hand played while we were away is known by its result alone; that is checked too."""

    def __init__(self, start: Start, fields: Fields, entropy: bytes, was_away: bool) -> None:
        self.played = 0
        self.asked: Sequence[int] = ()  # what we last asked to throw away in this hand
        self.was_away = was_away  # since our last turn began; only then may messages be missing
        self._start = start
        self._fields = fields
        self._entropy = entropy
        self._fault: str | None = None
        self._packed = io.BytesIO()
        self._tally = [0, 0, 0]  # ties, then each seat's wins
        self._forget_hand()

    def _forget_hand(self) -> None:
        self.asked = ()
        self._dealt: Sequence[Card] = ()
        self._turn: Turn | None = None
        self._drawn: Drawn | None = None
        self._opponent_drew: int | None = None

    def _flag(self, fault: str) -> None:
        self._fault = self._fault or f"in hand {self.played + 1}, {fault}"

    def deal(self, deal: Deal) -> None:
        self._dealt = deal.cards
        if deal.hand != self.played + 1 or deal.first != first_seat(deal.hand):
            self._flag("the order of play was changed")

    def turn(self, turn: Turn) -> None:
        self._turn, self.was_away = turn, False
        if turn.cards != self._dealt and set(turn.cards) != set(self._dealt):
            self._flag("your cards changed before your turn")
        if turn.opponent_drew != self._opponent_drew:
            self._flag("the opponent's draw was misreported")

    def drawn(self, drawn: Drawn) -> None:
        if drawn.seat == self._start.seat:
            self._drawn = drawn
        else:
            self._opponent_drew = drawn.count

    def result(self, result: Result) -> None:
        mine, theirs, drawn = result.mine.cards, result.theirs.cards, self._drawn
        held = set(mine)
        thrown = set(self._dealt) - held
        if not (self.was_away or (self._turn and drawn)):
            self._flag("your turn was left out")
        on_clock = self._turn is None or self._turn.seconds is not None
        may_be_time_out = on_clock and not thrown and (drawn is None or drawn.timed_out)
        if thrown != set(self.asked) and not may_be_time_out:
            self._flag("your exchange was not the one that you asked for")
        if drawn and held != set(drawn.cards):
            self._flag("your cards changed before the showdown")
        strengths = fast_strength(mine), fast_strength(theirs)
        winner = winner_of(*(strengths if result.seat == 1 else strengths[::-1]))
        self._tally[winner] += 1
        if result.hand != self.played + 1:
            self._flag("there was no result")
        if result.winner != winner or self._by_seat(result.score) != self._tally:
            self._flag("the winner or the score was wrong")
        self._pack(mine, theirs)
        self.played = result.hand
        self._forget_hand()

    def end(self, fields: Fields, score: Score) -> str | None:
        """Return what does not match, or None if all does."""
        start = self._start
        if self._dealt:
            self._pack((), ())
        try:
            hashes = hex_pair(self._fields["entropy_hashes"])
            if not start.seeded and hashes[start.seat - 1] != sha256(self._entropy).digest():
                return "the dealer left your entropy out of the shuffle"
            commitment, secret = from_hex(self._fields["commitment"]), from_hex(fields["secret"])
            check_match(commitment, hashes, secret, hex_pair(fields["entropy"]), self._packed)
            if self._fault:
                return self._fault
            claimed = self._by_seat(score)
            check_ending(fields["reason"], fields["winner"], claimed, self._tally, start.hands)
        except Mismatch as mismatch:
            return str(mismatch)
        except MALFORMED:
            return "the dealer did not give its commitment, secret and entropy"
        return None

    def _by_seat(self, score: Score) -> list[int]:
        if self._start.seat == 1:
            return [score.ties, score.wins, score.losses]
        return [score.ties, score.losses, score.wins]

    def _pack(self, mine: Sequence[int], theirs: Sequence[int]) -> None:
        drawn = self._drawn
        new, count = (drawn.new, drawn.count) if drawn else ((), None)
        # With no turn we chose nothing, so the hand can only have timed out.
        me = pack_seat(self._dealt, new, mine, count if self._turn else 0)
        them = pack_seat((), (), theirs, self._opponent_drew)
        self._packed.write(me + them if self._start.seat == 1 else them + me)
