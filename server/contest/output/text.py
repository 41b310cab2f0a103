"""The report at a terminal."""

from collections.abc import Iterator, Sequence

from drawpoker.common.advice.review_text import faults_text
from drawpoker.common.console.columns import columns, fill, tabulate, without_middle, wrap
from drawpoker.common.console.style import Style
from drawpoker.common.rules.words import rate_text, signed
from drawpoker.common.stats import Estimate
from drawpoker.common.text import counted
from drawpoker.server.contest.legs import Exploit, Faults
from drawpoker.server.contest.output.figures import (
    TIER_NOTE,
    TWINS_NOTE,
    WEAKNESS_NOTE,
    Scale,
    entry_facts,
    length_text,
    problem_text,
    scale_of,
)
from drawpoker.server.contest.plan import Measure
from drawpoker.server.contest.report import PairResult, Report, ReportRow

_TERMINAL_COLUMNS = 80
_LEAST_FOR_A_NAME = 12


def report_text(report: Report, style: Style) -> str:
    parts = _grades(report, style) if report.plan.is_grade else _pairs(report)
    return "\n\n".join([*parts, f"Seed: {report.plan.seed}"])


def _grades(report: Report, style: Style) -> Iterator[str]:
    if report.interrupted:
        yield "Interrupted. Only bots that finished are graded."
    if report.rows:
        yield _exploit_table(report) if report.plan.exploits else _grade_table(report)
    yield from _facts(report)
    for row in report.rows:
        if row.exploit:
            yield from _exploit_details(row, row.exploit, style)
        yield _grade_details(row, style)


def _facts(report: Report) -> Iterator[str]:
    lines = [f"{fact}: {', '.join(names)}." for fact, names in entry_facts(report)]
    if any(row.same_as for row in report.rows):
        lines.append(TWINS_NOTE)
    if lines:
        yield fill(lines, _TERMINAL_COLUMNS)


def _grade_table(report: Report) -> str:
    game = report.plan.game
    scale = scale_of(Measure.LOSS, game)
    table = [["Tier", "Bot", scale.name, "95% interval", "Time-outs", "Illegal"]]
    for row in report.rows:
        figures = _figure_cells(row.figure, scale, "forfeit")
        table.append([str(row.tier), row.name, *figures, *_fault_cells(row.faults)])
    return (
        f"Grades in {game}, from {length_text(report)}\n"
        f"{_fitted(table)}\n{scale.meaning}\n{TIER_NOTE}\n"
        "A grade does not measure skill at exploiting a weak opponent."
    )


def _exploit_table(report: Report) -> str:
    scale, losses = (scale_of(one, "limit") for one in (Measure.EXPLOITABILITY, Measure.LOSS))
    table = [["Tier", "Bot", scale.name, "95% interval", losses.name, "Time-outs", "Illegal"]]
    for row in report.rows:
        figures = _figure_cells(row.figure, scale, "failed" if row.has_failed else "-")
        loss = losses.text(row.loss.value) if row.loss else "-"
        table.append([str(row.tier or "-"), row.name, *figures, loss, *_fault_cells(row.faults)])
    lines = [f"Grades in limit, with {length_text(report)}", _fitted(table)]
    return "\n".join([*lines, *wrap(scale.meaning, _TERMINAL_COLUMNS), losses.meaning, TIER_NOTE])


def _exploit_details(row: ReportRow, exploit: Exploit, style: Style) -> Iterator[str]:
    if exploit.problem:
        lines = [f"{row.name} {problem_text(exploit)}"]
        if not (row.faults.forfeit and exploit.output == row.faults.output):
            lines += _quoted(exploit.output)
        yield "\n".join(lines)
    elif row.figure and exploit.weaknesses:
        table = [["Worth", "Weakness", "Its rate", "Expert's"]] + [
            [f"{one.worth:.1f}", one.name, f"{one.rate:.0%}", f"{one.expert_rate:.0%}"]
            for one in exploit.weaknesses
        ]
        head, *rows = tabulate(table, left=[1]).splitlines()
        lines = [style.bold(f"How to beat {row.name}"), head]
        for line, weakness in zip(rows, exploit.weaknesses, strict=True):
            lines += [line, f"         most of all at {weakness.where}"]
        yield "\n".join([*lines, *wrap(WEAKNESS_NOTE, _TERMINAL_COLUMNS)])
    elif row.figure:
        yield f"No weakness of {row.name} stands out."


def _grade_details(row: ReportRow, style: Style) -> str:
    review, faults = row.review, row.faults
    if faults.forfeit:
        when = f" after {counted(review.hands, 'hand')}" if review.hands else ""
        lines = [f"{row.name} forfeits{when}: it {faults.forfeit}.", *_quoted(faults.output)]
    elif review.mistakes:
        lines = [style.bold(f"Where {row.name} loses"), faults_text(review, row.name, style)]
    else:
        lines = [f"{row.name} made no mistake."]
    if faults.first_illegal:
        lines.append(f"Its first illegal move, {faults.first_illegal}.")
    return "\n".join(lines)


