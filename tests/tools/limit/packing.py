"""Write and read the file that common/strategy/table.py describes."""

import zipfile

import numpy as np

from drawpoker.common.rules.betting import MOST_WON
from drawpoker.common.strategy.draws import rank_classes
from drawpoker.common.strategy.solution_file import SOLUTION_FILE, VALUE_SCALE, draw_spots
from tests.tools.limit.model import Grouped
from tests.tools.limit.walks import Noting, Walk, shapes

STRENGTHS = np.array([value for value, _, _ in rank_classes()])


def _axes(name, shape):
    """Return the order in which a decision's axes are stored."""
    return (2, 1, 0) if name[-1:].isdigit() else (*range(1, len(shape)), 0)


def rounded(strategy):
    """Return chances that are whole 255ths and still sum to one."""
    edges = {name: np.rint(255 * chances.cumsum(0)) for name, chances in strategy.items()}
    return {name: np.diff(edge, axis=0, prepend=0) / 255 for name, edge in edges.items()}


def members(exact, grouped, strategy):
    groups, notes = grouped.final_groups, {}
    found = {
        "deal_keys": exact.keys.astype("<u8"),
        "deal_groups": grouped.deal_groups.astype("<u2"),
        "final_tops": STRENGTHS[np.diff(groups, append=-1) != 0].astype("<u4"),
    }
    for name, chances in strategy.items():
        found[f"play {name}"] = (
            np.rint(255 * chances).transpose(_axes(name, chances.shape)).astype("u1")
        )
    for me in (1, 2):
        (walk := Noting(grouped, strategy, me, notes)).values()
        values = np.array([walk.at_draw[spot] for spot in draw_spots()]).transpose(3, 1, 0, 2)
        found[f"values {me}"] = np.rint((values + MOST_WON) * VALUE_SCALE).astype("<u2")
    first, second = (grouped.weights @ Walk(grouped, strategy, me).values() for me in (1, 2))
    notes["par"] = np.array([first - second, second - first]) / 2
    return found | {name: values.astype("<f4") for name, values in notes.items()}


def write(found):
    with zipfile.ZipFile(SOLUTION_FILE, "w") as archive:
        for name, values in found.items():
            archive.writestr(
                zipfile.ZipInfo(f"{name}.bin"), values.tobytes(), zipfile.ZIP_DEFLATED, 9
            )


def stored(name, kind):
    with zipfile.ZipFile(SOLUTION_FILE) as archive:
        return np.frombuffer(archive.read(f"{name}.bin"), kind)


def read(exact):
    finals = np.searchsorted(stored("final_tops", "<u4"), STRENGTHS)
    grouped, strategy = Grouped(exact, stored("deal_groups", "<u2").astype(int), finals), {}
    for name, shape in shapes(*grouped.to_group.shape[1:]):
        axes = _axes(name, shape)
        rows = stored(f"play {name}", "u1").reshape([shape[axis] for axis in axes])
        strategy[name] = rows.transpose(np.argsort(axes)) / 255
    return grouped, strategy
