"""The rules of the game. The names in `__all__` are public; everything else may change."""

from drawpoker.common.cards import card_code, card_name, parse_card, parse_cards
from drawpoker.common.game import Game
from drawpoker.common.odds import Option, advise
from drawpoker.common.ranking import (
    Category,
    hand_value,
    is_flush,
    is_four_of_a_kind,
    is_full_house,
    is_one_pair,
    is_straight,
    is_straight_flush,
    is_three_of_a_kind,
    is_two_pair,
    strength,
    who_wins,
)
from drawpoker.common.shuffle import deal_hands, shuffle_deck

__all__ = [
    "Category",
    "Game",
    "Option",
    "advise",
    "card_code",
    "card_name",
    "deal_hands",
    "hand_value",
    "is_flush",
    "is_four_of_a_kind",
    "is_full_house",
    "is_one_pair",
    "is_straight",
    "is_straight_flush",
    "is_three_of_a_kind",
    "is_two_pair",
    "parse_card",
    "parse_cards",
    "shuffle_deck",
    "strength",
    "who_wins",
]
