"""Tell the moves that count on a fold from those that count on the cards."""

from drawpoker.common.advice.outlook import WEAK, exchange_wins, win_chance, win_unless_folded
from drawpoker.common.rules.cards import Cards
from drawpoker.common.rules.game import Move
from drawpoker.common.rules.ranking import Category, category_of, fast_strength
from drawpoker.common.solution.draws import kept_by, thrown
from drawpoker.common.solution.situation import Situation

_WINS_GIVEN_UP = 0.05  # by an exchange that is made for show


def is_bluff(situation: Situation, move: Move) -> bool:
    """Is it a bet with a weak hand, or an exchange that makes one look strong for such a bet?"""
    if isinstance(move, str):
        if move != "raise":
            return False
        if situation.is_last_round and win_unless_folded(situation) < WEAK:
            return True
        return win_chance(situation) < WEAK
    if not situation.is_limit or _draws_to_a_strong_hand(situation, move):
        return False
    wins = exchange_wins(situation)
    most, own = max(wins), wins[kept_by(situation.cards, move)]
    keeps_more = len(move) < len(thrown(situation.cards, wins.index(most)))
    return keeps_more and own < min(WEAK, most - _WINS_GIVEN_UP)


def _draws_to_a_strong_hand(situation: Situation, discard: Cards) -> bool:
    """Could one card make it a Straight or a Flush?"""
    if len(discard) != 1:
        return False
    kept = [card for card in situation.cards if card not in discard]
    finals = (fast_strength([*kept, card]) for card in range(52) if card not in situation.cards)
    return category_of(max(finals)) <= Category.STRAIGHT
