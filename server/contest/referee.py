"""What came of a leg: who won each hand, and how each bot behaved."""

from array import array
from dataclasses import dataclass, field
from enum import Enum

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
from drawpoker.common.protocol.errors import LATE_CODES, ProtocolError
from drawpoker.common.rules.betting import VARIANTS, Spot
from drawpoker.common.rules.cards import code_line
from drawpoker.common.rules.score import abandoned_chips


class Fault(Enum):
    """Why a bot forfeits. `{}` is its detail. The first four are the protocol's causes."""

    LEFT = "left the match"
    DROPPED = "closed its connection"
    TIMED_OUT = "ran out of time three turns in a row"
    DISMISSED = "was dismissed by the dealer"
    NOT_JOINED = "did not join within {:g} s"
    OVERDRAWN = "used up its time bank of {:g} s"
    UNFIT = "cannot be started: {}"
    WRONG_GAME = "joined to play {}"
    FLOODED = "flooded its output"
    EXITED = "exited with status {}"
    SIGNALLED = "was ended by signal {}"


@dataclass
class Conduct:
    """How one seat behaved."""

    timeouts: int = 0
    illegal: int = 0
    first_illegal: str | None = None
    last_refusal: str = ""
    fault: Fault | None = None
    detail: object = None
    output: str = ""  # the end of its errors, if it is at fault
    printed: str = ""  # the end of all that it wrote

    def reason(self) -> str:
        assert self.fault
        refusal = f" (last refusal: {self.last_refusal})" if self.last_refusal else ""
        return self.fault.value.format(self.detail) + refusal


@dataclass
class LegResult:
    winners: bytearray = field(default_factory=bytearray)  # a seat or 0, for each hand
    won: "array[int]" = field(default_factory=lambda: array("b"))  # by seat 1, in each hand
    forfeited: int = 0  # how many of those were not played
    seats: tuple[Conduct, Conduct] = field(default_factory=lambda: (Conduct(), Conduct()))

    def award(self, game: str, hands: int, winner: int, spot: Spot | None) -> None:
        """Give a seat, or 0 for neither, all that is left of `hands`."""
        variant, sign = VARIANTS[game], (0, 1, -1)[winner]
        self.forfeited = hands - len(self.winners)
        first = abandoned_chips(variant, spot, 3 - winner, len(self.winners) + 1)
        self.won.extend([sign * first] + [sign * variant.forfeit_chips] * (self.forfeited - 1))
        self.winners += bytes([winner]) * self.forfeited

    def cut_to(self, hands: int) -> None:
        self.forfeited = max(0, self.forfeited - len(self.winners) + hands)
        del self.winners[hands:], self.won[hands:]
        if not self.forfeited:
            for conduct in self.seats:
                conduct.fault = None


class Referee:
    """The only one who writes a leg's result."""

    def __init__(self, game: str, hands: int, result: LegResult) -> None:
        self.result = result
        self.started = False
        self.over = False
        self._game = game
        self._hands = hands
        self._deal: HandDealt | None = None
        del result.winners[:], result.won[:]  # a leg may be played again
        result.forfeited, result.seats = 0, (Conduct(), Conduct())

    def observe(self, terms: Terms, event: Event) -> None:
        if type(event) is HandEnded:
            self.result.winners.append(event.winner)
            self.result.won.append(event.won)
        elif type(event) is HandDealt:
            self._deal = event
        elif type(event) is CardsDrawn or type(event) is BetMade:
            self.result.seats[event.seat - 1].timeouts += event.timed_out
        elif type(event) is MatchStarted:
            self.started = True
        elif type(event) is MatchEnded:
            if event.cause:
                fault, loser = Fault[event.cause.upper()], 3 - event.winner
                self.result.seats[loser - 1].timeouts += fault is Fault.TIMED_OUT
                self.blame(loser, fault)
                self.result.award(self._game, self._hands, event.winner, event.spot)
            self.over = True

    def refused(self, seat: int, error: ProtocolError) -> None:
        conduct = self.result.seats[seat - 1]
        # An answer that came too late has been counted already, as a time-out.
        if not self.over and not (error.code in LATE_CODES and conduct.timeouts):
            conduct.illegal += not error.fatal
            conduct.last_refusal = str(error)
            if not error.fatal and not conduct.first_illegal:
                where, deal = "before the first deal", self._deal
                if deal:
                    where = f"in hand {deal.hand}, dealt {code_line(deal.held[seat - 1][0])}"
                conduct.first_illegal = f"{where}: {error}"

    def fault_of(self, seat: int) -> Fault | None:
        return self.result.seats[seat - 1].fault

    def blame(self, seat: int, fault: Fault, detail: object = None) -> bool:
        """Record a seat's first fault in a leg that is not over. Return whether this was it."""
        if self.over or self.fault_of(seat):
            return False
        conduct = self.result.seats[seat - 1]
        conduct.fault, conduct.detail = fault, detail
        return True

    def walk_over(self) -> None:
        """End a leg that cannot start. If both seats are at fault, its hands are ties."""
        sound = [seat for seat in (1, 2) if not self.fault_of(seat)]
        self.result.award(self._game, self._hands, sound[0] if sound else 0, None)
        self.over = True

    def stop(self) -> None:
        """From now on nobody is to blame."""
        self.over = True

    def post_mortem(self, seat: int, status: int | None, output: str, printed: str) -> None:
        """Add what a bot left behind. `status` is None unless it ended by itself."""
        conduct = self.result.seats[seat - 1]
        conduct.printed = printed
        if conduct.fault:
            conduct.output = output
        # A crash shows as an exit, a closed socket or a `leave`, whichever is seen first.
        if status is not None and conduct.fault in (Fault.EXITED, Fault.LEFT, Fault.DROPPED):
            conduct.fault = Fault.SIGNALLED if status < 0 else Fault.EXITED
            conduct.detail = abs(status)
