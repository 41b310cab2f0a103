"""Rebuild the two opponents of the game with no betting: python -m tests.tools.build_opponent

With --check it only holds the files to what it would write.

The adviser's opponent plays as `textbook` does, except that in one hand of ten it
exchanges at random. Without that share, an opponent who keeps all five would be
taken to hold a straight or better, and the advice would throw away good pairs.
The other is `expert` when it draws first, which follows that advice.
The sums are exact; only the weights that are written get rounded.
"""

import sys
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, product
from math import comb, prod
from pathlib import Path

from drawpoker.common.opponents.textbook import textbook_discard
from drawpoker.common.rules.ranking import RANK_KEY, ranks_of, showdown_order
from drawpoker.common.solution.adviser import (
    EXPERT_FILE,
    OPPONENT_FILE,
    best_discard,
)
from drawpoker.common.solution.draws import hands_of_class, rank_classes
from tests.tools.deals import hands_up_to_suits

RANDOM_SHARE = Fraction(1, 10)
ALL_HANDS = comb(52, 5)
SCALE = 2_000_000
HEADER = """\
# Built by tests/tools/build_opponent.py. One row for each number of cards that the opponent drew:
# the weight of each of the 7,462 strengths, worst first, among its final hands.
"""


def signed_subsets(discard_of):
    """The draws for a hand are the hands that hold the kept cards and no discard.

    By inclusion-exclusion that is a signed sum over sets of cards, of all the hands
    that hold the set. Add up the signs by cards drawn, rank key and suitedness.
    """
    signs = defaultdict(Counter)
    for hand, size in hands_up_to_suits():
        discard = discard_of(hand)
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
        in_suit = signs[key, True] if any(held) else 4 * signs[key, False]  # any suit will do
        flushes = in_suit if len(groups) == 5 else 0
        total += flushes if suited else ways * (signs[key, True] + signs[key, False]) - flushes
    return total


def final_hands(discard_of, random_share, labels):
    signs = signed_subsets(discard_of)
    rows = defaultdict(list)
    for value, _, suited in rank_classes():
        # A random exchange leaves a random hand, and takes each number of cards equally often.
        at_random = random_share * Fraction(hands_of_class(value), 6 * ALL_HANDS)
        chances = [
            at_random
            + (1 - random_share)
            * Fraction(count_draws(signs[drew], value, suited), ALL_HANDS * comb(47, drew))
            for drew in range(6)
        ]
        for label, chance in zip(labels, chances, strict=False):
            rows[label].append(chance)
        rows["any"].append(sum(chances))
    assert sum(rows["any"]) == 1
    text = HEADER
    for label, row in rows.items():
        scale = SCALE / sum(row)
        text += f"{label}: {' '.join(str(round(chance * scale)) for chance in row)}\n"
    return text


def settle(name, text):
    path = Path(name)
    if sys.argv[1:] != ["--check"]:
        path.write_text(text)
    elif path.read_text() != text:
        sys.exit(f"{path.name} is out of date; run python -m tests.tools.build_opponent")


def main():
    # Textbook never draws four or five, so those two share a row.
    settle(OPPONENT_FILE, final_hands(textbook_discard, RANDOM_SHARE, ("0", "1", "2", "3", "4 5")))
    expert = final_hands(lambda hand: best_discard(showdown_order(hand), None), 0, "012345")
    settle(EXPERT_FILE, expert)


if __name__ == "__main__":
    main()
