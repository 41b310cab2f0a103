"""The limit game with each hand from a deck of its own, as matrices.

There a player's future depends only on the public moves and the strength of their final hand.
`Exact` tells all deals and strengths apart. `Grouped` is the smaller game that gets solved.
"""

from itertools import combinations_with_replacement

import numpy as np

from drawpoker.common.rules.ranking import RANK_KEY, category_of, showdown_order
from drawpoker.common.solution.draws import BY_COUNT, DRAWS, hands_of_class, rank_classes
from drawpoker.common.solution.solution_file import deal_key, keep_weights
from tests.tools.deals import hands_up_to_suits

STRENGTHS = np.array([value for value, _, _ in rank_classes()])
CATEGORIES = np.array([category_of(value) for value in STRENGTHS.tolist()])
CLASSES = len(STRENGTHS)
# Row `kept` turns the 32 totals of a deal into the mean over that exchange's draws.
SIGNS = np.array(
    [
        [
            (-1) ** (held ^ kept).bit_count() * (held & kept == kept) / DRAWS[kept]
            for held in range(32)
        ]
        for kept in range(32)
    ]
)


def _containing():
    """Number the sets of cards, and count the hands of each class that contain each small set."""
    whole = {(key, suited): place for place, (_, key, suited) in enumerate(rank_classes())}
    small = {}

    def row(key, suited):
        if (key, suited) in small:
            return small[key, suited]
        return np.eye(1, CLASSES, whole[key, suited])[0]

    for size in range(4, -1, -1):
        for keys in combinations_with_replacement(RANK_KEY[:13], size):
            key = sum(keys)
            for suited in {size < 2, len(set(keys)) == size}:
                total = np.zeros(CLASSES)
                for extra in RANK_KEY[:13]:
                    left = 4 - keys.count(extra)
                    same = (4 if size == 0 else 1) if suited and extra not in keys else 0
                    total += same * row(key + extra, True) if same else 0
                    total += (left - same) * row(key + extra, False) if left > same else 0
                small[key, suited] = total / (5 - size)
    numbers = whole | {name: CLASSES + place for place, name in enumerate(small)}
    return numbers, np.array(list(small.values()))