def _pairs(report: Report) -> Iterator[str]:
    if report.interrupted:
        so_far = "These are the results so far." if report.pairs else "No hand was finished."
        yield f"Interrupted. {so_far}"
    if report.ranked and (report.planned_pairs > 1 or report.plan.is_class):
        yield _standings(report)
        yield from _facts(report)
    elif report.planned_pairs > 1 and report.pairs:
        yield "There are no standings: the bots have not all played the same schedule."
    elif not report.planned_pairs:
        yield "There are no standings: fewer than two entries played without a forfeit."
    for name, faults in report.set_apart.items():
        yield "\n".join([f"{name} is set apart: it {faults.forfeit}.", *_quoted(faults.output)])
    if not (report.plan.is_class and report.ranked):  # a class has hundreds of pairs
        shown: set[tuple[str, str]] = set()
        scale = scale_of(report.plan.measure, report.plan.game)
        yield from (_pair(pair, scale, shown) for pair in report.pairs)


def _pair(pair: PairResult, scale: Scale, shown: set[tuple[str, str]]) -> str:
    """`shown` gathers each player's error output, so that the same is printed once."""
    heads = ["Chips"] if pair.has_bets else ["Wins", "Ties", "Losses"]
    table = [["", *heads, scale.name, "95% interval", "Time-outs", "Illegal"]]
    for side in pair.sides:
        score = side.score
        counts = [f"{count:,}" for count in (score.wins, score.ties, score.losses)]
        totals = [signed(score.chips)] if pair.has_bets else counts
        figures = _figure_cells(side.figure, scale)
        table.append([side.player, *totals, *figures, *_fault_cells(side.faults)])
    title = f"{pair.player} against {pair.opponent}, {counted(pair.score.hands, 'hand')}"
    lines = [title, tabulate(table)]
    for side in pair.sides:
        if side.faults.first_illegal:
            lines.append(f"{side.player}'s first illegal move, {side.faults.first_illegal}.")
    for side in pair.sides:
        for result, faults in side.forfeits:
            hands = f"{counted(result.forfeited, 'hand')} of leg {result.leg.number}"
            lines.append(f"{side.player} forfeits {hands}: it {faults.forfeit}.")
            if (side.player, faults.output) not in shown:
                shown.add((side.player, faults.output))
                lines += _quoted(faults.output)
    return "\n".join([*lines, f"Verdict: {pair.verdict}."])


def _standings(report: Report) -> str:
    ranked, scale = report.ranked, scale_of(report.plan.measure, report.plan.game)
    table = [["", "Standings", "Tier", scale.name, "95% interval", "Forfeited legs"]]
    for row, figure in ranked:
        rank = 1 + sum(other.value > figure.value for _, other in ranked)
        figures = _figure_cells(figure, scale)
        table.append([str(rank), row.name, str(row.tier), *figures, f"{row.legs_forfeited:,}"])
    text, cross = f"{_fitted(table)}\n{TIER_NOTE}", _cross_table(report)
    if max(map(columns, cross.splitlines())) > _TERMINAL_COLUMNS:
        return f"{text}\nThe cross-table is too wide to show here; --report draws it."
    what = "chips per 100" if report.has_bets else "score"
    key = f"Each cell is the row's {what} against the column; ? is too close to call."
    return f"{text}\n\n{cross}\n{key}"


def _cross_table(report: Report) -> str:
    names, cells = [row.name for row, _ in report.ranked], {}
    for pair in report.pairs:
        for side in pair.sides:
            mark = " " if pair.better else "?"
            cells[side.player, side.opponent] = rate_text(side.score, report.plan.game) + mark
    table = [["", "Cross-table", *(f"{place} " for place in range(1, len(names) + 1))]]
    for place, name in enumerate(names, 1):
        table.append([str(place), name, *(cells.get((name, other), "- ") for other in names)])
    return _fitted(table)


def _figure_cells(figure: Estimate | None, scale: Scale, why_not: str = "") -> list[str]:
    return [scale.text(figure.value), scale.span(figure)] if figure else ["-", why_not]


def _fault_cells(faults: Faults) -> list[str]:
    return [f"{faults.timeouts:,}", f"{faults.illegal:,}"]


def _quoted(output: str) -> list[str]:
    return [f"  | {line}" for line in output.splitlines()]


def _fitted(table: Sequence[Sequence[str]]) -> str:
    """Fit a terminal by shortening the names, which are in the second column."""
    widths = [max(map(columns, column)) + 2 for column in zip(*table, strict=True)]
    room = max(_LEAST_FOR_A_NAME, _TERMINAL_COLUMNS - sum(widths) + widths[1])
    return tabulate([[row[0], without_middle(row[1], room), *row[2:]] for row in table], left=[1])
