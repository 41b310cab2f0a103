"""The name of a mistake: what the player does, with what, and when."""

from collections import Counter

from drawpoker.common.rules.game import Move
from drawpoker.common.rules.ranking import Category
from drawpoker.common.rules.words import holding_text
from drawpoker.common.strategy.outlook import win_chance
from drawpoker.common.strategy.situation import Situation

_WEAK, _GOOD = 0.35, 0.6  # chances to win, below and above those of a middling hand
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
    hands = "weak" if win < _WEAK else "good" if win > _GOOD else "middling"
    better = "bluffing" if best == "raise" and hands == "weak" else _DOING[spot.word_for(best)]
    when = "after" if spot.after_draw else "before"
    return f"{_DOES[spot.word_for(move)]} {hands} hands {when} the draw, instead of {better}"
