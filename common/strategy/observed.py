"""Beliefs about one bot, from its own answers, and the best response to them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from operator import truediv
from random import Random

from drawpoker.common.rules.betting import MOST_WON, Spot
from drawpoker.common.rules.game import Game, Move, make_move
from drawpoker.common.rules.ranking import fast_strength
from drawpoker.common.rules.shuffle import CARDS_IN_PLAY, stacked_deck
from drawpoker.common.strategy.costs import best_move
from drawpoker.common.strategy.draw_table import DrawTable
from drawpoker.common.strategy.ranges import Beliefs, Range
from drawpoker.common.strategy.situation import Situation, draws_number
from drawpoker.common.strategy.solution import expert_move
from drawpoker.common.strategy.solution_file import (
    VALUE_SCALE,
    final_groups,
    group_of,
    settings_of,
)
from drawpoker.common.strategy.values import last_round

_PRIOR = 0.01  # the solution's beliefs count as this many answers, so that no range is empty
_DEALS_TO_CHOOSE_FROM = 6


def spread_deals(count: int, player: int, dice: Random) -> Iterator[Game]:
    """Yield hands of limit in which a player's cards are spread evenly from worst to best."""
    hands = [dice.sample(range(52), 5) for _ in range(_DEALS_TO_CHOOSE_FROM * count)]
    hands.sort(key=fast_strength)
    hands = hands[_DEALS_TO_CHOOSE_FROM // 2 :: _DEALS_TO_CHOOSE_FROM]
    for hand in dice.sample(hands, count):
        rest = dice.sample([card for card in range(52) if card not in hand], CARDS_IN_PLAY - 5)
        dealt = (hand, rest[:5]) if player == 1 else (rest[:5], hand)
        yield Game(stacked_deck(dealt, (rest[5:10], rest[10:])), "limit")


class Observed(Beliefs):
    """Give it all its hands to `observe` before asking it anything."""

    def __init__(self) -> None:
        self._first_bets: defaultdict[Spot, Counter[str]] = defaultdict(Counter)
        # Final groups: by line, player and draws; and by spot, draws and action.
        self._drawn: defaultdict[tuple[Spot, int, int], Counter[int]] = defaultdict(Counter)
        self._last_bets: defaultdict[tuple[Spot, int, str], Counter[int]] = defaultdict(Counter)
        self._met: set[tuple[str, int | None, int | None]] = set()  # by its opponent
        self._tables: dict[int, DrawTable] = {}

    def observe(self, game: Game, player: int, answer: Callable[[Game], Move]) -> None:
        """Follow the bot's own answers as `player`, and every move of its opponent."""
        while game.to_move == player:
            self._count_and_make(game, player, answer(game))
        if not (opponent := game.to_move):
            return
        self._met.add((game.betting, game.drew(opponent), game.drew(player)))
        if game.phase == "exchange":
            for count in range(6):
                twin = game.copy()
                twin.exchange(game.cards(opponent)[:count])
                self.observe(twin, player, answer)
            return
        for action, following in game.spot.following.items():
            if following.player:
                twin = game.copy()
                twin.bet(action)
                self.observe(twin, player, answer)

    def _count_and_make(self, game: Game, player: int, move: Move) -> None:
        spot = game.spot
        make_move(game, move)
        if isinstance(move, str) and not spot.after_draw:
            self._first_bets[spot][move] += 1
            return
        draws, group = draws_number(game.drew(1), game.drew(2)), group_of(game.held[player][1])
        if isinstance(move, str):
            self._last_bets[spot, draws, move][group] += 1
        else:
            self._drawn[spot, player, draws][group] += 1

    def answers_at(self, spot: Spot, draws: int) -> int:
        if spot.after_draw:
            return sum(self._last_bets[spot, draws, action].total() for action in spot.legal)
        return self._first_bets[spot].total()

    def has_met(self, situation: Situation) -> bool:
        """Did any of the bot's answers lead its opponent here?"""
        return (situation.betting, situation.drew, situation.opponent_drew) in self._met

    def response(self, situation: Situation, hand: int) -> Move:
        """Return the move that wins most from the bot, or expert's where nothing is known."""
        return (
            best_move(situation, self) if self.has_met(situation) else expert_move(situation, hand)
        )

    def first_odds(self, spot: Spot) -> Sequence[float]:
        return _shares([self._first_bets[spot][action] for action in spot.legal])

    def draw_odds(self, line: Spot) -> Sequence[float]:
        return _shares([self._finals(line, 6 * count, 1).total() for count in range(6)])

    def drawn_range(self, line: Spot, draws: int, opponent: int) -> Range:
        counts = self._finals(line, draws, opponent)
        prior = super().drawn_range(line, draws, opponent)
        return [counts[group] + _PRIOR * share for group, share in enumerate(prior)]

    def last_chances(self, spot: Spot, draws: int) -> list[Sequence[float]]:
        weights = []
        for action, prior in zip(spot.legal, super().last_chances(spot, draws), strict=True):
            counts = self._last_bets[spot, draws, action]
            weights.append([counts.get(g, 0) + _PRIOR * chance for g, chance in enumerate(prior)])
        totals = list(map(sum, zip(*weights, strict=True)))
        return [list(map(truediv, row, totals)) for row in weights]

    def final_values(self, player: int) -> DrawTable:
        if player not in self._tables:
            settings = [(line, drew) for line, drew in settings_of(player) if line.after_draw]
            columns = [self._worth(player, mine, *one) for mine in range(6) for one in settings]
            chips = (value for row in zip(*columns, strict=True) for value in row)
            self._tables[player] = DrawTable([round((c + MOST_WON) * VALUE_SCALE) for c in chips])
        return self._tables[player]

    def _worth(self, player: int, drew: int, line: Spot, opponent_drew: int | None) -> list[float]:
        """Return each final group's value. Player 1 does not know yet what the bot will draw."""
        if opponent_drew is None:
            ways = [draws_number(drew, theirs) for theirs in range(6)]
        else:
            ways = [draws_number(opponent_drew, drew)]
        worth = [0.0] * final_groups()
        shares = _shares([self._finals(line, draws, 3 - player).total() for draws in ways])
        for draws, share in zip(ways, shares, strict=True):
            if share:
                values = last_round(line, draws, player, self).at_start
                worth = [total + share * value for total, value in zip(worth, values, strict=True)]
        return worth

    def _finals(self, line: Spot, draws: int, player: int) -> Counter[int]:
        """Player 1's were counted before player 2 drew."""
        return self._drawn[line, player, draws if player == 2 else draws - draws % 6]


def _shares(counts: Sequence[int]) -> list[float]:
    """Where the bot has never been, all are 0."""
    total = sum(counts) or 1
    return [count / total for count in counts]
