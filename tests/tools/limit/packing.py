"""Write and read the file that common/solution/solution_file.py describes."""

import zipfile

import numpy as np

from drawpoker.common.rules.betting import MOST_WON
from drawpoker.common.solution.solution_file import (
    BELIEF_SCALE,
    SOLUTION_FILE,
    VALUE_SCALE,
    WIN_SCALE,
    draw_name,
    settings_of,
)
from tests.tools.limit.model import STRENGTHS, Grouped
from tests.tools.limit.walks import Walk, is_last_round, shapes

LEAST_CHANCE = 0.004  # of a move that `expert` plays
MOST_COST = 0.249  # of its moves in the last round; the manual says 0.25


class Noting(Walk):
    """Notes what advice is made from: the opponent's ranges and odds, and the best values."""

    def __init__(self, grouped, beliefs, me):
        super().__init__(grouped, beliefs, me)
        self.floats, self.last_costs = {}, {}
        self.at_draw, self.wins, self.holds = {}, {}, {}  # by setting

    def their_ranges(self, spot, theirs):
        ranges = super().their_ranges(spot, theirs)
        if not spot.after_draw:
            self.floats[f"odds {spot.betting}"] = _shares(ranges.sum(-1))
        return ranges

    def bet(self, spot, mine, theirs, drawn=False):
        if spot.player == self.me and not spot.after_draw:
            line = spot
            while not line.after_draw:  # as if both only called from here
                line = line.after("call")
            finals = self.finals(line, 3 - self.me, theirs).sum(2 - self.me)
            self._note((spot, None), finals, theirs @ self.grouped.deal_kinds)
        return super().bet(spot, mine, theirs, drawn)

    def choose(self, spot, name, values, mine, there):
        if is_last_round(name):
            self.last_costs[name] = (values.max(0) - values) / there
        return values.max(0)

    def draw(self, spot, mine, theirs):
        name, finals = draw_name(spot, 3 - self.me), self.finals(spot, 3 - self.me, theirs)
        self.floats[f"range {name}"] = _shares(finals)
        if self.me == 1:
            self._note((spot, None), finals.sum(1), theirs @ self.grouped.deal_kinds)
        else:
            self.floats[f"odds {name}"] = _shares(finals.sum((1, 2)))
            for drew, (final,) in enumerate(finals):
                self._note((spot, drew), final, final @ self.grouped.final_kinds)
        return super().draw(spot, mine, theirs)

    def before_draw(self, spot, values, there):
        for place, drew in enumerate([None] if self.me == 1 else range(6)):
            self.at_draw[spot, drew] = (values / there)[:, place]
        return super().before_draw(spot, values, there)

    def _note(self, setting, finals, kinds):
        """`finals` is the opponent's, by the cards that I draw where that makes a difference."""
        finals = _shares(finals)
        self.wins[setting] = np.broadcast_to(finals.cumsum(-1) - finals / 2, (6, finals.shape[-1]))
        self.holds[setting] = _shares(kinds)


def _shares(weights, axis=-1):
    return weights / weights.sum(axis, keepdims=True)


def _axes(name, shape):
    """Return the order in which a decision's axes are stored."""
    return (2, 1, 0) if name[-1:].isdigit() else (*range(1, len(shape)), 0)


def _whole(chances, scale):
    """Round chances to whole numbers that sum to `scale`.

    Neighbouring groups often play alike, so each rounds at another point, and their errors cancel.
    """
    points = (np.arange(chances.shape[-1]) * 3 % 8 + 0.5) / 8
    return np.diff(np.floor(scale * _shares(chances, 0).cumsum(0) + points), axis=0, prepend=0)


def _rows(name, chances, scale, kind):
    return _whole(chances, scale).transpose(_axes(name, chances.shape)).astype(kind)


def _play(beliefs, costs):
    """Leave out the moves that are only there to give the opponent a range."""
    sound = np.where(costs <= MOST_COST, beliefs, 0)
    return np.where(_shares(sound, 0) >= LEAST_CHANCE, sound, 0)


def _by_setting(figures, me):
    """Lay figures out as a `DrawTable` reads them."""
    return np.rint([figures[one] for one in settings_of(me) if one in figures]).T.astype("<u2")


def members(exact, grouped, beliefs):
    found = {
        "deal_keys": exact.keys.astype("<u8"),
        "deal_groups": grouped.deal_groups.astype("<u2"),
        "final_tops": grouped.final_tops.astype("<u4"),
    }
    beliefs = {
        name: _whole(chances.astype(float), BELIEF_SCALE) / BELIEF_SCALE
        for name, chances in beliefs.items()
    }
    last_costs = {}
    for me in (1, 2):
        walk = Noting(grouped, beliefs, me)
        deals = walk.values()
        last_costs |= walk.last_costs
        values = {one: (chips + MOST_WON) * VALUE_SCALE for one, chips in walk.at_draw.items()}
        found[f"values {me}"] = _by_setting(values, me)
        found[f"wins {me}"] = _by_setting({k: v * WIN_SCALE for k, v in walk.wins.items()}, me)
        found[f"holds {me}"] = np.array([walk.holds[one] for one in settings_of(me)], "<f4")
        found[f"deals {me}"] = (deals - np.average(deals, weights=grouped.weights)).astype("<f4")
        found |= {name: figures.astype("<f4") for name, figures in walk.floats.items()}
    for name, chances in beliefs.items():
        found[f"play {name}"] = _rows(name, _play(chances, last_costs.get(name, 0)), 255, "u1")
        if is_last_round(name):
            found[f"belief {name}"] = _rows(name, chances, BELIEF_SCALE, "<u2")
    return found


def write(found):
    with zipfile.ZipFile(SOLUTION_FILE, "w") as archive:
        for name, values in found.items():
            archive.writestr(
                zipfile.ZipInfo(f"{name}.bin"), values.tobytes(), zipfile.ZIP_DEFLATED, 9
            )


def _stored(name, kind):
    with zipfile.ZipFile(SOLUTION_FILE) as archive:
        return np.frombuffer(archive.read(f"{name}.bin"), kind)


def read_play(exact):
    finals = np.searchsorted(_stored("final_tops", "<u4"), STRENGTHS)
    grouped, play = Grouped(exact, _stored("deal_groups", "<u2").astype(int), finals), {}
    for name, shape in shapes(*grouped.to_group.shape[1:]):
        axes = _axes(name, shape)
        rows = _stored(f"play {name}", "u1").reshape([shape[axis] for axis in axes])
        play[name] = rows.transpose(np.argsort(axes)) / 255
    return grouped, play
