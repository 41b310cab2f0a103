"""A decision, as the player who makes it sees it."""

from typing import Any, NamedTuple

from drawpoker.common.match.events import TurnDue
from drawpoker.common.rules.betting import Spot, limit_spots
from drawpoker.common.rules.cards import Cards, check_hand
from drawpoker.common.rules.game import Game
from drawpoker.common.rules.ranking import Category, category_of, fast_strength
from drawpoker.common.solution.solution_file import settings_of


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
    def game(self) -> str:
        return "limit" if self.is_limit else "draw"

    @property
    def phase(self) -> str:
        if not self.is_bet:
            return "draw"
        return "last bets" if self.spot.after_draw else "first bets"

    @property
    def category(self) -> Category:
        return category_of(fast_strength(self.cards))

    @property
    def is_last_round(self) -> bool:
        return self.is_bet and self.spot.after_draw

    @property
    def player(self) -> int:
        return self.spot.player if self.is_bet else 1 if self.opponent_drew is None else 2

    @property
    def setting(self) -> int:
        """Number a decision of limit that comes before the player's own draw."""
        return settings_of(self.player).index((self.spot, self.opponent_drew))

    @property
    def draws(self) -> int:
        both = self.drew, self.opponent_drew
        return draws_number(*both) if self.player == 1 else draws_number(*both[::-1])


def draws_number(first: int | None, second: int | None) -> int:
    """Number the 36 ways in which players 1 and 2 can have drawn."""
    return 6 * (first or 0) + (second or 0)


def situation_in(game: Game) -> Situation:
    if (player := game.to_move) is None:
        raise ValueError("the hand is over")
    cards, drew, opponent_drew = game.view(player)
    return Situation(cards, game.phase == "bet", game.betting, drew, opponent_drew)


def situation_due(due: TurnDue) -> Situation:
    return Situation(due.cards, due.is_bet, due.spot.betting, due.drew, due.opponent_drew)


def situation_at(turn: Any) -> Situation:
    """Read a `Turn` or a `BetTurn` of the kit."""
    is_bet = hasattr(turn, "legal")
    return Situation(
        tuple(turn.cards), is_bet, turn.betting, turn.drew if is_bet else None, turn.opponent_drew
    )


def situation_of(position: object) -> Situation:
    """Read what a caller of the library gave."""
    if isinstance(position, Game):
        return situation_in(position)
    if not hasattr(position, "opponent_drew"):
        raise ValueError(f"expected a Game, a Turn or a BetTurn, not {position!r}")
    situation = situation_at(position)
    check_hand(situation.cards)
    return situation
