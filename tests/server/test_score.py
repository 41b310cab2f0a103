import random

from drawpoker.common.strategy import score
from drawpoker.server.contest.referee import LegResult


def score_legs(out, back):
    return score.score_legs(*(LegResult(bytearray(leg), [0] * len(leg)) for leg in (out, back)))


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
        low, high = score.score_legs(
            *(LegResult(bytearray(500), leg) for leg in legs)
        ).chips_interval
        held += low <= truth <= high
    assert 930 <= held <= 975
