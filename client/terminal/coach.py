"""Judge one person's moves as they are made."""

from drawpoker.client.messages import Acted, BetTurn, Drawn, Result, Turn
from drawpoker.common.rules.shuffle import seat_of
from drawpoker.common.strategy.review import REAL_MISTAKE, Judged, Review, hand_result, judge
from drawpoker.common.strategy.situation import Move, situation_at


class Coach:
    def __init__(self, game: str, opponent_is_expert: bool = False) -> None:
        self.review = Review(game)
        self._their_cost = 0.0 if opponent_is_expert else None
        self._moves: list[Judged] = []

    def moved(self, turn: Turn | BetTurn, outcome: Drawn | Acted) -> None:
        """A time-out counts as the move that it made."""
        situation = situation_at(turn)
        move: Move
        if isinstance(outcome, Acted):
            move = outcome.action
        else:
            move = tuple(card for card in turn.cards if card not in outcome.cards)
        # A dealer may answer with nonsense, which the audit reports.
        if (move in situation.spot.legal) if situation.is_bet else isinstance(outcome, Drawn):
            self._moves.append(judge(situation, move, f"hand {self.review.hands + 1}"))

    def hand_ended(self, result: Result) -> Judged | None:
        """Return the hand's worst move, if it was a real mistake."""
        moves, game = self._moves, self.review.game
        self._moves = []
        won = hand_result(game, result.seat, result.winner, result.won)
        self.review.add_hand(moves, seat_of(result.seat, result.hand), won, self._their_cost)
        worst = max(moves, key=lambda move: move.cost, default=None)
        return worst if worst and worst.cost >= REAL_MISTAKE[game] else None

    def match_ended(self) -> None:
        self._moves = []  # of a hand that was cut short
