"""A match as a state machine, with no I/O and no clock.

    entropy owed -> a `Game` for each hand -> ended

Each action returns the events that follow from it. An action that is refused raises
ProtocolError before it changes anything.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from drawpoker.common.match.events import (
    BetMade,
    CardsDrawn,
    EntropyGiven,
    Event,
    HandDealt,
    HandEnded,
    MatchEnded,
    MatchStarted,
    SeatResumed,
    Terms,
    TurnDue,
)
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.rules.betting import Spot
from drawpoker.common.rules.game import Game
from drawpoker.common.rules.ranking import Holding
from drawpoker.common.rules.score import NO_SCORE, Score, after_forfeit, hand_score, leader
from drawpoker.common.rules.shuffle import cards_in_play, match_key, seat_of

TIME_OUTS_TO_FORFEIT = 3


@dataclass(slots=True)
class _Side:
    """What a match remembers of one seat from hand to hand."""

    owes_entropy: bool
    entropy: bytes | None = None
    strikes: int = 0  # time-outs in a row
    last_move: int = 0  # the last hand in which it moved by itself


class Checkpoint(NamedTuple):
    """A match under way: the score before the oldest hand that still matters, and all since."""

    score: Score
    events: Sequence[Event]
    seat_counters: Sequence[tuple[int, int]]  # each seat's time-outs in a row, and its last move


def turn_due(game: Game, hand: int, seconds: float | None) -> TurnDue:
    if (player := game.to_move) is None:
        raise ValueError("the hand is over")
    seat, is_bet = seat_of(player, hand), game.phase == "bet"
    cards, drew, opponent_drew = game.view(player)
    return TurnDue(hand, seat, is_bet, cards, game.spot, drew, opponent_drew, seconds)


class Match:
    # About the current hand.
    _game: Game
    _deal: HandDealt
    _moves: list[CardsDrawn | BetMade]
    turn: TurnDue
    _seats: tuple[int, int, int]  # by the game's player, or players by seat; 0 is a tie

    def __init__(self, terms: Terms, score: Score = NO_SCORE) -> None:
        """`score` is that of the hands played already, for a match that is taken up again."""
        self.terms = terms
        self.score = score
        self.hand = score.hands
        self.to_move = 0  # a seat, while a hand is being played
        self.ending: MatchEnded | None = None
        self._sides = [_Side(digest is not None) for digest in terms.entropy_hashes]
        self._key = b""
        self._results: list[HandEnded] = []  # those that a seat may have missed

    @property
    def betting(self) -> str:
        return self._game.betting if self.to_move else ""

    @property
    def progress(self) -> tuple[int, int]:
        """The hands that have ended, and the moves made since."""
        return self.score.hands, len(self._moves) if self.to_move else 0

    @property
    def _spot(self) -> Spot | None:
        return self._game.spot if self.to_move else None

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
        return [EntropyGiven(seat, value), *self._begin()]

    def exchange(self, seat: int, hand: int, discard: list[int]) -> list[Event]:
        self._check_turn(seat, hand, "exchange", "turn")
        try:
            drawn = self._draw(discard)
        except ValueError as error:
            raise ProtocolError("card_not_held", str(error)) from None
        return self._after(drawn)

    def bet(self, seat: int, hand: int, betting: str, action: str) -> list[Event]:
        if not self.terms.has_bets:
            raise ProtocolError("wrong_state", "this match has no betting")
        self._check_turn(seat, hand, "bet", "bet_turn")
        if betting != self._game.betting:
            raise ProtocolError("not_your_turn", 'answer with the "betting" of the last "bet_turn"')
        try:
            made = self._bet(action)
        except ValueError as error:
            raise ProtocolError("illegal_bet", str(error)) from None
        return self._after(made)

    def play(self, move: str | Sequence[int]) -> list[Event]:
        """Make a move that is known to be legal, for whoever is to move."""
        return self._after(self._bet(move) if isinstance(move, str) else self._draw(move))

    def time_out(self) -> list[Event]:
        if not self.to_move:
            return self.forfeit(1 if self._sides[0].owes_entropy else 2, "timed_out")
        side = self._sides[self.to_move - 1]
        side.strikes += 1
        if side.strikes == TIME_OUTS_TO_FORFEIT:
            return self.forfeit(self.to_move, "timed_out")
        if self._game.phase == "bet":
            return self._after(self._bet(self._game.spot.passive_action, timed_out=True))
        return self._after(self._draw((), timed_out=True))

    def forfeit(self, seat: int, cause: str) -> list[Event]:
        self.score = after_forfeit(self.score, self.terms.game, self.terms.hands, seat, self._spot)
        return [self._end("forfeit", 3 - seat, cause)]

    def abandon(self) -> list[Event]:
        return [self._end("shutdown", 0)]

    def catch_up(self, seat: int, seconds_left: float | None) -> list[Event]:
        """Return all that a seat may have missed. It changes nothing."""
        side = self._sides[seat - 1]
        start = SeatResumed(self.terms, seat, self.score, side.owes_entropy and not self.ending)
        # Its last move shows that it had read every earlier result.
        missed = [result for result in self._results if result.deal.hand >= side.last_move]
        if self.ending:
            return [start, *(missed or self._results[-1:]), self.ending]
        if not self.to_move:
            return [start]
        return [start, *missed, self._deal, *self._moves, self.turn._replace(seconds=seconds_left)]

    def checkpoint(self) -> Checkpoint:
        sides, results = self._sides, self._results
        events: list[Event] = [
            EntropyGiven(seat, side.entropy) for seat, side in enumerate(sides, 1) if side.entropy
        ]
        for result in results:
            events += result.moves
        if self.to_move:
            events += self._moves
        score = results[0].deal.score if results else self.score
        return Checkpoint(score, events, [(side.strikes, side.last_move) for side in sides])

    def restore_counters(self, seat_counters: Sequence[tuple[int, int]]) -> None:
        for side, counters in zip(self._sides, seat_counters, strict=True):
            side.strikes, side.last_move = counters

    def _check_turn(self, seat: int, hand: int, phase: str, prompt: str) -> None:
        if not self.to_move:
            raise ProtocolError("wrong_state", f'no hand is being played; wait for "{prompt}"')
        if hand != self.hand:
            raise ProtocolError(
                "wrong_hand", f'this is hand {self.hand}; answer with the "hand" of its "{prompt}"'
            )
        if seat != self.to_move or phase != self._game.phase:
            raise ProtocolError(
                "not_your_turn", f'it is not your turn to {phase}; wait for "{prompt}"'
            )

    def _begin(self) -> list[Event]:
        if any(side.owes_entropy for side in self._sides):
            return []
        self._key = match_key(self.terms.secret, [side.entropy for side in self._sides])
        return self._next_hand()

    def _next_hand(self) -> list[Event]:
        self.hand = hand = self.hand + 1
        self._game = Game.from_our_deck(cards_in_play(self._key, hand), self.terms.game)
        first = seat_of(1, hand)
        self._seats = 0, first, 3 - first
        self._deal, self._moves = HandDealt(hand, first, self._holdings(), self.score), []
        return [self._deal, self._next_turn()]

    def _holdings(self) -> tuple[Holding, Holding]:
        return self._game.held[self._seats[1]], self._game.held[self._seats[2]]

    def _next_turn(self) -> TurnDue:
        self.turn = turn_due(self._game, self.hand, self.terms.turn_seconds)
        self.to_move = self.turn.seat
        return self.turn

    def _draw(self, discard: Sequence[int], timed_out: bool = False) -> CardsDrawn:
        seat, new = self.to_move, self._game.exchange(discard)
        held = self._game.held[self._seats[seat]]
        return CardsDrawn(self.hand, seat, timed_out, discard, new, held)

    def _bet(self, action: str, timed_out: bool = False) -> BetMade:
        self._game.bet(action)
        return BetMade(self.hand, self.to_move, timed_out, action, self._game.spot)

    def _after(self, move: CardsDrawn | BetMade) -> list[Event]:
        """Return a move that the game has taken, with all that it leads to."""
        self._moves.append(move)
        if not move.timed_out:
            side = self._sides[move.seat - 1]
            side.strikes, side.last_move = 0, move.hand
        if self._game.to_move:
            return [move, self._next_turn()]
        result = self._result()
        if self.hand < self.terms.hands:
            return [move, result, *self._next_hand()]
        self.to_move = 0
        return [move, result, self._end("complete", leader(self.score, self.terms.game))]

    def _result(self) -> HandEnded:
        game, (one, two) = self._game, self._sides
        winner, won = self._seats[game.winner or 0], (game.won or (0, 0))[self._seats[1] - 1]
        self.score = score = self.score + hand_score(winner, won)
        result = HandEnded(self._deal, self._moves, self._holdings(), game.spot, winner, won, score)
        self._results.append(result)
        # A seat that has moved has read every earlier result. Time-outs keep the rest few.
        read_by_both = min(one.last_move, two.last_move)
        while self._results[0].deal.hand < read_by_both:
            del self._results[0]
        return result

    def _end(self, reason: str, winner: int, cause: str | None = None) -> MatchEnded:
        entropy = self._sides[0].entropy, self._sides[1].entropy
        spot, moves = self._spot, self._moves if self.to_move else ()
        self.ending = MatchEnded(
            self.terms, reason, cause, winner, self.score, spot, entropy, moves
        )
        self.to_move = 0
        return self.ending
