"""The 134,459 deals that differ by more than their suits."""

from collections import Counter
from itertools import combinations


def hands_up_to_suits():
    """Return one hand of each set that differs by renaming suits, with the set's size."""
    shapes = Counter()
    for hand in combinations([(card // 13, 1 << card % 13) for card in range(52)], 5):
        masks = [0, 0, 0, 0]
        for suit, bit in hand:
            masks[suit] |= bit
        shapes[tuple(sorted(masks))] += 1
    return [
        ([card for card in range(52) if masks[card // 13] >> card % 13 & 1], size)
        for masks, size in shapes.items()
    ]
