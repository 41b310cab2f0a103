"""The solver: optimistic multiplicative weights, with heat that falls.

It learns from each move's value *given* that the spot is reached. CFR weighs a spot by the chance
of reaching it, and so hardly trains the lines that good play avoids, where most advice is wanted.
"""

import numpy as np

from drawpoker.common.rules.betting import steps_of
from drawpoker.common.solution.solution_file import draw_spots
from tests.tools.limit.walks import Walk, shapes

ROUNDS, LAST_BETS_ROUNDS = 8000, 3000
STEP, LAST_BETS_STEP = 1.0, 0.6  # greater steps learn faster, but circle round the solution
FIRST_HEAT, LAST_HEAT = 0.05, 0.001  # in chips: a move that costs this much is made 1/e as often
FLOOR = 2e-4  # every move keeps this chance, so that every line has a range


class Learning(Walk):
    """One player's side of the solver. Each call of `values` is one round."""

    def __init__(self, grouped, strategy, me):
        super().__init__(grouped, strategy, me)
        self.step, self.heat = STEP, FIRST_HEAT
        self.logs = {name: _floored(np.log(chances)) for name, chances in strategy.items()}
        self.sums = None  # of the play in each round, weighted by the chance to be there

    def my_ranges(self, name, mine):
        return super().my_ranges(name, mine) if self.sums is None else mine * self.chances(name)

    def my_finals(self, spot, mine):
        return None if self.sums is None else self.finals(spot, self.me, mine)

    def choose(self, spot, name, values, mine, there):
        chances = self.strategy[name]
        mean = (chances * values).sum(0)
        if self.sums is not None:
            self.sums[name] = self.sums.get(name, 0) + (mine.astype(float) + 1e-60) * chances
        rate = self.step / (max(spot.stakes) + 2)
        gains = (values - mean) * (rate / there)
        self.logs[name] = _floored((1 - rate * self.heat) * self.logs[name] + gains)
        # Counting the latest gain twice anticipates the next, and stops the play from circling.
        weights = np.exp(_floored(self.logs[name] + gains))
        self.strategy[name] = weights / weights.sum(0)
        return mean


class LastBets(Learning):
    """Learns the last round alone, on the ranges that the rest of the strategy gives."""

    def __init__(self, grouped, strategy, me):
        super().__init__(grouped, strategy, me)
        self.step, self.starts = LAST_BETS_STEP, []
        for line in draw_spots():
            deals = {1: grouped.weights, 2: grouped.weights}
            for spot, action in steps_of(line.betting):
                chances = strategy[spot.betting][spot.legal.index(action)]
                deals[spot.player] = deals[spot.player] * chances
            self.starts.append((line, *(self.finals(line, p, deals[p]) for p in (me, 3 - me))))

    def values(self):
        for line, mine, theirs in self.starts:
            self.bet(line, mine, theirs, True)


def _floored(logs):
    return np.maximum(logs - logs.max(0), np.float32(np.log(FLOOR)))


def _learn(kind, grouped, strategy, heats, averaged):
    """Play a round at each heat, and leave the mean of the last rounds as the strategy."""
    players = [kind(grouped, strategy, me) for me in (1, 2)]
    for done, heat in enumerate(heats):
        for player in players:
            player.heat = heat
            if len(heats) - done == averaged:
                player.sums = {}
            player.values()
    for player in players:
        strategy |= {name: (sums / sums.sum(0)).astype("f") for name, sums in player.sums.items()}


def solve(grouped):
    """Return the beliefs: a strategy in which every move has a chance."""
    deals, finals = grouped.to_group.shape[1:]
    strategy = {name: np.full(shape, 1 / shape[0], "f") for name, shape in shapes(deals, finals)}
    heats = np.geomspace(FIRST_HEAT, LAST_HEAT, ROUNDS).tolist()
    _learn(Learning, grouped, strategy, heats, ROUNDS // 5)
    # Taking the mean moves the ranges of rare lines far, so let the last bets settle on them.
    _learn(LastBets, grouped, strategy, [LAST_HEAT] * LAST_BETS_ROUNDS, LAST_BETS_ROUNDS // 2)
    return strategy
