"""Keep what one seat saw of a match, and check it when the dealer reveals its secret."""

import io
from collections.abc import Iterator, Sequence
from hashlib import sha256

from drawpoker.client.messages import (
    Acted,
    BetTurn,
    Card,
    Deal,
    Drawn,
    Message,
    Result,
    Start,
    Turn,
)
from drawpoker.common.match.fairness import MatchChecker
from drawpoker.common.match.record import HandRecord, Mismatch, SeatRecord, in_seat_order
from drawpoker.common.protocol.fields import (
    MALFORMED,
    from_hex,
    hex_pair,
    read_chips,
    read_score,
    read_spot,
)
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import VARIANTS, steps_of
from drawpoker.common.rules.game import Move
from drawpoker.common.rules.score import ReportedScore
from drawpoker.common.rules.shuffle import seat_of


class Audit:
    """A hand played while we were away is known by its result alone; that is checked too."""

    def __init__(self, start: Start, fields: Fields, entropy: bytes, was_away: bool) -> None:
        self._played = 0
        self.was_away = was_away  # since our last turn began; only then may messages be missing
        self._start = start
        self._has_bets = VARIANTS[start.game].has_bets
        self._fields = fields
        self._entropy = entropy
        self._fault: str | None = None
        self._checker = MatchChecker(start.game, start.hands, io.BytesIO())
        self._forget_hand()

    def _forget_hand(self) -> None:
        self._asked: Sequence[int] = ()  # what we asked to throw away
        self._dealt: Sequence[Card] = ()
        self._turn: Turn | None = None
        self._drawn: Drawn | None = None
        self._opponent_drew: int | None = None
        if self._has_bets:
            self._bets = BetAudit(seat_of(self._start.seat, self._played + 1))

    def _flag(self, *faults: str) -> None:
        if faults and not self._fault:
            self._fault = f"in hand {self._played + 1}, {faults[0]}"

    def answered(self, turn: Turn | BetTurn, move: Move) -> None:
        if isinstance(move, str):
            self._bets.answered(turn.betting, move)
        else:
            self._asked = move

    def hear(self, message: Message, fields: Fields) -> None:
        match message:
            case Deal():
                self._on_deal(message)
            case Turn():
                self._on_turn(message)
            case BetTurn():
                self._on_bet_turn(message)
            case Acted():
                player = seat_of(message.seat, message.hand)
                self._flag(*self._bets.acted(message, player, self.was_away))
            case Drawn():
                self._on_drawn(message)
            case Result():
                won = read_chips(fields["won"]) if self._has_bets else (0, 0)
                self._on_result(message, won, read_score(fields, self._has_bets))

    def _on_deal(self, deal: Deal) -> None:
        self._dealt = deal.cards
        if deal.hand != self._played + 1 or deal.first != seat_of(1, deal.hand):
            self._flag("the order of play was changed")

    def _on_turn(self, turn: Turn) -> None:
        self._turn = turn
        self._check_turn(turn, self._dealt)
        if self._has_bets:
            self._flag(*self._bets.stands_at(turn.betting, turn.pot))

    def _on_bet_turn(self, turn: BetTurn) -> None:
        self._check_turn(turn, self._drawn.cards if self._drawn else self._dealt)
        self._flag(*self._bets.offered(turn))
        if turn.drew != (self._drawn and self._drawn.count):
            self._flag("your own draw was misreported")
        if turn.first != seat_of(1, turn.hand):
            self._flag("the order of play was changed")

    def _check_turn(self, turn: Turn | BetTurn, held: Sequence[Card]) -> None:
        self.was_away = False
        if turn.cards != held and set(turn.cards) != set(held):
            self._flag("your cards changed before your turn")
        if turn.opponent_drew != self._opponent_drew:
            self._flag("the opponent's draw was misreported")

    def _on_drawn(self, drawn: Drawn) -> None:
        if drawn.seat != self._start.seat:
            self._opponent_drew = drawn.count
            return
        self._drawn = drawn
        if not (self._turn or self.was_away):
            self._flag("your turn was left out")

    def _on_result(self, result: Result, won: tuple[int, int], score: ReportedScore) -> None:
        if self._has_bets:
            self._flag(*self._bets.ended(result.betting, self.was_away))
        if sum(won):
            self._flag("the chips won and lost are not equal")
        mine, theirs = result.mine.cards, result.theirs.cards
        if theirs or "/" in result.betting:
            # After a fold, our final cards are known only if we saw our draw.
            mine = mine if theirs or self._drawn else ()
            self._check_exchange(set(mine))
        seats = self._seats(mine, theirs)
        try:
            record = HandRecord(result.hand, seats, result.betting, result.winner, won[0])
            self._checker.add(record, score)
        except Mismatch as mismatch:
            self._fault = self._fault or str(mismatch)
        self._played = result.hand
        self._forget_hand()

    def _check_exchange(self, held: set[Card]) -> None:
        drawn, thrown = self._drawn, set(self._dealt) - held
        if not (drawn or self.was_away):
            self._flag("your turn was left out")
        on_clock = self._turn is None or self._turn.seconds is not None
        may_be_time_out = on_clock and not thrown and (drawn is None or drawn.timed_out)
        if held and thrown != set(self._asked) and not may_be_time_out:
            self._flag("your exchange was not the one that you asked for")
        if drawn and held != set(drawn.cards):
            self._flag("your cards changed before the showdown")

    def end(self, fields: Fields, score: ReportedScore) -> str | None:
        """Return what does not match, or None if all does."""
        start, spot = self._start, None
        if self._has_bets and (self._dealt or fields.get("betting") is not None):
            spot = read_spot(fields["betting"])
            self._flag(*self._bets.ended(spot.betting, self.was_away))
        if self._dealt:
            betting = spot.betting if spot else ""
            self._checker.add_unfinished(HandRecord(self._played + 1, self._seats((), ()), betting))
        try:
            hashes = hex_pair(self._fields["entropy_hashes"])
            if not start.seeded and hashes[start.seat - 1] != sha256(self._entropy).digest():
                return "the dealer left your entropy out of the shuffle"
            commitment, secret = from_hex(self._fields["commitment"]), from_hex(fields["secret"])
            self._checker.check_deals(commitment, hashes, secret, hex_pair(fields["entropy"]))
            if self._fault:
                return self._fault
            self._checker.check_ending(fields["reason"], fields["winner"], score, spot)
        except Mismatch as mismatch:
            return str(mismatch)
        except MALFORMED:
            return "the dealer did not give its commitment, secret and entropy"
        return None

    def _seats(self, mine: Sequence[int], theirs: Sequence[int]) -> tuple[SeatRecord, SeatRecord]:
        new, count = (self._drawn.new, self._drawn.count) if self._drawn else ((), None)
        # With no turn we chose nothing, so the hand can only have timed out.
        me = SeatRecord(self._dealt, new, mine, count if self._turn else 0)
        return in_seat_order(
            self._start.seat, me, SeatRecord(final=theirs, drew=self._opponent_drew)
        )


