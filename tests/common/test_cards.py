import pytest

from drawpoker.common import Category, card_code, card_name, category_name, parse_card, parse_cards
from drawpoker.common.text import quoted, safe


def test_numbers_names_and_codes():
    assert [card_name(n) for n in (0, 25, 29, 51)] == [
        "Two of Spades",
        "Ace of Clubs",
        "Five of Diamonds",
        "Ace of Hearts",
    ]
    assert [card_code(n) for n in (29, 25, 47)] == ["5D", "AC", "TH"]
    for card in range(52):
        assert {parse_card(text) for text in (str(card), card_code(card), card_name(card))} == {
            card
        }


@pytest.mark.parametrize(
    "text", ["49", "qh", "Q♥", "Q♥\ufe0f", "q♡", " queen  OF hearts ", '"Q of H"', "\uff31\uff28"]
)
def test_spellings(text):
    assert parse_card(text) == 49


def test_separators():
    assert parse_cards("10h,Ace of Clubs; 29\t'2s'") == [47, 25, 29, 0]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("52", "0 to 51"),
        ("-1", "0 to 51"),
        ("1S", "ranks"),
        ("QX", "suits"),
        ("Queen of", "not a card"),
        ("", "holds 0"),
        ("QH KH", "holds 2"),
        ("QH 49", "repeated"),
        (29, "text"),
    ],
)
def test_bad_text_says_why(text, why):
    with pytest.raises(ValueError, match=why):
        parse_card(text)


@pytest.mark.parametrize("card", [-1, 52, True, 1.0, "5D", None])
def test_bad_numbers(card):
    with pytest.raises(ValueError, match="not a card"):
        card_name(card)


def test_text_cannot_act_on_a_terminal():
    assert safe("a\x1b[2J\n\x9b\u202e\ud800") == r"a\x1b[2J\n\x9b\u202e\ud800"
    assert safe("李 \U0001f469\u200d\U0001f4bb") == "李 \U0001f469\u200d\U0001f4bb"
    assert quoted('x" wins', 3) == r'"x\" ..."'


@pytest.mark.parametrize(
    "text",
    [
        "QcTd8s5h",
        "Qc10d8s5h",
        "Q♣T♦8♠5♥",
        "CQ D10 S8 H5",
        "♣Q♦10♠8♥5",
        "Qc-Td-8s-5h",
        "Qc/Td.8s_5h.",
        "Qc - Td - 8s - 5h",
        "Qc:Td:8s\u20135h",
        "Q ♣ 10 ♦ 8 ♠ 5 ♥",
        "🃝🃊🂨🂵",
        "♣\ufe0fQ♦\ufe0fT♠\ufe0f8❤\ufe0f5",
        "Q♧T♢8♤5♡",
        "queen_of_clubs Ten of Diamonds-Eight of Spades, five hearts",
    ],
)
def test_cards_as_they_are_written(text):
    assert parse_cards(text) == [23, 34, 6, 42]


@pytest.mark.parametrize("text", ["1-3", "1 - 3", "135", "2.5", "AS -1", "QcQ", "Qc8", "🂬", "-"])
def test_what_could_mean_something_else_is_refused(text):
    with pytest.raises(ValueError, match="not a card"):
        parse_cards(text)


@pytest.mark.parametrize(
    "text", ["a" + "\u0301\u0316" * 200_000, "of " * 200_000], ids=["marks", "of"]
)
def test_long_text_is_refused_in_linear_time(text):
    # In quadratic time these take minutes.
    with pytest.raises(ValueError, match="not a card"):
        parse_cards(text)


def test_category_names():
    assert [category_name(c) for c in (Category.FOUR_OF_A_KIND, 9)] == [
        "Four of a Kind",
        "High Card",
    ]
    for wrong in (0, True, "Flush", [1]):
        with pytest.raises(ValueError, match="not a category"):
            category_name(wrong)
