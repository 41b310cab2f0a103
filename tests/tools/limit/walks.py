"""Walks over the public tree, a vector of hands at a time.

A strategy maps a decision's name to the chance of each choice (first axis) for each group
(last axis). After the draw, two axes between them say how many cards players 1 and 2 drew.
"""

import numpy as np

from drawpoker.common.rules.betting import VARIANTS, limit_spots
from drawpoker.common.strategy.solution_file import TREMBLE, draw_name


class Walk:
    """Finds each hand's worth to one player, weighted by the opponent's chance to be there."""

    def __init__(self, grouped, strategy, me):
        self.grouped, self.strategy, self.me = grouped, strategy, me

    def values(self):
        weights = self.grouped.weights
        return self.bet(VARIANTS["limit"].opening, weights, weights)

    def chances(self, name):
        """Every choice gets a little weight, so that every line has a range."""
        return np.maximum(self.strategy[name], TREMBLE)

    def choose(self, name, values, mine):
        return values.max(0)

    def bet(self, spot, mine, theirs, drawn=False):
        if spot.after_draw and not drawn:
            return self.draw(spot, mine, theirs)
        if spot.folded:
            won = spot.stakes[spot.folded - 1] * (-1 if spot.folded == self.me else 1)
            return won * theirs.sum(-1, keepdims=True)
        if not spot.player:
            worse = theirs.cumsum(-1) - theirs
            return spot.stakes[0] * (2 * worse + theirs - theirs.sum(-1, keepdims=True))
        following = spot.following.values()
        if spot.player != self.me:
            ranges = self.their_ranges(spot, theirs)
            return sum(self.bet(s, mine, r, drawn) for s, r in zip(following, ranges, strict=True))
        ranges = self.my_ranges(spot.betting, mine)
        values = [self.bet(s, r, theirs, drawn) for s, r in zip(following, ranges, strict=False)]
        return self.choose(spot.betting, np.stack(np.broadcast_arrays(*values)), mine)

    def my_ranges(self, name, mine):
        return [None] * 3  # a best response does not care how it came here

    def their_ranges(self, spot, theirs):
        return theirs * self.chances(spot.betting)

    def draw(self, spot, mine, theirs):
        finals = self.finals(spot, 3 - self.me, theirs)
        values = self.bet(spot, self.my_finals(spot, mine), finals, True)
        # By the cards that I draw, then by what I know of the opponent's draw.
        values = values.sum(1, keepdims=True) if self.me == 1 else values.swapaxes(0, 1)
        return self.choose(draw_name(spot, self.me), self.before_draw(spot, values), mine).sum(0)

    def my_finals(self, spot, mine):
        return None

    def finals(self, spot, player, deals):
        finals = self.after_draw(deals * self.chances(draw_name(spot, player)))
        return finals if player == 1 else finals.swapaxes(0, 1)

    def after_draw(self, deals):
        return deals @ self.grouped.to_group

    def before_draw(self, spot, values):
        return values @ self.grouped.to_group.swapaxes(1, 2)


class Learning(Walk):
    """One step of CFR+ for one player."""

    def __init__(self, grouped, strategy, me, regrets, sums, weight):
        super().__init__(grouped, strategy, me)
        self.regrets, self.sums, self.weight = regrets, sums, weight

    def my_ranges(self, name, mine):
        return mine * self.chances(name)

    def my_finals(self, spot, mine):
        return self.finals(spot, self.me, mine)

    def choose(self, name, values, mine):
        current = self.strategy[name]
        value = (current * values).sum(0)
        regrets = self.regrets[name] = np.maximum(self.regrets[name] + values - value, 0)
        self.sums[name] += self.weight * (mine + 1e-30) * current
        # Counting the latest regret twice anticipates the next, and converges much faster.
        hopes = np.maximum(regrets + values - value, 0) + 1e-30
        self.strategy[name] = hopes / hopes.sum(0)
        return value


class BestResponse(Walk):
    """The most that can be won from a strategy: every deal, all 32 draws, every strength."""

    def __init__(self, grouped, strategy, me, exact):
        super().__init__(grouped, strategy, me)
        self.exact = exact

    def chances(self, name):
        return self.strategy[name]

    def their_ranges(self, spot, theirs):
        chances = self.chances(spot.betting)
        return theirs * (chances[..., self.grouped.final_groups] if spot.after_draw else chances)

    def after_draw(self, deals):
        return np.array([deals[k] @ self.grouped.to_class[k] for k in range(6)])

    def before_draw(self, spot, values):
        return np.array([self.exact.best_means(k, values[k].T).T for k in range(6)])


class Noting(Walk):
    """Notes what the costs of moves are made from: the opponent's ranges, and the best values."""

    def __init__(self, grouped, strategy, me, notes):
        super().__init__(grouped, strategy, me)
        self.notes, self.at_draw = notes, {}

    def their_ranges(self, spot, theirs):
        ranges = super().their_ranges(spot, theirs)
        if not spot.after_draw:
            self.notes[f"odds {spot.betting}"] = ranges.sum(-1) / ranges.sum()
        return ranges

    def draw(self, spot, mine, theirs):
        name = draw_name(spot, 3 - self.me)
        finals = self.finals(spot, 3 - self.me, theirs)
        self.notes[f"range {name}"] = finals / finals.sum(-1, keepdims=True)
        if self.me == 2:
            self.notes[f"odds {name}"] = finals.sum((1, 2)) / finals.sum()
        self._weights = finals.sum((1, 2), keepdims=True)
        return super().draw(spot, mine, theirs)

    def before_draw(self, spot, values):
        self.at_draw[spot] = values / (
            self._weights if self.me == 1 else self._weights.swapaxes(0, 1)
        )
        return super().before_draw(spot, values)


def shapes(deals, finals):
    for betting, spot in limit_spots().items():
        if betting.endswith("/"):
            yield draw_name(spot, 1), (6, 1, deals)
            yield draw_name(spot, 2), (6, 6, deals)
        if spot.player:
            yield betting, (len(spot.legal), *((6, 6, finals) if spot.after_draw else (deals,)))


def solve(grouped, rounds):
    deals, finals = grouped.to_group.shape[1:]
    strategy = {name: np.full(shape, 1 / shape[0]) for name, shape in shapes(deals, finals)}
    regrets, sums = ({name: 0 * chances for name, chances in strategy.items()} for _ in range(2))
    for done in range(rounds):
        for me in (1, 2):
            # Later rounds weigh more in the average.
            Learning(grouped, strategy, me, regrets, sums, (done + 1) ** 3).values()
    return {name: total / total.sum(0) for name, total in sums.items()}


def best_responses(exact, grouped, strategy):
    """Return the chips a hand that the best response wins as player 1, and as player 2."""
    return [exact.weights @ BestResponse(grouped, strategy, me, exact).values() for me in (1, 2)]
