import re
from collections import Counter

import pytest

from drawpoker.common import deal_hands, parse_cards, shuffle_deck
from drawpoker.common.rules.shuffle import _STEPS, _shuffle, cards_in_play, classic_deck
from tests.support.commands import ROOT

VECTORS = [
    "QH 7D 2H 6S KC 2S 4D 3C 5D 4C 7H JC JS 6D 9H 9C QD 7S 8D 8C",
    "9D KS AD 3D AS 4C 9S 4H 7D QH 2H 9H 4S KC 3S AH QC 5D TD JD",
    "KS 2H 9S 2S QH TD 5S QS 7H 5D 3H AC 6S 8S TC 4S 2D QD 8C AD",
]


def test_vectors():
    decks = [
        shuffle_deck(42),
        shuffle_deck(42, hand=2),
        shuffle_deck(secret=b"\1" * 32, entropy=(b"\2" * 32, None), hand=3),
    ]
    assert [deck[:20] for deck in decks] == [parse_cards(vector) for vector in VECTORS]
    assert all(sorted(deck) == list(range(52)) for deck in decks)
    assert (
        re.findall(r"`((?:\w\w ){19}\w\w)`", (ROOT / "protocol.md").read_text("utf-8")) == VECTORS
    )


def test_zero_is_a_seed_and_none_is_not():
    assert shuffle_deck(0) == shuffle_deck(0) != shuffle_deck(1)
    assert shuffle_deck() != shuffle_deck()


def test_the_short_cuts_change_no_card():
    for hand in range(1, 300):
        deck = _shuffle(bytes(32), hand, _STEPS, 512)
        assert _shuffle(bytes(32), hand, _STEPS, 1) == deck
        assert cards_in_play(bytes(32), hand) == deck[:20]


def chi_square(decks):
    cells = Counter(cell for deck in decks for cell in enumerate(deck))
    expected = len(decks) / 52
    return sum((cells[i, c] - expected) ** 2 / expected for i in range(52) for c in range(52))


def test_no_card_favours_a_place():
    # Fair shuffles give 52 * 51 = 2,652 on average, give or take 74.
    assert 2_350 < chi_square([shuffle_deck(7, hand=hand) for hand in range(1, 40_001)]) < 2_950


def test_that_statistic_finds_the_bias_of_keeping_every_byte():
    careless = [(i, left, 256) for i, left, _ in _STEPS]
    assert chi_square([_shuffle(bytes(32), hand, careless, 64) for hand in range(40_000)]) > 2_950


def test_deal_alternates():
    assert deal_hands(range(52)) == ([0, 2, 4, 6, 8], [1, 3, 5, 7, 9])
    with pytest.raises(ValueError, match="ten cards"):
        deal_hands(range(9))


@pytest.mark.parametrize(
    "options",
    [{"seed": -1}, {"seed": "42"}, {"hand": 0}, {"secret": b"x"}, {"seed": 1, "secret": bytes(32)}],
)
def test_bad_arguments(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        shuffle_deck(**options)


def test_classic():
    assert classic_deck(42)[:10] == [23, 37, 21, 6, 27, 7, 5, 48, 35, 18]
    assert classic_deck(42, scaled=True)[:3] == [5, 43, 13]
