"""A match as a state machine, with no I/O and no clock.

    entropy owed -> first player's turn -> second player's turn -> next hand ... -> ended

Each action returns the lines for seat 1 and seat 2, so this file alone decides who
sees what. An action that is refused raises ProtocolError before it changes anything.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256

from drawpoker.common.cards import CODES, code_line
from drawpoker.common.protocol import Fields, ProtocolError, encode
from drawpoker.common.ranking import winner_of
from drawpoker.common.shuffle import cards_in_play, first_seat, match_key, share
from drawpoker.server import lines
from drawpoker.server.lines import Holding

TIME_OUTS_TO_FORFEIT = 3

Lines = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Terms:
    """What is settled when two players are paired. Pairs are in seat order."""

    number: int
    table: str | None
    players: tuple[str, str]
    hands: int
    seeded: bool
    turn_seconds: float | None
    secret: bytes
    entropy_hashes: tuple[bytes | None, bytes | None]
    tokens: tuple[str, str]


class Seat:
    """One player's part in the match; `dealt` to `timed_out` are about the current hand."""

    __slots__ = (
        *("dealt", "discard", "entropy", "held", "last_move", "new", "number"),
        *("owes_entropy", "stock", "strikes", "time_outs", "timed_out"),
    )
    dealt: Holding
    held: Holding
    stock: list[int]
    discard: list[int]
    new: list[int]
    timed_out: bool

    def __init__(self, number: int, owes_entropy: bool) -> None:
        self.number = number
        self.owes_entropy = owes_entropy
        self.entropy: bytes | None = None
        self.time_outs = 0
        self.strikes = 0  # time-outs in a row
        self.last_move = 0  # the last hand in which it sent an exchange


