"""Whether a grade's interval and its tiers hold as often as they claim."""

import random
from functools import cache

from drawpoker.client.bots.bot import Bot
from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.bots.local import play_locally, seeded_match
from drawpoker.common.advice.review import Review
from drawpoker.common.match.events import HandEnded
from drawpoker.common.stats import tiers_of
from tests.support.losses import reviewed

GAMES = ("draw", "limit")
POOL = 100_000
LEAST_SHARE = 0.93  # the claimed 95%, less some room for chance


@cache
def _pool(game, rate):
    """Review the hands of an `expert` that makes this share of its moves at random."""
    random.seed(1)

    def player():
        return BOTS["random" if random.random() < rate else "expert"]

    bot = Bot(lambda turn: player().exchange(turn), lambda turn: player().bet(turn))
    events = play_locally(seeded_match(game, POOL, 1), [bot, BOTS["expert"]])
    return [reviewed(game, one.record(), 1, "") for one in events if isinstance(one, HandEnded)]


def _grade(game, rate, hands):
    sample = random.choices(_pool(game, rate), k=hands)
    costly = [hand for hand in sample if hand.cost]
    return sum(costly, Review(game, hands - len(costly))).estimate


def loss_coverage():
    for game in GAMES:
        for rate, hands in ((0.001, 4000), (0.01, 200), (0.1, 4000)):
            truth = 100 * sum(hand.cost for hand in _pool(game, rate)) / POOL
            grades = [_grade(game, rate, hands) for _ in range(1000)]
            share = sum(grade.low <= truth <= grade.high for grade in grades) / len(grades)
            what = f"{game}: loss intervals that hold, {rate:.1%} blunders, {hands:,} hands"
            yield what, f"{share:.1%}"
            assert share >= LEAST_SHARE, "the intervals are too narrow"


def equal_tiers():
    for game in GAMES:
        for rate in (0.001, 0.1):
            classes = [sorted(_grade(game, rate, 1000) for _ in range(20)) for _ in range(300)]
            share = sum(tiers_of(grades)[-1] == 1 for grades in classes) / len(classes)
            what = f"{game}: classes of twenty equal bots in one tier, {rate:.1%} blunders"
            yield what, f"{share:.1%}"
            assert share >= LEAST_SHARE, "equal bots are split too often"
