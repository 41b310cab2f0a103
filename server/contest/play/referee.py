"""Hear one leg, with sockets or without, and write its result."""

from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from typing import Any

from drawpoker.common.advice.judge import judge_hand
from drawpoker.common.advice.review import Review, review_hand
from drawpoker.common.match.events import (
    BetMade,
    CardsDrawn,
    Event,
    HandDealt,
    HandEnded,
    MatchEnded,
    MatchStarted,
    Terms,
)
from drawpoker.common.process.output import Ending
from drawpoker.common.protocol.errors import LATE_CODES, ProtocolError
from drawpoker.common.rules.betting import Spot
from drawpoker.common.rules.cards import code_line
from drawpoker.common.rules.score import abandoned_chips
from drawpoker.common.stats import Hands
from drawpoker.server.contest.legs import Exploit, Fault, Faults, Leg, LegResult, death_of


class Referee:
    def __init__(self, leg: Leg) -> None:
        self.hands = Hands()
        self.started = False
        self.over = False
        self._leg = leg
        self._forfeited = 0
        self._faults = {1: Faults(), 2: Faults()}
        self._review = Review(leg.game) if leg.is_judged else None
        self._deal: HandDealt | None = None
        self._moves = sha256()  # seat 1's, in a grade

    def result(self) -> LegResult:
        faults = self._faults[1], self._faults[2]
        result = LegResult(self._leg, self.hands.part(0), self._forfeited, faults, self._review)
        return replace(result, moves_digest=self._moves.hexdigest())

    def observe(self, terms: Terms, event: Event) -> None:
        match event:
            case HandDealt():
                self._deal = event
            case HandEnded():
                self.hands.add(event.winner, event.won)
                if self._review:
                    where = f"hand {event.deal.hand}"
                    record = event.record()
                    moves = judge_hand(terms.game, record, 1, terms.players[1])
                    self._review += review_hand(terms.game, record, 1, where, moves)
                    self._moves.update(f"{event.spot.betting}{event.held[0][0]}".encode())
            case CardsDrawn() | BetMade():
                if event.timed_out:
                    self._count_time_out(event.seat)
            case MatchStarted():
                self.started = True
            case MatchEnded():
                if event.cause:
                    fault, loser = Fault[event.cause.upper()], 3 - event.winner
                    if fault is Fault.TIMED_OUT:
                        self._count_time_out(loser)
                    self.blame(loser, fault)
                    self._award(event.winner, event.spot)
                self.over = True

    def refused(self, seat: int, error: ProtocolError) -> None:
        faults, deal = self._faults[seat], self._deal
        # An answer that came too late has been counted already, as a time-out.
        if self.over or (error.code in LATE_CODES and faults.timeouts):
            return
        self._note(seat, last_refusal=str(error))
        if error.fatal:
            return
        self._note(seat, illegal=faults.illegal + 1)
        if not faults.first_illegal and deal:
            where = f"in hand {deal.hand}, dealt {code_line(deal.held[seat - 1][0])}"
            self._note(seat, first_illegal=f"{where}: {error}", first_illegal_hand=deal.hand)
        elif not faults.first_illegal:
            self._note(seat, first_illegal=f"before the first deal: {error}")

    def fault_of(self, seat: int) -> Fault | None:
        return self._faults[seat].fault

    def blame(self, seat: int, fault: Fault, detail: object = None) -> bool:
        """Record a seat's first fault in a leg that is not over. Return whether this was it."""
        if self.over or self.fault_of(seat):
            return False
        self._note(seat, fault=fault, detail=detail)
        return True

    def walk_over(self) -> None:
        """End a leg that cannot start. If both seats are at fault, its hands are ties."""
        self._award(next((seat for seat in (1, 2) if not self.fault_of(seat)), 0), None)
        self.over = True

    def stop(self) -> None:
        """From now on nobody is to blame."""
        self.over = True

    def add_ending(self, seat: int, ending: Ending) -> None:
        fault = self.fault_of(seat)
        self._note(seat, printed=ending.printed, output=ending.errors if fault else "")
        if ending.limit and fault:
            self._note(seat, fault=Fault.OVER_LIMIT, detail=ending.limit)
        # A crash shows as an exit, a closed socket or a `leave`, whichever is seen first.
        elif ending.status is not None and fault in (Fault.EXITED, Fault.LEFT, Fault.DROPPED):
            fault, detail = death_of(ending.status)
            self._note(seat, fault=fault, detail=detail)

    def _count_time_out(self, seat: int) -> None:
        self._note(seat, timeouts=self._faults[seat].timeouts + 1)

    def _note(self, seat: int, **changes: Any) -> None:
        self._faults[seat] = replace(self._faults[seat], **changes)

    def _award(self, winner: int, spot: Spot | None) -> None:
        """Give a seat, or 0 for neither, all the hands that are left."""
        played, game = len(self.hands), self._leg.game
        self._forfeited = self._leg.hands - played
        for hand in range(played + 1, self._leg.hands + 1):
            lost = abandoned_chips(game, spot, 3 - winner, hand) if winner else 0
            self.hands.add(winner, lost if winner == 1 else -lost)
            spot = None  # only the first of them was dealt


def not_started(leg: Leg, faults: Mapping[int, Faults]) -> LegResult:
    """Return the result of a leg that these seats cannot come to."""
    referee = Referee(leg)
    for seat, known in faults.items():
        referee.blame(seat, known.fault or Fault.UNFIT)
    referee.walk_over()
    exploit = Exploit(problem="it could not be started") if leg.kind == "exploit" else None
    both = faults.get(1, Faults()), faults.get(2, Faults())
    return replace(referee.result(), faults=both, exploit=exploit)
