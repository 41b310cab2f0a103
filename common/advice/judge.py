"""Judge a move: what it cost, whether that is a mistake, and the name of that mistake."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from drawpoker.common.advice.costs import MARGIN, cost_of, sound_moves
from drawpoker.common.advice.outlook import GOOD, WEAK, win_chance
from drawpoker.common.advice.tips import is_excused
from drawpoker.common.match.record import HandRecord, replay
from drawpoker.common.rules.game import Game, Move
from drawpoker.common.rules.ranking import Category
from drawpoker.common.rules.words import holding_text
from drawpoker.common.solution.situation import Situation, situation_in

WORTH_A_WORD = {"draw": 0.03, "limit": 0.25}  # the least cost that is coached or drilled
_TOO_SMALL = 1e-9  # what rounding leaves between equal moves
_DOES = {
    "fold": "folds",
    "check": "checks",
    "call": "calls with",
    "bet": "bets",
    "raise": "raises with",
}
_DOING = {
    "fold": "folding",
    "check": "checking",
    "call": "calling",
    "bet": "betting",
    "raise": "raising",
}


class Mistake(NamedTuple):
    cost: float
    where: str  # "hand 7"
    situation: Situation
    move: Move

    @property
    def best(self) -> Move:
        return sound_moves(self.situation)[0]


class Judged(NamedTuple):
    situation: Situation
    move: Move
    cost: float
    leak: str | None  # its name, if the move is a mistake

    @property
    def is_costly(self) -> bool:
        return bool(self.leak) and self.cost >= WORTH_A_WORD[self.situation.game]

    def as_mistake(self, where: str = "") -> Mistake:
        return Mistake(self.cost, where, self.situation, self.move)


@lru_cache(maxsize=2**15)  # graded bots meet the same deals, and often make the same moves
def judge(situation: Situation, move: Move, opponent: str = "") -> Judged:
    """The cost is the same against any opponent, but a tip against this one may excuse it."""
    cost, leak = cost_of(situation, move), None
    is_unsound = cost > MARGIN[situation.game] and move not in sound_moves(situation)
    if is_unsound and not is_excused(opponent, situation, move):
        leak = leak_name(situation, move, sound_moves(situation)[0])
    return Judged(situation, move, cost if cost > _TOO_SMALL else 0, leak)


def judge_hand(game: str, record: HandRecord, seat: int, opponent: str = "") -> list[Judged]:
    """Judge a seat's moves by what it knew. Raise ValueError or Mismatch for a false record."""
    return [judge(*one, opponent) for one in moves_of(game, record, seat)]


def moves_of(name: str, record: HandRecord, seat: int) -> Iterator[tuple[Situation, Move]]:
    """A player who was away may have missed the deal or a draw. What follows is not judged."""
    if not record.seats[seat - 1].dealt:
        return
    seen = record.seen_by(seat)
    game = Game(seen.deck(), name)
    for mover, move in replay(seen, game):
        if game.phase == "exchange" and seen.seats[mover - 1].drew is None:
            return
        if mover == seat:
            yield situation_in(game), move


def leak_name(situation: Situation, move: Move, best: Move) -> str:
    """Return "checks good hands after the draw, instead of betting"."""
    if isinstance(move, str) and isinstance(best, str):
        return _bet_leak(situation, move, best)
    kind = holding_text(situation.category)
    if not move:
        return f"keeps all five with {kind}"
    if _breaks_up(situation, move) and not _breaks_up(situation, best):
        return f"breaks up {kind}"
    if len(move) == len(best):
        return f"keeps the wrong cards with {kind}"
    return f"draws too {'many' if len(move) > len(best) else 'few'} cards with {kind}"


def _breaks_up(situation: Situation, discard: Move) -> bool:
    ranks = Counter(card % 13 for card in situation.cards)
    if len(ranks) == 5:
        return bool(discard) and situation.category != Category.HIGH_CARD
    return any(ranks[card % 13] > 1 for card in situation.cards if card in tuple(discard))


def _bet_leak(situation: Situation, move: str, best: str) -> str:
    spot, win = situation.spot, win_chance(situation)
    hands = "weak" if win < WEAK else "good" if win > GOOD else "middling"
    better = "bluffing" if best == "raise" and hands == "weak" else _DOING[spot.word_for(best)]
    when = "after" if spot.after_draw else "before"
    return f"{_DOES[spot.word_for(move)]} {hands} hands {when} the draw, instead of {better}"
