"""The rules of the game. The names in `__all__` are public; everything else may change."""

from drawpoker.common.advice.costs import Choice, move_costs
from drawpoker.common.advice.outlook import Outlook, outlook
from drawpoker.common.rules.cards import card_code, card_name, parse_card, parse_cards
from drawpoker.common.rules.game import Game
from drawpoker.common.rules.ranking import (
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
from drawpoker.common.rules.shuffle import deal_hands, shuffle_deck
from drawpoker.common.rules.words import category_name
from drawpoker.common.solution.adviser import Option, advise

__all__ = [
    "Category",
    "Choice",
    "Game",
    "Option",
    "Outlook",
    "advise",
    "card_code",
    "card_name",
    "category_name",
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
    "move_costs",
    "outlook",
    "parse_card",
    "parse_cards",
    "shuffle_deck",
    "strength",
    "who_wins",
]