class Exact:
    def __init__(self):
        deals = sorted(hands_up_to_suits(), key=lambda deal: deal_key(deal[0]))
        self.hands = hands = np.array([showdown_order(hand) for hand, _ in deals])
        self.weights = np.array([size for _, size in deals]) / sum(size for _, size in deals)
        self.keys = np.array([deal_key(hand) for hand in hands.tolist()])
        self.class_sizes = np.array([hands_of_class(value) for value, _, _ in rank_classes()])
        numbers, self._small = _containing()
        keys, suits = np.zeros((len(hands), 1), int), np.full((len(hands), 1), 15)
        for card in hands.T:
            keys = np.hstack([keys, keys + np.array(RANK_KEY)[card, None]])
            suits = np.hstack([suits, suits & (1 << card // 13)[:, None]])
        names, places = np.unique(2 * keys + (suits > 0), return_inverse=True)
        known = np.array([numbers[name // 2, bool(name % 2)] for name in names.tolist()])
        self._sets = known[places].reshape(keys.shape)  # by deal and cards held
        self.keeps = np.array([self._keeps(count) for count in range(6)])

    def _keeps(self, count):
        # Whole numbers, so that ties fall as they do for the players of the table.
        totals = np.rint(self._totals(np.array(keep_weights(count == 1), float)))
        ways = np.array(BY_COUNT[count])
        return ways[(totals[self._sets] @ np.sign(SIGNS[ways]).T).argmax(1)]

    def _totals(self, values):
        return np.concatenate([values, self._small @ values])

    def kept_means(self, count, values):
        """Return each deal's mean of `values` (by class and column), drawing as the table does."""
        totals, signs = self._totals(values), SIGNS[self.keeps[count]]
        return sum(signs[:, held, None] * totals[self._sets[:, held]] for held in range(32))

    def best_means(self, count, values):
        """The same, with the best cards to keep for each deal and column. Return those too."""
        totals, ways = self._totals(values), np.array(BY_COUNT[count], "u1")
        used = np.flatnonzero(SIGNS[ways].any(0))
        signs, best, keeps = SIGNS[np.ix_(ways, used)], [], []
        for sets in np.array_split(self._sets[:, used], 64):
            means = signs @ totals[sets]
            best.append(means.max(1))
            keeps.append(ways[means.argmax(1)])
        return np.concatenate(best), np.concatenate(keeps)

    def finals(self, count, groups):
        """Return the chance of each group of deals together with each final class."""
        size = CLASSES + len(self._small)
        cells = groups[:, None] * size + self._sets
        chances = SIGNS[self.keeps[count]] * self.weights[:, None]
        sums = np.bincount(cells.ravel(), chances.ravel(), (groups.max() + 1) * size).reshape(
            -1, size
        )
        return np.maximum(sums[:, :CLASSES] + sums[:, CLASSES:] @ self._small, 0)


class Grouped:
    def __init__(self, exact, deal_groups, final_groups):
        """`deal_groups` is by deal, and `final_groups` by class."""
        self.deal_groups, self.final_groups = deal_groups, final_groups
        self.weights = np.bincount(deal_groups, exact.weights).astype("f")
        # By cards drawn, group of deals, and final class or group.
        self.to_class = [exact.finals(k, deal_groups) / self.weights[:, None] for k in range(6)]
        is_top = np.diff(final_groups, append=-1) != 0
        self.final_tops = STRENGTHS[is_top]
        # By group, the share of each category in it.
        kinds = np.eye(9)[CATEGORIES - 1]
        self.deal_kinds, self.final_kinds = self.to_class[0] @ kinds, kinds[is_top]
        starts = np.flatnonzero(np.diff(final_groups, prepend=-1))
        self.to_group = np.array([np.add.reduceat(rows, starts, 1) for rows in self.to_class], "f")


def group_finals(exact, count):
    """Cut the strengths evenly by how often they occur, and more finely among the rare best."""
    everyone = np.zeros(len(exact.weights), int)
    chances = sum(share * exact.finals(k, everyone)[0] for k, share in enumerate((1, 2, 2, 6)))
    better = np.cumsum(chances[::-1])[::-1] / chances.sum()
    rarity = np.minimum(np.log(better) / np.log(2e-4), 1)
    place = 0.55 * (1 - better) + 0.45 * rarity
    # No group spans two categories, so that a range can be told in categories.
    return np.unique((place * count).astype(int) - CATEGORIES, return_inverse=True)[1]


def group_deals(exact, count):
    """Cluster the deals, by k-means, on what each number of cards drawn promises."""
    beats = np.cumsum(exact.class_sizes) / exact.class_sizes.sum()
    powers = np.stack([beats**power for power in (1, 3, 8, 25, 150)], 1)
    traits = np.hstack(
        [exact.kept_means(k, powers) * weight for k, weight in enumerate((0.5, 1, 1, 1, 1))]
    )
    points, weights = traits.astype(np.float32), exact.weights
    # Start from points that lie far apart, so that rare kinds of hand get groups of their own.
    chosen, distances, squares = [0], np.full(len(points), np.inf), (points**2).sum(1)
    while len(chosen) < count:
        last = points[chosen[-1]]
        distances = np.minimum(distances, squares - 2 * (points @ last) + last @ last)
        chosen.append((distances * weights).argmax())
    centres = points[chosen]
    for _ in range(10):
        halves, parts = (centres**2).sum(1) / 2, np.array_split(points, 200)
        nearest = np.concatenate([(halves - part @ centres.T).argmin(1) for part in parts])
        nearest = np.unique(nearest, return_inverse=True)[1]
        centres = _centres(points, weights, nearest).astype(np.float32)
    return nearest


def _centres(points, weights, groups):
    sums = [np.bincount(groups, weights * column) for column in points.T]
    return np.stack(sums, 1) / np.bincount(groups, weights)[:, None]
