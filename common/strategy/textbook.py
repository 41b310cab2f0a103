"""The rules of thumb that books teach."""

from collections.abc import Sequence

from drawpoker.common.rules.ranking import Category, category_of, fast_strength


def textbook_discard(cards: Sequence[int]) -> list[int]:
    """Keep made hands and pairs, draw to four-flushes and open straights, else keep the top two."""
    category = category_of(fast_strength(cards))
    if category <= Category.STRAIGHT:
        return []
    hand = sorted(cards, key=lambda card: card % 13)
    ranks = [card % 13 for card in hand]
    if category != Category.HIGH_CARD:
        return [card for card in hand if ranks.count(card % 13) == 1]
    suits = [card // 13 for card in hand]
    if any(suits.count(suit) == 4 for suit in suits):
        return [card for card in hand if suits.count(card // 13) == 1]
    if ranks[3] - ranks[0] == 3:
        return hand[4:]
    if ranks[4] - ranks[1] == 3 and ranks[4] != 12:  # J-Q-K-A is open at one end only
        return hand[:1]
    return hand[:3]
