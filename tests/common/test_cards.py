import pytest

from drawpoker.common import card_code, card_name, parse_card, parse_cards
from drawpoker.common.text import quoted, safe


def test_numbers_names_and_codes():
    assert [card_name(n) for n in (0, 25, 29, 51)] == [
        *("Two of Spades", "Ace of Clubs", "Five of Diamonds", "Ace of Hearts")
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
