"""The rules of thumb that books teach."""

from collections.abc import Sequence

from drawpoker.common.rules.ranking import Category, category_of, fast_strength, ranks_of

_JACK, _ACE = 9, 12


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
    if 4 in map(suits.count, suits):
        return [card for card in hand if suits.count(card // 13) == 1]
    if ranks[3] - ranks[0] == 3:
        return hand[4:]
    if ranks[4] - ranks[1] == 3 and ranks[4] != _ACE:  # J-Q-K-A is open at one end only
        return hand[:1]
    return hand[:3]


def textbook_bet(cards: Sequence[int], betting: str, to_call: int) -> str:
    """Raise while the hand is likely the best, call while it may be, and never bluff."""
    value = fast_strength(cards)
    category, top = category_of(value), ranks_of(value)[0]
    before, drawn, after = betting.partition("/")
    raises = (after if drawn else before).count("r")
    # With how many raises in this round the hand still raises, and with how many it calls.
    if category <= Category.STRAIGHT:
        raise_until, call_until = 3, 4
    elif category == Category.THREE_OF_A_KIND:
        raise_until, call_until = 2, 4
    elif category == Category.TWO_PAIR:
        raise_until, call_until = 1, 3
    elif category == Category.ONE_PAIR:
        raise_until = 1 if top >= _JACK else 0
        call_until = 1 if drawn else 2
    elif not drawn and (len(textbook_discard(cards)) == 1 or top == _ACE):
        raise_until, call_until = 0, 1
    else:
        raise_until, call_until = 0, -1
    if raises < raise_until:
        return "raise"
    return "call" if raises <= call_until or not to_call else "fold"
