"""Results as CSV."""

import csv
import os
from collections.abc import Sequence

from drawpoker.common.console.exit import BadInput, Failure, cause
from drawpoker.server.contest.grades import Grade
from drawpoker.server.contest.results import Pairing

Row = dict[str, object]


def check_csv(path: str, history: str | None) -> None:
    """Find out before the event, and leave what the file holds until there are results."""
    existed = os.path.lexists(path)
    is_history = history and os.path.realpath(history) == os.path.realpath(path)
    # `--csv *.py`, with the name forgotten, must not cost a student their file.
    is_precious = (
        os.path.isfile(path) and os.path.getsize(path) and not path.lower().endswith(".csv")
    )
    if is_history or is_precious:
        raise BadInput(f"--csv would overwrite {path}; name a new file, or one that ends in .csv")
    try:
        open(path, "a").close()
        if not existed:
            os.remove(path)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {cause(error)}") from None


def save_csv(path: str, rows: Sequence[Row]) -> None:
    cells = [list(rows[0]), *([*map(_cell, row.values())] for row in rows)]
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    encoding = "ascii" if all(cell.isascii() for row in cells for cell in row) else "utf-8-sig"
    try:
        with open(path, "w", encoding=encoding, newline="") as file:
            csv.writer(file).writerows(cells)
    except OSError as error:
        raise Failure(f"cannot write {path}: {cause(error)}") from None


def _cell(value: object) -> str:
    if isinstance(value, str):  # a spreadsheet would run a cell that starts like a formula
        return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None else f"{value:.5f}" if isinstance(value, float) else str(value)


def _both(name: str, pair: Sequence[object]) -> Row:
    return {f"{name}_1": pair[0], f"{name}_2": pair[1]}


def pairing_row(pairing: Pairing) -> Row:
    score = pairing.score
    row: Row = {
        **_both("player", pairing.players),
        "hands": score.hands,
        **_both("wins", score.wins),
        "ties": score.ties,
        "score": score.score,
        "low": float(score.interval[0]),
        "high": float(score.interval[1]),
        **_both("timeouts", pairing.timeouts()),
        **_both("illegal", pairing.illegal()),
        **_both("forfeits", pairing.legs_forfeited()),
        "verdict": pairing.verdict(),
    }
    if pairing.has_bets:
        row |= {"chips": score.chips, "chips_per_100": score.chips_per_100}
        row |= zip(("chips_low", "chips_high"), score.chips_interval, strict=True)
    return row


def grade_row(tier: int, grade: Grade) -> Row:
    review = grade.review
    # A loss over the few hands before a forfeit must not be taken for a mark.
    figures = (None,) * 3 if grade.forfeit else (review.loss, *map(float, review.interval))
    return {
        "player": grade.player,
        "tier": tier,
        **dict(zip(("loss", "low", "high"), figures, strict=True)),
        "hands": review.hands,
        "timeouts": grade.conduct.timeouts,
        "illegal": grade.conduct.illegal,
        "forfeit": grade.forfeit,
    }
