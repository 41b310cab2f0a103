"""Play the solution with one real deck, against an opponent who counts cards.

Up to the draw, that opponent is the model's best response. In the last round it corrects the
solution's range for the ranks that it has seen itself, and takes the best move against that.
Its winnings are played, not predicted, so the best opponent of all wins at least as much.
"""

from math import comb

import numpy as np

from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.ranking import RANK_KEY, ranks_of
from drawpoker.common.solution.draws import rank_classes
from drawpoker.common.solution.solution_file import draw_name
from tests.tools.limit.model import CLASSES, STRENGTHS

_BATCH, _CHUNK = 100_000, 128
_NAMES = np.array([2 * key + suited for _, key, suited in rank_classes()])
_BY_NAME = _NAMES.argsort()
# By rank and number of cards of it, then class: whether the class holds just so many.
_HOLDS = np.array(
    [
        [ranks.count(rank) == size for rank in range(13) for size in range(1, 5)]
        for ranks in map(ranks_of, STRENGTHS.tolist())
    ],
    "f",
).T
# By cards of a rank seen, and cards of it in a hand: the log of the share of such hands left.
_LOG_ODDS = np.log(
    [[comb(4 - seen, size) / comb(4, size) + 1e-9 for size in range(1, 5)] for seen in range(5)]
).astype("f")


class _Seat:
    """One player's cards in many deals, each hand in the order of its twin in `exact.hands`."""

    def __init__(self, exact, hands, stocks):
        masks, order = _by_suit(hands)
        keys = np.sort(masks) @ 2 ** np.array([39, 26, 13, 0])
        self.deals, self.stocks = np.searchsorted(exact.keys, keys), stocks
        places = _by_suit(exact.hands[self.deals])[1].argsort()
        self.hands = np.take_along_axis(np.take_along_axis(hands, order, 1), places, 1)

    def draw(self, rows, keeps):
        """Return the class of each final hand, and the cards seen of each rank."""
        is_kept = keeps[:, None] >> np.arange(5) & 1 == 1
        new = np.take_along_axis(self.stocks[rows], (~is_kept).cumsum(1) - 1, 1)
        final = np.where(is_kept, self.hands[rows], new)
        names = 2 * np.array(RANK_KEY)[final].sum(1) + (np.ptp(final // 13, 1) == 0)
        ranks = np.hstack([self.hands[rows] % 13, np.where(is_kept, -1, new % 13)])
        seen = (ranks[:, :, None] == np.arange(13)).sum(1)
        return _BY_NAME[np.searchsorted(_NAMES, names, sorter=_BY_NAME)], seen


def _by_suit(hands):
    """Return each suit's ranks as bits, and an order of the cards that ignores suits' names."""
    masks = ((hands[:, :, None] // 13 == np.arange(4)) << (hands % 13)[:, :, None]).sum(1)
    return masks, (52 * np.take_along_axis(masks, hands // 13, 1) + hands).argsort()


class CardCounter:
    """Its methods give its chips in some rows of the deals, averaged over the solution's dice."""

    def __init__(self, response, seats):
        self.response, self.me = response, response.me
        self.mine, self.theirs = seats[self.me], seats[3 - self.me]
        self.groups = response.grouped.deal_groups[self.theirs.deals]

    def first_round(self, spot, rows):
        if spot.folded:
            return np.full(len(rows), spot.fold_pays(self.me))
        if spot.after_draw:
            return self.draw(spot, rows)
        chips = np.zeros(len(rows))
        for place, following in enumerate(spot.following.values()):
            if spot.player == self.me:
                chances = self.response.moves[spot.betting][self.mine.deals[rows]] == place
            else:
                chances = self.response.strategy[spot.betting][place, self.groups[rows]]
            some = chances > 0
            chips[some] += chances[some] * self.first_round(following, rows[some])
        return chips

    def draw(self, spot, rows):
        response, deals, chips = self.response, self.mine.deals[rows], np.zeros(len(rows))
        moves = response.moves[draw_name(spot, self.me)]
        play = response.strategy[draw_name(spot, 3 - self.me)]
        for draws in np.ndindex(6, 6):
            drew, they_drew = draws if self.me == 1 else draws[::-1]
            i_know, they_know = (0, drew) if self.me == 1 else (they_drew, 0)
            chances = play[they_drew, they_know, self.groups[rows]] * (moves[i_know, deals] == drew)
            if (some := chances > 0).any():
                here = rows[some]
                mine, seen = self.mine.draw(here, response.keeps[spot][drew, i_know, deals[some]])
                keeps = response.exact.keeps[they_drew, self.theirs.deals[here]]
                theirs, _ = self.theirs.draw(here, keeps)
                chips[some] += chances[some] * self.last_round(spot, draws, mine, seen, theirs)
        return chips

    def last_round(self, line, draws, mine, seen, theirs):
        ends = dict(self._ends(line, draws, np.ones(CLASSES, "f")))
        final = self.response.ranges[line][draws if self.me == 1 else (draws[0], 0)]
        ranges = (np.array(list(ends.values())) * final / final.sum()).astype("f").T
        there, ahead = [], []
        for start in range(0, len(mine), _CHUNK):
            part = slice(start, start + _CHUNK)
            odds = np.exp(_LOG_ODDS[seen[part]].reshape(-1, 52) @ _HOLDS)
            there.append(odds @ ranges)
            signs = np.sign(mine[part, None].astype("f") - np.arange(CLASSES, dtype="f"))
            ahead.append((odds * signs) @ ranges)
        there, ahead, worth = np.vstack(there).T, np.vstack(ahead).T, {}
        for place, (end, chances) in enumerate(ends.items()):
            # What the counter expects, and what the real cards give.
            if end.folded:
                worth[end] = end.fold_pays(self.me) * np.array([there[place], chances[theirs]])
            else:
                real = chances[theirs] * np.sign(mine - theirs)
                worth[end] = end.stakes[0] * np.array([ahead[place], real])
        return self._best(line, worth)[1]

    def last_play(self, spot, draws):
        """Return the solution's chances by action and class."""
        chances = self.response.strategy[spot.betting][:, *draws]
        return chances[:, self.response.grouped.final_groups]

    def _ends(self, spot, draws, chances):
        """Yield each end of the hand, with each class's chance to play along to it."""
        if not spot.player:
            yield spot, chances
            return
        play = [1] * 3 if spot.player == self.me else self.last_play(spot, draws)
        for following, share in zip(spot.following.values(), play, strict=False):
            yield from self._ends(following, draws, chances * share)

    def _best(self, spot, worth):
        if not spot.player:
            return worth[spot]
        options = np.array([self._best(following, worth) for following in spot.following.values()])
        if spot.player != self.me:
            return options.sum(0)
        return np.take_along_axis(options, options[:, :1].argmax(0, keepdims=True), 0)[0]


def counters_winnings(responses, deals):
    """Play each deal from both seats. Return the chips a hand, and half their 95% interval."""
    random, exact, chips = np.random.default_rng(1), responses[0].exact, []
    for _ in range(deals // _BATCH):
        cards = random.random((_BATCH, 52)).argsort()[:, :20].reshape(-1, 4, 5)
        seats = {
            player: _Seat(exact, cards[:, player - 1], cards[:, player + 1]) for player in (1, 2)
        }
        counters = [CardCounter(response, seats) for response in responses]
        opening, rows = VARIANTS["limit"].opening, np.arange(_BATCH)
        chips.append(sum(counter.first_round(opening, rows) for counter in counters) / 2)
    return np.mean(chips), 1.96 * np.std(chips) / np.size(chips) ** 0.5
