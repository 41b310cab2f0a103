from collections import Counter
from itertools import combinations

import pytest

from drawpoker.common import Category, advise, parse_cards, shuffle_deck
from drawpoker.common.rules.ranking import category_of, fast_strength
from drawpoker.common.solution.adviser import OPPONENT_FILE, opponent_weights
from drawpoker.common.solution.draws import rank_classes


def check_by_brute_force(hand, drew, most):
    weights, chance, beaten = opponent_weights(OPPONENT_FILE, drew), {}, 0
    whole = sum(weights)
    for (value, _, _), weight in zip(rank_classes(), weights, strict=True):
        chance[value] = (beaten + weight / 2) / whole
        beaten += weight
    unseen = [card for card in range(52) if card not in hand]
    options = advise(hand, drew)
    assert len({frozenset(option.discard) for option in options}) == 32
    assert [option.win for option in options] == sorted((o.win for o in options), reverse=True)
    for option in options:
        assert sum(option.counts) == option.draws
        if len(option.discard) <= most:
            kept = tuple(card for card in hand if card not in option.discard)
            ends = Counter(fast_strength(kept + new) for new in combinations(unseen, 5 - len(kept)))
            counts = Counter()
            for value, count in ends.items():
                counts[category_of(value)] += count
            assert option.counts == tuple(counts[category] for category in Category)
            win = sum(chance[value] * count for value, count in ends.items()) / option.draws
            assert option.win == pytest.approx(win, abs=1e-6)


def test_all_32_choices():
    check_by_brute_force(parse_cards("AH KH 5H 5D 2C"), None, 5)


@pytest.mark.parametrize(
    ("drew", "text"),
    list(
        enumerate(
            [
                "AS KS QS JS TS",
                "AH 2H 3H 4H 9C",
                "9S 9C 9D 9H 2S",
                "6S 6C 6D 3S 3C",
                "KD JD 9D 5D 3D",
                "7D 6S 4C 3C 2S",
            ]
        )
    ),
)
def test_special_hands(drew, text):
    check_by_brute_force(parse_cards(text), drew, 3)


def test_dealt_hands():
    for seed in range(30):
        check_by_brute_force(shuffle_deck(seed)[:5], None, 2)


def test_advice_is_sensible():
    assert advise(parse_cards("AS KS QS JS TS"))[0].discard == ()
    assert advise(parse_cards("AS AC 9D 5H 2C"))[0].discard == tuple(parse_cards("9D 5H 2C"))
    two_pair = parse_cards("9S 9C 4D 4H 2C")
    assert advise(two_pair, 3)[0].win > advise(two_pair, 2)[0].win


@pytest.mark.parametrize("drew", [-1, 6, True, "3"])
def test_bad_draw_count(drew):
    with pytest.raises(ValueError, match="opponent_drew"):
        advise(range(5), drew)
