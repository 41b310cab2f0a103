"""One match from a player's side, with no I/O.

It turns the dealer's messages into typed ones, and hides the repeats that follow a
reconnection: whoever reads a Connection gets each message once.
"""

import os
from collections.abc import Callable
from hashlib import sha256
from typing import ClassVar

from drawpoker.client.messages import (
    Acted,
    BetTurn,
    Card,
    Deal,
    Drawn,
    End,
    Fairness,
    Message,
    Opponent,
    Result,
    Start,
    Turn,
    Waiting,
)
from drawpoker.client.net.audit import Audit
from drawpoker.client.net.decoding import (
    five_cards,
    read_acted,
    read_bet_turn,
    read_drawn,
    read_result,
    read_turn,
)
from drawpoker.common.protocol.fields import (
    from_hex,
    read_count,
    read_score,
    read_seconds,
    read_text,
    read_whole,
)
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.common.protocol.limits import VERSION
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.cards import codes
from drawpoker.common.rules.game import Move
from drawpoker.common.rules.score import NO_SCORE

_LEAVE = encode("leave")


def new_entropy() -> bytes:
    return os.urandom(32)


class Seat:
    _start: Start

    def __init__(
        self,
        request: Fields,
        send: Callable[[str], None],
        secrets: Fields | None = None,
        *,
        audited: bool = True,
        wants_results: bool = True,
    ) -> None:
        """An audit needs the results."""
        self.request = request
        self.secrets = secrets or {"entropy": new_entropy().hex(), "ticket": os.urandom(32).hex()}
        self.started = False
        self._send = send
        self._game: str = request["game"]
        self._has_bets = VARIANTS[self._game].has_bets
        self._entropy = from_hex(self.secrets["entropy"])
        self._entropy_hash = sha256(self._entropy).hexdigest()
        self._join_line = encode(
            "join",  # unless the request has a type of its own
            **{field: value for field, value in request.items() if value is not None},
            protocol=VERSION,
            entropy_hash=self._entropy_hash,
            ticket=from_hex(self.secrets["ticket"]).hex(),
        )
        self._token = ""
        self._sockets = 0
        self._waiting = False
        self._audited = audited
        self.wants_results = wants_results
        self._audit: Audit | None = None  # from the start
        self._played = 0
        self._score = NO_SCORE
        self._seen: set[object] = set()  # this hand's deal and turns
        self._bets_seen: set[str] = set()  # each by the betting after it
        self._drew: dict[int, int] = {}  # by seat
        self._cards: tuple[Card, ...] = ()
        self._due: Turn | BetTurn | None = None  # until it has a legal answer
        self._move = ""  # our answer to the last turn, kept in case it never arrives
        self._move_is_out = False
        self._leaving = False

    def greet(self) -> None:
        """Ask for the seat, at first and on each new socket."""
        self._move_is_out = False
        self._sockets += 1
        if self._audit:
            self._audit.was_away = True
        greeting = self._resume_line() if self.started else self._join_line
        self._send(greeting + (_LEAVE if self._leaving else ""))

    def _resume_line(self) -> str:
        seen = self._played, len(self._bets_seen) + len(self._drew)
        return encode("resume", token=self._token, seen=seen, rematch=self.request.get("rematch"))

    def leave(self) -> None:
        self._leaving = True
        self._send(_LEAVE)

    def answer(self, turn: Turn | BetTurn, move: Move) -> None:
        if isinstance(move, str):
            self.bet(turn.hand, turn.betting, move)
        else:
            self.exchange(turn.hand, list(move))

    def exchange(self, hand: int, discard: list[int]) -> None:
        line = encode("exchange", hand=hand, discard=codes(discard))
        self._send(line)
        if isinstance(due := self._due, Turn) and hand == due.hand:
            self._move, self._move_is_out = line, True
            # The dealer takes the first legal answer to a turn, and refuses the others.
            if len(set(due.cards).intersection(discard)) == len(discard):
                self._answered(due, tuple(discard))

    def bet(self, hand: int, betting: str, action: str) -> None:
        line = encode("bet", hand=hand, betting=betting, action=action)
        self._send(line)
        if isinstance(due := self._due, BetTurn) and (hand, betting) == (due.hand, due.betting):
            self._move, self._move_is_out = line, True
            if action in due.legal:
                self._answered(due, action)

    def _answered(self, turn: Turn | BetTurn, move: Move) -> None:
        self._due = None
        if self._audit:
            self._audit.answered(turn, move)

    def ask_again(self) -> None:
        """Let the dealer's repeat of an unanswered turn, or of `waiting`, through."""
        self._waiting = False
        if due := self._due:
            self._seen.remove(("bet_turn", due.betting) if isinstance(due, BetTurn) else "turn")

    def receive(self, fields: Fields) -> Message | None:
        kind = fields["type"]
        if kind == "start":
            return self._begin(fields)
        if not self.started:
            if kind != "waiting" or self._waiting:
                return None
            self._waiting = True
            return Waiting(
                None if fields.get("table") is None else read_text(fields["table"]), self._game
            )
        if read := self._READERS.get(kind):
            hand = read_whole(fields["hand"], 1)
            message = read(self, hand, fields) if hand > self._played else None
            if message and self._audit:
                self._audit.hear(message, fields)
            return message
        if kind == "opponent":
            return Opponent(read_text(fields["status"]), read_seconds(fields.get("seconds")))
        return self._end(fields) if kind == "end" else None

    def _begin(self, fields: Fields) -> Start | None:
        seat, (one, two) = read_whole(fields["seat"], 1, 2), fields["players"]
        hashes = fields.get("entropy_hashes") or (None, None)
        if hashes[seat - 1] == self._entropy_hash and fields.get("entropy_due", True):
            self._send(encode("entropy", value=self._entropy.hex()))
        if self.started:
            return None  # the first commitment is the one that counts
        if fields["game"] != self._game:
            raise ValueError
        self._start = Start(
            read_count(fields["match"]),
            seat,
            (read_text(one), read_text(two)),
            read_whole(fields["hands"], 1),
            fields.get("seeded") is True,
            self._game,
            read_seconds(fields.get("turn_seconds")),
            rated=fields.get("rated") is True,
            opponent_kind=read_text(fields["kinds"][2 - seat]) if "kinds" in fields else None,
        )
        if self._audited:
            self._audit = Audit(self._start, fields, self._entropy, self._sockets > 1)
        self._token = read_text(fields.get("token") or "")
        self.started = True
        return self._start

    def _deal(self, hand: int, fields: Fields) -> Deal | None:
        if "deal" in self._seen:
            return None
        self._seen.add("deal")
        deal = Deal(hand, read_whole(fields["first"], 1, 2), five_cards(fields["cards"]))
        self._cards = deal.cards
        return deal

    def _is_repeat(self, turn: object) -> bool:
        """A turn that comes again was never answered, or the answer was lost."""
        if turn not in self._seen:
            self._seen.add(turn)
            self._move = ""
            return False
        if self._move and not self._move_is_out:
            self._move_is_out = True
            self._send(self._move)
        return True

    def _turn(self, hand: int, fields: Fields) -> Turn | None:
        if self._is_repeat("turn"):
            return None
        self._due = turn = read_turn(hand, self._score, fields, self._has_bets)
        return turn

    def _bet_turn(self, hand: int, fields: Fields) -> BetTurn | None:
        if not self._has_bets:
            return None
        turn = read_bet_turn(hand, self._start.seat, self._score, fields)
        if self._is_repeat(("bet_turn", turn.betting)):
            return None
        self._due = turn
        return turn

    def _acted(self, hand: int, fields: Fields) -> Acted | None:
        if not self._has_bets:
            return None
        acted = read_acted(hand, fields)
        if acted.betting in self._bets_seen:
            return None
        self._bets_seen.add(acted.betting)
        return acted

    def _drawn(self, hand: int, fields: Fields) -> Drawn | None:
        drawn = read_drawn(hand, fields, self._start.seat)
        if drawn.seat in self._drew:
            return None
        self._drew[drawn.seat] = drawn.count
        self._cards = drawn.cards or self._cards
        return drawn

    def _result(self, hand: int, fields: Fields) -> Result | None:
        seat, held, drew = self._start.seat, self._cards, self._drew
        self._score = read_score(fields, self._has_bets).for_seat(seat)
        self._seen.clear()
        self._bets_seen, self._drew = set(), {}
        self._played, self._move, self._due, self._cards = hand, "", None, ()
        if not self.wants_results:
            return None
        return read_result(hand, seat, self._score, held, drew, fields, self._has_bets)

    def _end(self, fields: Fields) -> End:
        start, reported = self._start, read_score(fields, self._has_bets)
        reason, winner = read_text(fields["reason"]), read_whole(fields["winner"], 0, 2)
        cause = None if fields.get("cause") is None else read_text(fields["cause"])
        mismatch = self._audit.end(fields, reported) if self._audit else None
        deal: Fairness = "mismatch" if mismatch else "seeded" if start.seeded else "verified"
        score = reported.for_seat(start.seat)
        return End(start.seat, reason, cause, winner, score, deal, mismatch, self._game)

    _READERS: ClassVar[dict[str, Callable[["Seat", int, Fields], Message | None]]] = {
        "deal": _deal,
        "turn": _turn,
        "drawn": _drawn,
        "bet_turn": _bet_turn,
        "acted": _acted,
        "result": _result,
    }
