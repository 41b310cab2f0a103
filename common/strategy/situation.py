"""A decision, as the player who makes it sees it."""

from typing import Any, NamedTuple

from drawpoker.common.rules.betting import Spot, limit_spots
from drawpoker.common.rules.cards import Cards
from drawpoker.common.rules.game import Game


class Situation(NamedTuple):
    cards: Cards
    is_bet: bool
    betting: str  # at an exchange, empty unless the game is limit
    drew: int | None
    opponent_drew: int | None

    @property
    def spot(self) -> Spot:
        return limit_spots()[self.betting]

    @property
    def is_limit(self) -> bool:
        return self.is_bet or bool(self.betting)

    @property
    def player(self) -> int:
        return self.spot.player if self.is_bet else 1 if self.opponent_drew is None else 2

    @property
    def draws(self) -> int:
        """Number the 36 ways in which players 1 and 2 can have drawn."""
        mine, theirs = self.drew or 0, self.opponent_drew or 0
        return 6 * mine + theirs if self.player == 1 else 6 * theirs + mine


def situation_in(game: Game) -> Situation:
    if (player := game.to_move) is None:
        raise ValueError("the hand is over")
    return Situation(
        game.cards(player),
        game.phase == "bet",
        game.betting,
        game.drew(player),
        game.drew(3 - player),
    )


def situation_at(turn: Any) -> Situation:
    """Read a `Turn` or a `BetTurn` of the kit."""
    is_bet = hasattr(turn, "legal")
    return Situation(
        tuple(turn.cards), is_bet, turn.betting, turn.drew if is_bet else None, turn.opponent_drew
    )
