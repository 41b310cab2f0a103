"""What the text and the pages both say: how each measure is shown, and the notes beside it."""

from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple

from drawpoker.common.advice.review_text import unit_of
from drawpoker.common.stats import Estimate
from drawpoker.common.text import counted
from drawpoker.server.contest.exploit.series import hands_that_count
from drawpoker.server.contest.legs import Exploit
from drawpoker.server.contest.plan import Measure
from drawpoker.server.contest.report import Report, ReportRow

_FEWEST_TO_JUDGE, _FARTHEST = 4, 5  # times as far from the middle as two in three reach
TIER_NOTE = "Within a tier, the order may be luck."
TWINS_NOTE = "Honest bots often play alike, so the same moves are no proof of copying."
WEAKNESS_NOTE = (
    "Worth: the chips per 100 hands that it gives that opponent, beyond what expert wins. "
    "The rates are for the spots in which those chips are won."
)


class Scale(NamedTuple):
    """How the figures of one measure are shown."""

    name: str
    meaning: str
    form: str
    even: float = 0  # the figure of a bot that neither wins nor loses
    joint: str = " to "

    def text(self, value: float) -> str:
        return self.form.format(value)

    def span(self, figure: Estimate) -> str:
        return f"{self.text(figure.low)}{self.joint}{self.text(figure.high)}"


def scale_of(measure: Measure, game: str) -> Scale:
    match measure:
        case Measure.SCORE:
            meaning = "The score is the share of hands won, with a tie as half."
            return Scale("Score", meaning, "{:.2%}", even=0.5, joint="-")
        case Measure.CHIPS:
            return Scale("Per 100", "The figure is chips won per 100 hands.", "{:+z,.1f}")
        case Measure.LOSS:
            unit = unit_of(game)
            meaning = f"Loss: the {unit} that the bot gives away in 100 hands, against best play."
            return Scale("Loss", meaning, "{:.2f}")
        case Measure.EXPLOITABILITY:
            meaning = (
                "Exploitability: the chips that an opponent built for this bot won in 100 hands, "
                "or its loss if that is more. Another opponent could win still more."
            )
            return Scale("Exploitability", meaning, "{:z.1f}")


def length_text(report: Report) -> str:
    """Say how many hands the figures come from."""
    plan = report.plan
    if plan.exploits:
        return f"{hands_that_count(plan.hands):,} hands against each bot's worst opponent"
    if plan.is_grade:
        return f"{counted(plan.hands, 'hand')} each against expert"
    if report.ranked:
        return f"{counted(report.pairs[0].score.hands, 'hand')} for each pair"
    return "no standings"


def entry_facts(report: Report) -> list[tuple[str, list[str]]]:
    """Return what a teacher would want to know, each with the entries of which it is true."""
    rows, entries = report.rows, report.entries
    late = [row.name for row in rows if entries[row.name].student.late]
    advised = [row.name for row in rows if row.uses_advice and not entries[row.name].is_built_in]
    twins = {tuple(sorted([row.name, *row.same_as])) for row in rows if row.same_as}
    facts = [("Marked late", late), ("Called the library's advice, or a built-in bot", advised)]
    facts += [("Made the same moves in every hand", [*names]) for names in sorted(twins)]
    return [(fact, names) for fact, names in facts if names]


def problem_text(exploit: Exploit) -> str:
    """Return a sentence with no subject. It is not wrapped, since it may hold a turn to copy."""
    if exploit.won:  # only in a save of 1.2.0
        return f"may be far easier to beat than its figure says: {exploit.problem}."
    return f"has no exploitability: {exploit.problem}."


def last_error(row: ReportRow) -> str:
    """Return the last line that an entry wrote as it failed, unless in its build."""
    output = row.faults.output if row.faults.fault else row.exploit and row.exploit.output
    return "" if row.faults.is_unbuilt else (output or "").rpartition("\n")[2]


def on_scale(figures: Sequence[Estimate]) -> list[bool]:
    """Tell which lie near enough to the rest to share a picture with them. Most always do."""
    if len(figures) < _FEWEST_TO_JUDGE:
        return [True] * len(figures)
    middle = median_low(one.value for one in figures)
    reaches = sorted(max(abs(one.low - middle), abs(one.high - middle)) for one in figures)
    usual = reaches[2 * (len(reaches) - 1) // 3]
    return [abs(one.value - middle) <= _FARTHEST * usual for one in figures]
