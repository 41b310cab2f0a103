import random

import pytest

from drawpoker.common import stats
from drawpoker.common.stats import StoppingRule
from tests.support.contests import hands_of


def score_legs(out, back):
    return stats.score_legs(hands_of(out), hands_of(back))


def test_the_seats_swap_between_legs():
    pair = score_legs([1, 1, 0, 2], [2, 1, 2, 1])
    assert (pair.wins, pair.ties, pair.score) == ((4, 3), 1, 4.5 / 8)


def test_deals_that_all_cancel_leave_a_width_that_shrinks():
    widths = []
    for deals in (1, 10, 1000):
        low, high = score_legs([1] * deals, [1] * deals).interval
        assert 0 <= low < 0.5 < high <= 1
        widths.append(high - low)
    assert widths[0] > widths[1] > 50 * widths[2]


def test_one_deal_decides_nothing_and_many_do():
    assert score_legs([1], [2]).interval[0] < 0.5
    assert score_legs([1] * 50, [2] * 50).interval[0] > 0.9


def test_a_leg_without_its_mirror_still_counts():
    pair = score_legs([1, 2] * 200, [])
    assert pair.hands == 400
    assert 0.44 < pair.interval[0] < 0.46


def test_the_interval_holds_the_truth_19_times_in_20():
    """Four deals in five cancel; of the rest the first player takes 60%, so scores 52%."""
    rng, held = random.Random(1), 0
    for _ in range(1000):
        deals = rng.choices([(1, 1), (1, 2), (2, 1)], [0.8, 0.12, 0.08], k=500)
        low, high = score_legs(*zip(*deals, strict=True)).interval
        held += low <= 0.52 <= high
    assert 930 <= held <= 975


def test_the_chip_interval_holds_the_truth_19_times_in_20():
    """Most deals cancel, and a few swing by a lot."""
    deals = {(2, 2): 50, (-4, -4): 30, (4, 1): 9, (-2, 2): 6, (24, 8): 3, (-16, 8): 2}
    truth = sum((out - back) * weight for (out, back), weight in deals.items()) / 2
    rng, held = random.Random(1), 0
    for _ in range(1000):
        legs = zip(*rng.choices(list(deals), deals.values(), k=500), strict=True)
        low, high = stats.score_legs(*(hands_of([0] * 500, leg) for leg in legs)).chips_interval
        held += low <= truth <= high
    assert 930 <= held <= 975


def test_until_clear_seldom_parts_equal_bots_however_often_it_looks():
    rng, false = random.Random(1), 0
    for _ in range(400):
        out, back = (hands_of(rng.choices((1, 2), k=3000)) for _ in range(2))
        deals = StoppingRule("draw", 0.25).clear_after(out, back)
        outcome = stats.score_legs(out.part(0, deals), back.part(0, deals), running=True)
        false += bool(stats.better_player(outcome, "draw"))
    assert false <= 20


@pytest.mark.parametrize(
    ("low", "high", "are_equal"), [(-2, 2, True), (-1, 3, False), (-3, 1, False), (-3, 3, False)]
)
def test_bots_are_equal_only_if_both_ends_are_within_the_margin(low, high, are_equal):
    outcome = stats.Outcome((1, 1), 0, (0.5 + low / 101, 0.5 + high / 101), 0, (low, high))
    assert [stats.are_equal(outcome, game, 2) for game in ("draw", "limit")] == [are_equal] * 2


def test_a_leg_that_is_played_again_is_counted_afresh():
    rule, even = StoppingRule("draw", 0), hands_of([1] * 300)
    assert rule.clear_after(even, even) is None
    assert rule.clear_after(even, hands_of([2] * 99)) is None
    assert rule.clear_after(even, hands_of([2] * 250)) == 100


def test_equal_players_are_seldom_split_into_tiers_and_a_worse_one_is():
    rng, split = random.Random(1), 0
    for _ in range(300):
        values = [*sorted(rng.gauss(0, 1) for _ in range(20)), 10]
        *tiers, last = stats.tiers_of([stats.Estimate(x, x - 1.96, x + 1.96) for x in values])
        split += tiers[-1] > 1
        assert last > 1
    assert 1 <= split <= 15


@pytest.mark.parametrize("blunders", [1, 3, 10, 50])
def test_the_interval_of_a_sum_of_costs_holds_when_great_ones_are_rare(blunders):
    rng, held = random.Random(1), 0
    for _ in range(300):
        seen = sum(rng.random() < blunders / 500 for _ in range(500))
        low, high = stats.sum_of_costs(5 + 4 * seen, 0.1 + 16 * seen, 4).interval
        held += low <= 5 + 4 * blunders <= high
    assert held >= 0.93 * 300
