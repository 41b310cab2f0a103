"""--csv and --standings: a row for each pair or entry. A new column goes after the others."""

import csv
import io
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path

from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.common.files import replace_files
from drawpoker.common.stats import Estimate
from drawpoker.server.contest.earlier import earlier_name
from drawpoker.server.contest.legs import Exploit
from drawpoker.server.contest.output.figures import last_error
from drawpoker.server.contest.output.json_report import class_fields, student_fields
from drawpoker.server.contest.output.site import page_name
from drawpoker.server.contest.report import PairResult, Report, ReportRow

Row = dict[str, object]


def _pair_row(pair: PairResult) -> Row:
    (one, two), outcome = pair.sides, pair.outcome
    row: Row = {
        "player_1": one.player,
        "player_2": two.player,
        "hands": outcome.hands,
        "wins_1": one.score.wins,
        "wins_2": two.score.wins,
        "ties": outcome.ties,
        "score": outcome.score,
        "low": float(outcome.interval[0]),
        "high": float(outcome.interval[1]),
        "timeouts_1": one.faults.timeouts,
        "timeouts_2": two.faults.timeouts,
        "illegal_1": one.faults.illegal,
        "illegal_2": two.faults.illegal,
        "forfeits_1": len(one.forfeits),
        "forfeits_2": len(two.forfeits),
        "verdict": pair.verdict,
    }
    if pair.has_bets:
        row |= {
            "chips": outcome.chips,
            "chips_per_100": outcome.chips_per_100,
            "chips_low": outcome.chips_interval[0],
            "chips_high": outcome.chips_interval[1],
        }
    return row


def _figures(estimate: Estimate | None) -> Sequence[float | None]:
    return [*map(float, estimate)] if estimate else [None] * 3


def _grade_row(grade: ReportRow, exploits: bool) -> Row:
    loss, low, high = _figures(grade.loss)
    row: Row = {
        "player": grade.name,
        "tier": grade.tier,
        "loss": loss,
        "low": low,
        "high": high,
        "hands": grade.review.hands,
        "timeouts": grade.faults.timeouts,
        "illegal": grade.faults.illegal,
        "forfeit": grade.faults.forfeit,
    }
    if exploits:
        exploit, (won, low, high) = grade.exploit or Exploit(), _figures(grade.figure)
        row |= {
            "exploitability": won,
            "exploitability_low": low,
            "exploitability_high": high,
            "weaknesses": "; ".join(
                weakness.name for weakness in exploit.weaknesses if grade.figure
            ),
            "exploit_problem": exploit.problem,
        }
    return row


def _standing_row(row: ReportRow, has_bets: bool) -> Row:
    figure, low, high = _figures(row.figure)
    return {
        "player": row.name,
        "tier": row.tier,
        "chips_per_100" if has_bets else "score": figure,
        "low": low,
        "high": high,
        "hands": row.score.hands,
        "timeouts": row.faults.timeouts,
        "illegal": row.faults.illegal,
        "forfeit": row.faults.forfeit,
    }


def holds_data(path: str) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


def check_csv(flag: str, path: str, others: Iterable[str | None]) -> None:
    """Find out before the contest, and leave what the file holds until there are results."""
    existed = os.path.lexists(path)
    is_taken = os.path.realpath(path) in map(os.path.realpath, filter(None, others))
    # `--csv *.py`, with the name forgotten, must not cost a student their file.
    if is_taken or (holds_data(path) and not path.lower().endswith(".csv")):
        raise BadInput(f"{flag} would overwrite {path}; name a new file, or one that ends in .csv")
    try:
        open(path, "a").close()
        if not existed:
            os.remove(path)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {cause(error)}") from None


def save_csv(path: str, report: Report, pages: str | None) -> Path | None:
    """`pages` is the folder of --report. Return where the earlier file is kept, if it must be."""
    if report.plan.is_grade:
        return save_standings(path, report, pages)
    return _save(path, [_pair_row(pair) for pair in report.pairs])


def save_standings(path: str, report: Report, pages: str | None) -> Path | None:
    """Write a row for each entry."""
    rows = []
    for row in report.rows:
        student = student_fields(report, row.name)
        later = class_fields(report, row.name) | {
            "page": pages and os.path.join(pages, page_name(row.name)),
            "error": last_error(row),
        }
        if report.plan.is_grade:
            facts = {"uses_advice": row.uses_advice, "same_as": "; ".join(row.same_as)}
            rows.append(_grade_row(row, report.plan.exploits) | student | facts | later)
        else:
            rows.append(_standing_row(row, report.has_bets) | student | later)
    return _save(path, rows)


def _save(path: str, rows: Sequence[Row]) -> Path | None:
    cells = [list(rows[0]), *([*map(_cell, row.values())] for row in rows)]
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    encoding = "ascii" if all(cell.isascii() for row in cells for cell in row) else "utf-8-sig"
    csv.writer(text := io.StringIO()).writerows(cells)
    try:
        kept = earlier_name(path) if holds_data(path) and _would_lose(path, cells) else None
        if kept:
            shutil.copy2(path, kept)
        replace_files({path: text.getvalue().encode(encoding)})
    except OSError as error:
        raise Failure(f"cannot write {path}: {cause(error)}; it is left as it was") from None
    return kept


def _would_lose(path: str, cells: Sequence[Sequence[str]]) -> bool:
    """Has the file a column, a row or a cell that these lack?"""
    try:
        with open(path, encoding="utf-8-sig", newline="") as file:
            heads, *rows = csv.reader(file)
    except (ValueError, csv.Error):  # as a spreadsheet may have saved it
        return True
    new = defaultdict(list)
    for row in cells[1:]:
        new[row[0]].append(set(zip(cells[0], row, strict=True)))
    for row in filter(any, rows):
        old = {(head, cell) for head, cell in zip_longest(heads, row) if cell}
        if not any(old <= one for one in new[row[0]]):
            return True
    return not set(heads) <= set(cells[0])


def _cell(value: object) -> str:
    if isinstance(value, str):  # a spreadsheet would run a cell that starts like a formula
        return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else f"{value:.5f}" if isinstance(value, float) else str(value)
