"""Keep what one seat saw of a match, and check it when the dealer reveals its secret."""

import io
from collections.abc import Sequence
from hashlib import sha256

from drawpoker.client.messages import Card, Deal, Drawn, Result, Score, Start, Turn
from drawpoker.common.protocol.fields import MALFORMED, from_hex, hex_pair
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.fairness import UNKNOWN, Account, Ledger, Mismatch, Seen
from drawpoker.common.rules.shuffle import seat_of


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
        self._ledger = Ledger(start.hands, io.BytesIO())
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
        if deal.hand != self.played + 1 or deal.first != seat_of(1, deal.hand):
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
        try:
            account = self._account(mine, theirs, result.winner)
            self._ledger.add(result.hand, account, self._by_seat(result.score))
        except Mismatch as mismatch:
            self._fault = self._fault or str(mismatch)
        self.played = result.hand
        self._forget_hand()

    def end(self, fields: Fields, score: Score) -> str | None:
        """Return what does not match, or None if all does."""
        start = self._start
        if self._dealt:
            self._ledger.add_unfinished(self._account((), (), UNKNOWN))
        try:
            hashes = hex_pair(self._fields["entropy_hashes"])
            if not start.seeded and hashes[start.seat - 1] != sha256(self._entropy).digest():
                return "the dealer left your entropy out of the shuffle"
            commitment, secret = from_hex(self._fields["commitment"]), from_hex(fields["secret"])
            self._ledger.check_deals(commitment, hashes, secret, hex_pair(fields["entropy"]))
            if self._fault:
                return self._fault
            self._ledger.check_ending(fields["reason"], fields["winner"], self._by_seat(score))
        except Mismatch as mismatch:
            return str(mismatch)
        except MALFORMED:
            return "the dealer did not give its commitment, secret and entropy"
        return None

    def _by_seat(self, score: Score) -> list[int]:
        if self._start.seat == 1:
            return [score.ties, score.wins, score.losses]
        return [score.ties, score.losses, score.wins]

    def _account(self, mine: Sequence[int], theirs: Sequence[int], winner: int) -> Account:
        drawn, their_count = self._drawn, self._opponent_drew
        new, count = (drawn.new, drawn.count) if drawn else ((), UNKNOWN)
        # With no turn we chose nothing, so the hand can only have timed out.
        me = Seen(bytes(self._dealt), bytes(new), bytes(mine), count if self._turn else 0)
        them = Seen(b"", b"", bytes(theirs), UNKNOWN if their_count is None else their_count)
        return Account(me, them, winner) if self._start.seat == 1 else Account(them, me, winner)
