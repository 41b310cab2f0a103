"""Solve the limit game and write its table: python -m tests.tools.limit [--check]

It needs numpy. With --check it only measures the table that ships, and holds it to the manual.
"""

import sys
from pathlib import Path

import numpy as np

from tests.tools.limit import packing
from tests.tools.limit.model import Exact, Grouped, group_deals, group_finals
from tests.tools.limit.walks import best_responses, solve

DEAL_GROUPS, FINAL_GROUPS, ROUNDS = 1500, 200, 2000

MANUAL = Path(__file__).parents[3] / "common/README.md"


def main():
    exact = Exact()
    if sys.argv[1:] != ["--check"]:
        grouped = Grouped(exact, group_deals(exact, DEAL_GROUPS), group_finals(exact, FINAL_GROUPS))
        packing.write(packing.members(exact, grouped, packing.rounded(solve(grouped, ROUNDS))))
    grouped, strategy = packing.read(exact)
    for name, values in packing.members(exact, grouped, strategy).items():
        slack = 1 if name.startswith("values") else 1e-5 if values.dtype.kind == "f" else 0
        if np.abs(values.ravel().astype(float) - packing.stored(name, values.dtype)).max() > slack:
            sys.exit(f"the table's {name} does not follow from its strategy")
    big, small = (100 * chips for chips in best_responses(exact, grouped, strategy))
    figure = f"{(big + small) / 2:.2f} chips per 100 hands"
    print(f"The best response wins {figure}: {big:+.2f} as big blind, {small:+.2f} as small.")
    if figure not in " ".join(MANUAL.read_text("utf-8").split()):
        sys.exit("common/README.md gives another figure")


main()
