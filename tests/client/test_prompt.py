import pytest

from drawpoker.client.terminal.prompt import read_discard
from drawpoker.common import parse_cards

HAND = parse_cards("KC QH TH 5D 2H")


@pytest.mark.parametrize(
    ("typed", "cards"),
    [
        *((typed, "KC TH") for typed in ("1 3", "1,3", "13", "1, 3", "kc 10h", "K♣ th", "1 10♥")),
        ("1 and 2.", "KC QH"),
        ("135", "KC TH 2H"),
        ("3-5", "TH 5D 2H"),
        ("5d", "5D"),
        ("ALL", "KC QH TH 5D 2H"),
        ("keep 1 2", "TH 5D 2H"),
        ("Keep kc, 3-5", "QH"),
        ("keep all", ""),
        ("", ""),
        ("None", ""),
    ],
)
def test_what_people_type(typed, cards):
    assert read_discard(typed, HAND) == parse_cards(cards)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("6", "1 to 5"),
        ("keep", "which cards to keep"),
        ("0", "1 to 5"),
        ("10", "1 to 5"),
        ("1 1", "repeated"),
        ("1 kc", "repeated"),
        ("as", "do not hold AS"),
        ("kx", "suits"),
        ("oops", r"\? for help"),
        ("1\x1b[D", "arrow keys"),
        (",", "no card"),
    ],
)
def test_mistakes_get_a_reason(typed, why):
    with pytest.raises(ValueError, match=why):
        read_discard(typed, HAND)
