"""Walks over the public tree, a vector of hands at a time.

A strategy maps a decision's name to the chance of each choice (first axis) for each group
(last axis). After the draw, two axes between them say how many cards players 1 and 2 drew.
"""

import numpy as np

from drawpoker.common.rules.betting import VARIANTS, limit_spots
from drawpoker.common.solution.solution_file import draw_name


class Walk:
    """Finds each hand's worth to one player, weighted by the opponent's chance to be there."""

    def __init__(self, grouped, strategy, me):
        self.grouped, self.strategy, self.me = grouped, strategy, me

    def values(self):
        weights = self.grouped.weights
        return self.bet(VARIANTS["limit"].opening, weights, weights)

    def chances(self, name):
        return self.strategy[name]

    def choose(self, spot, name, values, mine, there):
        """`there` is the opponent's chance to be here, by which `values` are weighted."""
        return values.max(0)

    def bet(self, spot, mine, theirs, drawn=False):
        if spot.after_draw and not drawn:
            return self.draw(spot, mine, theirs)
        if spot.folded:
            return spot.fold_pays(self.me) * theirs.sum(-1, keepdims=True)
        if not spot.player:
            worse = theirs.cumsum(-1) - theirs
            return spot.stakes[0] * (2 * worse + theirs - theirs.sum(-1, keepdims=True))
        following = spot.following.values()
        if spot.player != self.me:
            ranges = self.their_ranges(spot, theirs)
            return sum(self.bet(s, mine, r, drawn) for s, r in zip(following, ranges, strict=True))
        ranges = self.my_ranges(spot.betting, mine)
        values = [self.bet(s, r, theirs, drawn) for s, r in zip(following, ranges, strict=False)]
        values, there = np.stack(np.broadcast_arrays(*values)), theirs.sum(-1, keepdims=True)
        return self.choose(spot, spot.betting, values, mine, there)

    def my_ranges(self, name, mine):
        return [None] * 3  # a best response does not care how it came here

    def their_ranges(self, spot, theirs):
        return theirs * self.chances(spot.betting)

    def draw(self, spot, mine, theirs):
        finals = self.finals(spot, 3 - self.me, theirs)
        values = self.bet(spot, self.my_finals(spot, mine), finals, True)
        # By the cards that I draw, then by what I know of the opponent's draw.
        values = values.sum(1, keepdims=True) if self.me == 1 else values.swapaxes(0, 1)
        there = theirs.sum() if self.me == 1 else finals.sum(-1)
        values = self.before_draw(spot, values, there)
        return self.choose(spot, draw_name(spot, self.me), values, mine, there).sum(0)

    def my_finals(self, spot, mine):
        return None

    def finals(self, spot, player, deals):
        finals = self.after_draw(deals * self.chances(draw_name(spot, player)))
        return finals if player == 1 else finals.swapaxes(0, 1)

    def after_draw(self, deals):
        return deals @ self.grouped.to_group

    def before_draw(self, spot, values, there):
        return values @ self.grouped.to_group.swapaxes(1, 2)


class BestResponse(Walk):
    """The most that can be won from a strategy: every deal, all 32 draws, every strength.

    It remembers its moves up to the draw, and the opponent's final hands on each line.
    """

    def __init__(self, grouped, strategy, me, exact):
        super().__init__(grouped, strategy, me)
        self.exact, self.moves, self.keeps, self.ranges = exact, {}, {}, {}
        self.chips = exact.weights @ self.values()  # that it wins in a hand

    def choose(self, spot, name, values, mine, there):
        if not is_last_round(name):
            self.moves[name] = values.argmax(0)
        return values.max(0)

    def their_ranges(self, spot, theirs):
        chances = self.chances(spot.betting)
        return theirs * (chances[..., self.grouped.final_groups] if spot.after_draw else chances)

    def finals(self, spot, player, deals):
        self.ranges[spot] = super().finals(spot, player, deals)
        return self.ranges[spot]

    def after_draw(self, deals):
        return np.array([deals[k] @ self.grouped.to_class[k] for k in range(6)])

    def before_draw(self, spot, values, there):
        means, keeps = zip(*(self.exact.best_means(k, values[k].T) for k in range(6)), strict=True)
        self.keeps[spot] = np.swapaxes(keeps, 1, 2)
        return np.swapaxes(means, 1, 2)


def is_last_round(name):
    return "/" in name and not name[-1].isdigit()


def shapes(deals, finals):
    for betting, spot in limit_spots().items():
        if betting.endswith("/"):
            yield draw_name(spot, 1), (6, 1, deals)
            yield draw_name(spot, 2), (6, 6, deals)
        if spot.player:
            yield betting, (len(spot.legal), *((6, 6, finals) if spot.after_draw else (deals,)))
