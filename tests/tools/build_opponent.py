"""Rebuild common/strategy/opponent.txt: python -m tests.tools.build_opponent [--check]

The adviser's opponent plays as `textbook` does, except that in one hand of ten it
exchanges at random. Without that share, an opponent who keeps all five would be
taken to hold a straight or better, and the advice would throw away good pairs.
The sums are exact; only the weights that are written get rounded.
"""

import sys
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, product
from math import comb, prod
from pathlib import Path

from drawpoker.common.rules.ranking import RANK_KEY, ranks_of
from drawpoker.common.strategy.adviser import OPPONENT_FILE
from drawpoker.common.strategy.draws import hands_of_class, rank_classes
from drawpoker.common.strategy.textbook import textbook_discard
from tests.tools.deals import hands_up_to_suits

RANDOM_SHARE = Fraction(1, 10)
ALL_HANDS = comb(52, 5)
SCALE = 2_000_000
HEADER = """\
# Built by tests/tools/build_opponent.py. One row for each number of cards that the opponent drew:
# the weight of each of the 7,462 strengths, worst first, among its final hands.
"""


def signed_subsets():
    """The draws for a hand are the hands that hold the kept cards and no discard.

    By inclusion-exclusion that is a signed sum over sets of cards, of all the hands
    that hold the set. Add up the signs by cards drawn, rank key and suitedness.
    """
    signs = defaultdict(Counter)
    for hand, size in hands_up_to_suits():
        discard = textbook_discard(hand)
        kept = [card for card in hand if card not in discard]
        for count in range(len(discard) + 1):
            for extra in combinations(discard, count):
                cards = [*kept, *extra]
                key = sum(RANK_KEY[card] for card in cards)
                suited = len({card // 13 for card in cards}) == 1
                signs[len(discard)][key, suited] += size * (-1) ** count
    return signs


def count_draws(signs, value, suited):
    """Count the pairs of a deal and a draw that end in one kind of hand."""
    groups = Counter(ranks_of(value))
    total = 0
    for held in product(*(range(size + 1) for size in groups.values())):
        key = sum(count * RANK_KEY[rank] for rank, count in zip(groups, held, strict=True))
        ways = prod(comb(4 - h, size - h) for size, h in zip(groups.values(), held, strict=True))
        flushes = signs[key, True] if len(groups) == 5 else 0
        total += flushes if suited else ways * (signs[key, True] + signs[key, False]) - flushes
    return total


def build():
    signs = signed_subsets()
    rows = defaultdict(list)
    for value, _, suited in rank_classes():
        # A random exchange leaves a random hand, and takes each number of cards equally often.
        at_random = RANDOM_SHARE * Fraction(hands_of_class(value, suited), 6 * ALL_HANDS)
        chances = [
            at_random
            + (1 - RANDOM_SHARE)
            * Fraction(count_draws(signs[drew], value, suited), ALL_HANDS * comb(47, drew))
            for drew in range(6)
        ]
        # Textbook never draws four or five, so those two share a row.
        for label, chance in zip(("0", "1", "2", "3", "4 5"), chances, strict=False):
            rows[label].append(chance)
        rows["any"].append(sum(chances))
    assert sum(rows["any"]) == 1
    text = HEADER
    for label, row in rows.items():
        scale = SCALE / sum(row)
        text += f"{label}: {' '.join(str(round(chance * scale)) for chance in row)}\n"
    return text


if __name__ == "__main__":
    path = Path(OPPONENT_FILE)
    if sys.argv[1:] != ["--check"]:
        path.write_text(build())
    elif path.read_text() != build():
        sys.exit(
            "common/strategy/opponent.txt is out of date; run python -m tests.tools.build_opponent"
        )
