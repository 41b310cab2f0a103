"""Where best play is not the way to win most from a built-in bot. To follow a tip is no mistake."""

from collections.abc import Callable
from typing import NamedTuple

from drawpoker.common.advice.bluffs import is_bluff
from drawpoker.common.advice.costs import MARGIN, choices_in, sound_moves
from drawpoker.common.advice.outlook import GOOD, exchange_wins, outlook_in, win_chance
from drawpoker.common.rules.game import Move
from drawpoker.common.rules.ranking import Category
from drawpoker.common.solution.draws import kept_by
from drawpoker.common.solution.situation import Situation

_STRONG = 0.7  # with less, betting lost chips even against `station`
_DOUBT = 0.15  # by which a bet of `rock` lowers our chance, beyond a strong player's bet


class Tip(NamedTuple):
    words: str
    moves: Callable[[Situation], list[Move]]  # that follow it, best first; none where it is silent


def _no_bluff(situation: Situation) -> list[Move]:
    if not any(is_bluff(situation, move) for move in sound_moves(situation)):
        return []
    honest = [one for one in choices_in(situation) if not is_bluff(situation, one.move)]
    return [one.move for one in honest if one.cost <= honest[0].cost + MARGIN["limit"]]


def _bet_strong_hands(situation: Situation) -> list[Move]:
    return ["raise"] if _may_open(situation) and win_chance(situation) > _STRONG else []


def _believe_it(situation: Situation) -> list[Move]:
    view = outlook_in(situation)
    return ["fold"] if _faces_a_bet(situation) and view.win < view.needed + _DOUBT else []


def _check_to_it(situation: Situation) -> list[Move]:
    return ["call"] if _may_open(situation) and situation.player == 1 else []


def _raise_back(situation: Situation) -> list[Move]:
    may_raise = _faces_a_bet(situation) and "raise" in situation.spot.legal
    return ["raise"] if may_raise and win_chance(situation) > GOOD else []


def _call_with_a_pair(situation: Situation) -> list[Move]:
    has_pair = situation.category != Category.HIGH_CARD
    return ["call"] if _faces_a_bet(situation) and has_pair else []


def _attack(situation: Situation) -> list[Move]:
    is_unraised = situation.betting in ("", "c") and situation.is_bet
    return ["raise"] if is_unraised or _may_open(situation) else []


def _beat_expert(situation: Situation) -> list[Move]:
    """The advice allows for a careless opponent, and `expert` is never that."""
    wins = exchange_wins(situation)
    by_move = {one.move: wins[kept_by(situation.cards, one.move)] for one in choices_in(situation)}
    least = by_move[sound_moves(situation)[0]]
    if max(by_move.values()) < least + MARGIN["draw"]:
        return []
    return sorted((move for move in by_move if by_move[move] > least), key=lambda m: -by_move[m])


def _may_open(situation: Situation) -> bool:
    return situation.is_last_round and not situation.spot.to_call


def _faces_a_bet(situation: Situation) -> bool:
    return situation.is_last_round and bool(situation.spot.to_call)


_NEVER_BLUFF = Tip("never bluff", _no_bluff)
_BET_STRONG_HANDS = Tip("bet your strong hands after the draw", _bet_strong_hands)
TIPS: dict[tuple[str, str], list[Tip]] = {
    ("limit", "novice"): [_NEVER_BLUFF, _BET_STRONG_HANDS],
    ("limit", "station"): [_NEVER_BLUFF, _BET_STRONG_HANDS],
    ("limit", "maniac"): [
        Tip("let it do the betting", _check_to_it),
        Tip("raise its last bets with good hands", _raise_back),
        Tip("call its last bets with any pair", _call_with_a_pair),
    ],
    ("limit", "rock"): [
        Tip("bet before it does", _attack),
        Tip("believe its last bets", _believe_it),
    ],
    ("limit", "regular"): [_NEVER_BLUFF, _BET_STRONG_HANDS],
    ("draw", "expert"): [Tip("trust what its draw shows", _beat_expert)],
}


def is_excused(opponent: str, situation: Situation, move: Move) -> bool:
    """Where a tip rules out best play's bluff, no move can be called a mistake."""
    advised = [one for _, moves in tips_against(opponent, situation) for one in moves]
    best = sound_moves(situation)[0]
    return move in advised or (bool(advised) and best not in advised and is_bluff(situation, best))


def tips_against(opponent: str | None, situation: Situation) -> list[tuple[str, list[Move]]]:
    """Return the words and the moves of each tip that bears on this decision."""
    tips = TIPS.get((situation.game, opponent or ""), ())
    return [(tip.words, moves) for tip in tips if (moves := tip.moves(situation))]
