"""One match from a player's side, with no I/O.

It turns the dealer's messages into typed ones, and hides the repeats that follow a
reconnection: whoever reads a Connection gets each message once.
"""

import os
from collections.abc import Callable
from hashlib import sha256

from drawpoker.client.messages import (
    Deal,
    Drawn,
    End,
    Fairness,
    Message,
    Opponent,
    Result,
    Score,
    Start,
    Turn,
    Waiting,
)
from drawpoker.client.net.audit import Audit
from drawpoker.client.net.decoding import five_cards, read_hand, read_score, some_cards
from drawpoker.common.protocol.fields import read_seconds, read_text, read_whole
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.common.protocol.limits import VERSION
from drawpoker.common.rules.cards import CODES

_LEAVE = encode("leave")


def new_entropy() -> bytes:
    return os.urandom(32)


class Seat:
    _start: Start
    _audit: Audit

    def __init__(self, request: Fields, send: Callable[[str], None]) -> None:
        self.started = False
        self._send = send
        self._entropy = new_entropy()
        self._entropy_hash = sha256(self._entropy).hexdigest()
        self._greeting = encode(
            "join",
            **{field: value for field, value in request.items() if value is not None},
            protocol=VERSION,
            entropy_hash=self._entropy_hash,
            ticket=os.urandom(32).hex(),
        )
        self._sockets = 0
        self._waiting = False
        self._score = Score(0, 0, 0)
        self._seen: set[str | int] = set()  # of this hand: "deal", "turn", the seats that drew
        self._held: frozenset[int] = frozenset()  # while a legal answer is due
        self._move = ""  # our answer in this hand, kept in case it never arrives
        self._move_is_out = False
        self._leaving = False

    def greet(self) -> None:
        """Ask for the seat, at first and on each new socket."""
        self._move_is_out = False
        self._sockets += 1
        if self.started:
            self._audit.was_away = True
        self._send(self._greeting + (_LEAVE if self._leaving else ""))

    def leave(self) -> None:
        self._leaving = True
        self._send(_LEAVE)

    def exchange(self, hand: int, discard: list[int]) -> None:
        listed = ",".join([f'"{CODES[card]}"' for card in discard])
        line = f'{{"type":"exchange","hand":{hand},"discard":[{listed}]}}\n'
        self._send(line)
        # The dealer takes the first legal answer to a turn, and refuses the others.
        if self._held and hand == self._audit.played + 1:
            self._move, self._move_is_out = line, True
            if len(self._held.intersection(discard)) == len(discard):
                self._audit.asked, self._held = discard, frozenset()

    def receive(self, fields: Fields) -> Message | None:
        kind = fields["type"]
        if kind == "start":
            return self._begin(fields)
        if not self.started:
            if kind != "waiting" or self._waiting:
                return None
            self._waiting = True
            return Waiting(None if fields.get("table") is None else read_text(fields["table"]))
        if kind in ("deal", "turn", "drawn", "result"):
            hand = read_whole(fields["hand"], 1)
            if hand <= self._audit.played:
                return None
            if kind == "drawn":
                return self._drawn(hand, fields)
            if kind == "turn":
                return self._turn(hand, fields)
            return self._deal(hand, fields) if kind == "deal" else self._result(hand, fields)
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
        self._start = Start(
            read_whole(fields["match"], 0, 2**63),
            seat,
            (read_text(one), read_text(two)),
            read_whole(fields["hands"], 1),
            fields.get("seeded") is True,
        )
        self._audit = Audit(self._start, fields, self._entropy, self._sockets > 1)
        self._greeting = encode("resume", token=read_text(fields.get("token") or ""))
        self.started = True
        return self._start

    def _deal(self, hand: int, fields: Fields) -> Deal | None:
        if "deal" in self._seen:
            return None
        self._seen.add("deal")
        deal = Deal(hand, read_whole(fields["first"], 1, 2), five_cards(fields["cards"]))
        self._audit.deal(deal)
        return deal

    def _turn(self, hand: int, fields: Fields) -> Turn | None:
        if "turn" in self._seen:
            if self._move and not self._move_is_out:
                self._move_is_out = True
                self._send(self._move)
            return None
        self._seen.add("turn")
        drew = fields["opponent_drew"]
        turn = Turn(
            hand,
            five_cards(fields["cards"]),
            None if drew is None else read_whole(drew, 0, 5),
            read_seconds(fields.get("seconds")),
            self._score,
        )
        self._held = frozenset(turn.cards)
        self._audit.turn(turn)
        return turn

    def _drawn(self, hand: int, fields: Fields) -> Drawn | None:
        seat = read_whole(fields["seat"], 1, 2)
        if seat in self._seen:
            return None
        self._seen.add(seat)
        mine = seat == self._start.seat
        drawn = Drawn(
            hand,
            seat,
            read_whole(fields["count"], 0, 5),
            fields.get("timed_out") is True,
            five_cards(fields["cards"]) if mine else (),
            some_cards(fields["new"]) if mine else (),
        )
        self._audit.drawn(drawn)
        return drawn

    def _result(self, hand: int, fields: Fields) -> Result:
        seat, showdown = self._start.seat, fields["showdown"]
        self._score = read_score(fields, seat)
        mine, theirs = read_hand(showdown[seat - 1]), read_hand(showdown[2 - seat])
        result = Result(hand, seat, read_whole(fields["winner"], 0, 2), mine, theirs, self._score)
        self._audit.result(result)
        self._seen.clear()
        self._move, self._held = "", frozenset()
        return result

    def _end(self, fields: Fields) -> End:
        start = self._start
        reason, winner = read_text(fields["reason"]), read_whole(fields["winner"], 0, 2)
        cause = None if fields.get("cause") is None else read_text(fields["cause"])
        score = read_score(fields, start.seat)
        mismatch = self._audit.end(fields, score)
        deal: Fairness = "mismatch" if mismatch else "seeded" if start.seeded else "verified"
        return End(start.seat, reason, cause, winner, score, deal, mismatch)