class BetAudit:
    """Each method yields what is wrong. A step that we missed while away may come unannounced."""

    def __init__(self, player: int) -> None:
        self.spot = VARIANTS["limit"].opening
        self._player = player
        self._offers: dict[str, BetTurn] = {}
        self._answers: dict[str, str] = {}

    def answered(self, betting: str, action: str) -> None:
        self._answers[betting] = action

    def stands_at(self, betting: str, pot: int) -> Iterator[str]:
        if (betting, pot) != (self.spot.betting, self.spot.pot):
            yield "the betting or the pot was misreported"

    def offered(self, turn: BetTurn) -> Iterator[str]:
        self._offers[turn.betting], spot = turn, self.spot
        yield from self.stands_at(turn.betting, turn.pot)
        due = spot.player, spot.to_call, set(spot.legal)
        if (self._player, turn.to_call, set(turn.legal)) != due:
            yield "your choices were not those that the rules give"

    def acted(self, acted: Acted, player: int, was_away: bool) -> Iterator[str]:
        if player != self.spot.player or acted.action not in self.spot.following:
            yield "a bet was made out of turn, or against the rules"
        else:
            yield from self._step(acted.action, acted.timed_out, was_away)
            yield from self.stands_at(acted.betting, acted.pot)

    def ended(self, betting: str, was_away: bool) -> Iterator[str]:
        seen = self.spot.betting
        if betting != seen and not (was_away and betting.startswith(seen)):
            yield "the betting was misreported"
        else:
            for _, action in steps_of(betting)[len(steps_of(seen)) :]:
                yield from self._step(action, True, was_away)

    def _step(self, action: str, timed_out: bool, was_away: bool) -> Iterator[str]:
        spot, self.spot = self.spot, self.spot.following[action]
        if spot.player == self._player and action != self._answers.get(spot.betting):
            offer = self._offers.get(spot.betting)
            on_clock = offer.seconds is not None if offer else was_away
            if not (timed_out and on_clock and action == spot.passive_action):
                yield "your bet was not the one that you asked for"