class Match:
    def __init__(
        self,
        terms: Terms,
        on_showdown: Callable[["Match", int, str], None],
    ) -> None:
        """`on_showdown` gets the winner and `lines.outcome`, while `seats` still hold the hand."""
        self.terms = terms
        self.seats = (
            Seat(1, terms.entropy_hashes[0] is not None),
            Seat(2, terms.entropy_hashes[1] is not None),
        )
        self.hand = 0
        self.wins = [0, 0]
        self.ties = 0
        self.to_move: Seat | None = None
        self.ending: Fields | None = None
        self._on_showdown = on_showdown
        self._key = b""
        self._first, self._second = self.seats
        # A seat cannot miss more results than this without forfeiting on time.
        self._results: deque[tuple[int, str]] = deque(maxlen=TIME_OUTS_TO_FORFEIT + 1)

    def opening(self) -> Fields:
        """Return the fields of `start` that are the same for both seats."""
        terms = self.terms
        return {
            "match": terms.number,
            "players": terms.players,
            "hands": terms.hands,
            "seeded": terms.seeded,
            "commitment": sha256(terms.secret).hexdigest(),
            "entropy_hashes": [digest and digest.hex() for digest in terms.entropy_hashes],
        }

    def start(self) -> Lines:
        one, two = self._begin()
        return self._start_line(1) + one, self._start_line(2) + two

    def give_entropy(self, seat: int, value: bytes) -> Lines:
        giver = self.seats[seat - 1]
        if self.ending or not giver.owes_entropy:
            raise ProtocolError(
                "wrong_state", 'no entropy is due; send it once, if "start" shows your hash'
            )
        if sha256(value).digest() != self.terms.entropy_hashes[seat - 1]:
            raise ProtocolError("bad_message", '"value" must be the bytes behind your entropy_hash')
        giver.entropy, giver.owes_entropy = value, False
        return self._begin()

    def exchange(self, seat: int, hand: int, discard: list[int]) -> Lines:
        mover = self.to_move
        if mover is None:
            raise ProtocolError("wrong_state", 'no hand is being played; wait for "turn"')
        if hand != self.hand:
            raise ProtocolError(
                "wrong_hand", f'this is hand {self.hand}; answer with the "hand" of its "turn"'
            )
        if seat != mover.number:
            raise ProtocolError("not_your_turn", 'it is not your turn; wait for "turn"')
        for card in discard:
            if card not in mover.held.cards:
                holding = code_line(mover.held.cards)
                raise ProtocolError(
                    "card_not_held", f"you do not hold {CODES[card]}; choose from {holding}"
                )
        mover.strikes, mover.last_move = 0, hand
        return self._draw(mover, discard, False)

    def time_out(self) -> Lines:
        mover = self.to_move
        if mover is None:
            return self.forfeit(1 if self.seats[0].owes_entropy else 2, "timed_out")
        mover.time_outs += 1
        mover.strikes += 1
        if mover.strikes == TIME_OUTS_TO_FORFEIT:
            return self.forfeit(mover.number, "timed_out")
        return self._draw(mover, [], True)

    def forfeit(self, seat: int, cause: str) -> Lines:
        self.wins[2 - seat] += self.terms.hands - sum(self.wins) - self.ties
        return self._end("forfeit", 3 - seat, cause)

    def abandon(self) -> Lines:
        return self._end("shutdown", 0)

    def catch_up(self, seat: int, seconds_left: float | None) -> str:
        """Return all that a seat may have missed. It changes nothing."""
        me = self.seats[seat - 1]
        owed = me.owes_entropy and not self.ending
        text = self._start_line(
            seat, resumed=True, wins=self.wins, ties=self.ties, entropy_due=owed
        )
        # Its last exchange shows that it had read every earlier result.
        for hand, line in self._results:
            if hand >= me.last_move or (self.ending and hand == self._results[-1][0]):
                text += line
        if self.ending:
            return text + encode("end", **self.ending)
        if self.to_move is None:
            return text
        first = self._first
        text += lines.deal(self.hand, first.number, me.dealt)
        if self.to_move is not first:
            own, other = lines.drawn(
                self.hand, first.number, first.timed_out, first.held, first.new
            )
            text += own if me is first else other
        if self.to_move is me:
            drew = None if me is first else len(first.new)
            text += lines.turn(self.hand, me.held, drew, seconds_left)
        return text

    def _start_line(self, seat: int, **more: object) -> str:
        token = self.terms.tokens[seat - 1]
        return encode("start", **self.opening(), seat=seat, token=token, **more)

    def _begin(self) -> Lines:
        if any(seat.owes_entropy for seat in self.seats):
            return "", ""
        self._key = match_key(self.terms.secret, [seat.entropy for seat in self.seats])
        return self._deal()

    def _deal(self) -> Lines:
        self.hand = hand = self.hand + 1
        deck, number = cards_in_play(self._key, hand), first_seat(hand)
        self.to_move = self._first = first = self.seats[number - 1]
        self._second = second = self.seats[2 - number]
        for seat in self.seats:
            cards, seat.stock = share(deck, seat is first)
            seat.dealt = seat.held = Holding(cards)
        to_first = lines.deal(hand, number, first.held)
        to_first += lines.turn(hand, first.held, None, self.terms.turn_seconds)
        to_second = lines.deal(hand, number, second.held)
        return (to_first, to_second) if number == 1 else (to_second, to_first)

    def _draw(self, mover: Seat, discard: list[int], timed_out: bool) -> Lines:
        mover.discard, mover.timed_out = discard, timed_out
        mover.new = mover.stock[: len(discard)]
        if discard:
            kept = [card for card in mover.held.cards if card not in discard]
            mover.held = Holding(kept + mover.new)
        own, other = lines.drawn(self.hand, mover.number, timed_out, mover.held, mover.new)
        one = two = ""
        if mover is self._first:
            self.to_move = self._second
            other += lines.turn(self.hand, self._second.held, len(discard), self.terms.turn_seconds)
        else:
            one, two = self._showdown()
        return (own + one, other + two) if mover.number == 1 else (other + one, own + two)

    def _showdown(self) -> Lines:
        held_one, held_two = self.seats[0].held, self.seats[1].held
        winner = winner_of(held_one.strength, held_two.strength)
        if winner:
            self.wins[winner - 1] += 1
        else:
            self.ties += 1
        outcome = lines.outcome(self.hand, winner, held_one, held_two, self.wins, self.ties)
        self._on_showdown(self, winner, outcome)
        result = lines.result(outcome)
        self._results.append((self.hand, result))
        if self.hand == self.terms.hands:
            one, two = self._end("complete", winner_of(*self.wins))
        else:
            one, two = self._deal()
        return result + one, result + two

    def _end(self, reason: str, winner: int, cause: str | None = None) -> Lines:
        self.to_move = None
        self.ending = {
            "reason": reason,
            "cause": cause,
            "winner": winner,
            "wins": self.wins,
            "ties": self.ties,
            "secret": self.terms.secret.hex(),
            "entropy": [seat.entropy and seat.entropy.hex() for seat in self.seats],
        }
        line = encode("end", **self.ending)
        return line, line


class Observer:
    """Told of each step of a match before the players are."""

    def started(self, match: Match) -> None:
        pass

    def showdown(self, match: Match, winner: int, outcome: str) -> None:
        pass

    def ended(self, match: Match, ending: Fields) -> None:
        pass
