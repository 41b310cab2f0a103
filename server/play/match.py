"""A match as a state machine, with no I/O and no clock.

    entropy owed -> a `Game` for each hand -> ended

Each action returns the events that follow from it. An action that is refused raises
ProtocolError before it changes anything.
"""

from dataclasses import dataclass, replace
from hashlib import sha256

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.rules.game import Game
from drawpoker.common.rules.ranking import Holding, winner_of
from drawpoker.common.rules.shuffle import cards_in_play, match_key, seat_of
from drawpoker.server.play.events import (
    CardsDrawn,
    Event,
    HandDealt,
    HandEnded,
    MatchEnded,
    MatchStarted,
    SeatResumed,
    Terms,
    TurnDue,
)

TIME_OUTS_TO_FORFEIT = 3


@dataclass(slots=True)
class _Side:
    """What a match remembers of one seat from hand to hand."""

    owes_entropy: bool
    entropy: bytes | None = None
    strikes: int = 0  # time-outs in a row
    last_move: int = 0  # the last hand in which it moved by itself


class Match:
    # About the current hand.
    _game: Game
    _deal: HandDealt
    _moves: list[CardsDrawn]
    _turn: TurnDue
    _seats: tuple[int, int, int]  # by the game's player, or players by seat; 0 is a tie

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.hand = 0
        self.to_move = 0  # a seat, while a hand is being played
        self.ending: MatchEnded | None = None
        self._sides = [_Side(digest is not None) for digest in terms.entropy_hashes]
        self._score = [0, 0, 0]  # ties, then each seat's wins
        self._key = b""
        self._results: list[HandEnded] = []  # those that a seat may have missed

    def start(self) -> list[Event]:
        return [MatchStarted(self.terms), *self._begin()]

    def give_entropy(self, seat: int, value: bytes) -> list[Event]:
        giver = self._sides[seat - 1]
        if self.ending or not giver.owes_entropy:
            raise ProtocolError(
                "wrong_state", 'no entropy is due; send it once, if "start" shows your hash'
            )
        if sha256(value).digest() != self.terms.entropy_hashes[seat - 1]:
            raise ProtocolError("bad_message", '"value" must be the bytes behind your entropy_hash')
        giver.entropy, giver.owes_entropy = value, False
        return self._begin()

    def exchange(self, seat: int, hand: int, discard: list[int]) -> list[Event]:
        if not self.to_move:
            raise ProtocolError("wrong_state", 'no hand is being played; wait for "turn"')
        if hand != self.hand:
            raise ProtocolError(
                "wrong_hand", f'this is hand {self.hand}; answer with the "hand" of its "turn"'
            )
        if seat != self.to_move:
            raise ProtocolError("not_your_turn", 'it is not your turn; wait for "turn"')
        try:
            drawn = self._draw(discard, False)
        except ValueError as error:
            raise ProtocolError("card_not_held", str(error)) from None
        side = self._sides[seat - 1]
        side.strikes, side.last_move = 0, hand
        return self._after(drawn)

    def time_out(self) -> list[Event]:
        if not self.to_move:
            return self.forfeit(1 if self._sides[0].owes_entropy else 2, "timed_out")
        side = self._sides[self.to_move - 1]
        side.strikes += 1
        if side.strikes == TIME_OUTS_TO_FORFEIT:
            return self.forfeit(self.to_move, "timed_out")
        return self._after(self._draw([], True))

    def forfeit(self, seat: int, cause: str) -> list[Event]:
        self._score[3 - seat] += self.terms.hands - sum(self._score)
        return [self._end("forfeit", 3 - seat, cause)]

    def abandon(self) -> list[Event]:
        return [self._end("shutdown", 0)]

    def catch_up(self, seat: int, seconds_left: float | None) -> list[Event]:
        """Return all that a seat may have missed. It changes nothing."""
        side, (ties, one, two) = self._sides[seat - 1], self._score
        owed = side.owes_entropy and not self.ending
        start = SeatResumed(self.terms, seat, (one, two), ties, owed)
        # Its last move shows that it had read every earlier result.
        missed = [result for result in self._results if result.deal.hand >= side.last_move]
        if self.ending:
            return [start, *(missed or self._results[-1:]), self.ending]
        if not self.to_move:
            return [start]
        return [start, *missed, self._deal, *self._moves, replace(self._turn, seconds=seconds_left)]

    def _begin(self) -> list[Event]:
        if any(side.owes_entropy for side in self._sides):
            return []
        self._key = match_key(self.terms.secret, [side.entropy for side in self._sides])
        return self._next_hand()

    def _next_hand(self) -> list[Event]:
        self.hand = hand = self.hand + 1
        self._game = Game(cards_in_play(self._key, hand))
        first = seat_of(1, hand)
        self._seats = 0, first, 3 - first
        self._deal, self._moves = HandDealt(hand, first, self._holdings()), []
        return [self._deal, self._next_turn()]

    def _holdings(self) -> tuple[Holding, Holding]:
        return self._game.holding(self._seats[1]), self._game.holding(self._seats[2])

    def _next_turn(self) -> TurnDue:
        game = self._game
        player = game.to_move or 0
        self.to_move = seat = self._seats[player]
        cards, seconds = game.holding(player)[0], self.terms.turn_seconds
        self._turn = TurnDue(self.hand, seat, cards, game.drew(3 - player), seconds)
        return self._turn

    def _draw(self, discard: list[int], timed_out: bool) -> CardsDrawn:
        seat, new = self.to_move, self._game.exchange(discard)
        held = self._game.holding(self._seats[seat])
        return CardsDrawn(self.hand, seat, timed_out, discard, new, held)

    def _after(self, move: CardsDrawn) -> list[Event]:
        """Return a move that the game has taken, with all that it leads to."""
        self._moves.append(move)
        if self._game.to_move:
            return [move, self._next_turn()]
        result = self._result()
        if self.hand < self.terms.hands:
            return [move, result, *self._next_hand()]
        return [move, result, self._end("complete", winner_of(*result.wins))]

    def _result(self) -> HandEnded:
        winner = self._seats[self._game.winner or 0]
        self._score[winner] += 1
        ties, one, two = self._score
        result = HandEnded(self._deal, self._moves, winner, self._holdings(), (one, two), ties)
        self._results.append(result)
        # The limit on time-outs in a row keeps this list short.
        first, second = self._sides
        while first.last_move > self._results[0].deal.hand < second.last_move:
            del self._results[0]
        return result

    def _end(self, reason: str, winner: int, cause: str | None = None) -> MatchEnded:
        self.to_move = 0
        ties, one, two = self._score
        entropy = self._sides[0].entropy, self._sides[1].entropy
        self.ending = MatchEnded(
            reason, cause, winner, (one, two), ties, self.terms.secret, entropy
        )
        return self.ending
