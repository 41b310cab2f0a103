from collections import Counter
from itertools import combinations, pairwise

import pytest

from drawpoker import common
from drawpoker.common import Category, hand_value, parse_cards, strength, who_wins
from drawpoker.common.rules.ranking import category_of, fast_strength
from drawpoker.common.rules.words import explain, showdown_entry
from drawpoker.common.solution.adviser import HANDS_IN_CATEGORY
from drawpoker.common.solution.draws import hands_of_class, rank_classes

# Best first. Neighbours in a category differ in the last card that can decide.
LADDER = [
    ("AS KS QS JS TS", "Straight Flush, Ace high"),
    ("6H 5H 4H 3H 2H", "Straight Flush, Six high"),
    ("5H 4H 3H 2H AH", "Straight Flush, Five high"),
    ("9S 9C 9D 9H 3S", "Four of a Kind, Nines"),
    ("9S 9C 9D 9H 2S", "Four of a Kind, Nines"),
    ("8S 8C 8D 8H AS", "Four of a Kind, Eights"),
    ("6S 6C 6D 3S 3C", "Full House, Sixes over Threes"),
    ("6S 6C 6D 2S 2C", "Full House, Sixes over Twos"),
    ("5S 5C 5D AS AC", "Full House, Fives over Aces"),
    ("KD JD 9D 5D 3D", "Flush, King high"),
    ("KS JS 9S 5S 2S", "Flush, King high"),
    ("AS KC QS JS TS", "Straight, Ace high"),
    ("6S 5C 4S 3S 2S", "Straight, Six high"),
    ("5S 4C 3S 2S AS", "Straight, Five high"),
    ("AS AC AD KS QS", "Three of a Kind, Aces"),
    ("AS AC AD KS JS", "Three of a Kind, Aces"),
    ("AS AC 5S 5C 6S", "Two Pair, Aces and Fives"),
    ("AD AH 5D 5H 4S", "Two Pair, Aces and Fives"),
    ("AS AC 4S 4C KS", "Two Pair, Aces and Fours"),
    ("KS KC QS QC AS", "Two Pair, Kings and Queens"),
    ("3S 3C 9S 8S 4S", "One Pair, Threes"),
    ("3D 3H 9C 8C 2S", "One Pair, Threes"),
    ("2S 2C AS KS QS", "One Pair, Twos"),
    ("AS KC QS 4S 2S", "High Card, Ace"),
    ("AS KC QS 3S 2S", "High Card, Ace"),  # Q-K-A-2-3 is no straight
    ("8S 7C 5S 4S 3S", "High Card, Eight"),
    ("8S 7C 5S 4S 2S", "High Card, Eight"),
]


def test_every_hand():
    strengths = Counter(map(fast_strength, combinations(range(52), 5)))
    counts = Counter()
    for value, count in strengths.items():
        counts[category_of(value)] += count
    known = (40, 624, 3_744, 5_108, 10_200, 54_912, 123_552, 1_098_240, 1_302_540)
    assert tuple(counts[category] for category in Category) == known == HANDS_IN_CATEGORY
    assert len(strengths) == 7_462


def test_ladder():
    for better, worse in pairwise(parse_cards(text) for text, _ in LADDER):
        assert (who_wins(better, worse), who_wins(worse, better)) == (1, 2)


@pytest.mark.parametrize(("text", "description"), LADDER)
def test_order_words_ties_and_predicates(text, description):
    cards = parse_cards(text)
    entry = showdown_entry(cards[::-1])
    assert (entry["cards"], entry["description"]) == (text.split(), description)
    assert who_wins(cards, [(card + 13) % 52 for card in cards]) == 0
    true = [name for name in common.__all__ if name[:3] == "is_" and getattr(common, name)(cards)]
    name = "is_" + entry["name"].lower().replace(" ", "_")
    assert true == ([] if name == "is_high_card" else [name])


@pytest.mark.parametrize(
    ("one", "two", "why"),
    [
        ("AS AC 5S 5C 6S", "AD AH 5D 5H 4S", "Six beats Four as next highest card"),
        ("AS AC 4S 4C KS", "AD AH 6D 6H 2S", "Sixes beat Fours"),
        ("5S 4C 3S 2S AS", "6S 5C 4S 3S 2S", "Six high beats Five high"),
        ("5S 4C 3S 2S AS", "KS KC KD 3S 2S", "Straight beats Three of a Kind"),
        ("5S 4C 3S 2S AS", "5D 4H 3D 2D AD", "the ranks are equal, and suits never break a tie"),
    ],
)
def test_reasons(one, two, why):
    assert explain(parse_cards(one), parse_cards(two)) == why


@pytest.mark.parametrize("function", [hand_value, strength, common.is_flush, common.advise])
@pytest.mark.parametrize(
    ("cards", "why"),
    [
        ([0, 1, 2, 3], "not 4"),
        ([0, 1, 2, 3, 4, 5], "not 6"),
        ([0, 1, 2, 3, 3], "repeated"),
        ([0, 1, 2, 3, -1], "0 to 51"),
        ([0, 2, 3, 4, True], "not a card"),
        ("AS KS", "list"),
        (None, "list"),
    ],
)
def test_invalid_hands(function, cards, why):
    with pytest.raises(ValueError, match=why):
        function(cards)


def test_the_kinds_of_hand_add_up_to_their_categories():
    counts = Counter()
    for value, _, _ in rank_classes():
        counts[category_of(value)] += hands_of_class(value)
    assert tuple(counts[category] for category in Category) == HANDS_IN_CATEGORY
