"""Grades as text and as JSON."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from drawpoker.common.console.columns import tabulate
from drawpoker.common.console.review_text import leaks_of, mistake_lines, review_json, unit_of
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.text import counted
from drawpoker.server.contest.grades import Grade
from drawpoker.server.contest.tables import fitted_table

_SHOWN = 3


@dataclass(frozen=True)
class Grades:
    tiers: Sequence[tuple[int, Grade]]
    game: str
    hands: int
    seed: int
    interrupted: bool


def grades_json(grades: Grades) -> Fields:
    return {
        "seed": str(grades.seed),
        "game": grades.game,
        "interrupted": grades.interrupted,
        "grades": [
            {
                "player": grade.player,
                "tier": tier,
                **review_json(grade.review),
                **({} if grade.review.hands else {"loss": None, "interval": None}),
                "timeouts": grade.conduct.timeouts,
                "illegal_moves": grade.conduct.illegal,
                "first_illegal_move": grade.conduct.first_illegal,
                "forfeit": grade.forfeit,
                "output": grade.conduct.output,
            }
            for tier, grade in grades.tiers
        ],
    }


def grades_text(grades: Grades, style: Style) -> str:
    parts = ["Interrupted. Only bots that finished are graded."] if grades.interrupted else []
    rows = [["Tier", "Bot", "Loss", "95% interval", "Time-outs", "Illegal"]]
    for tier, grade in grades.tiers:
        review, conduct = grade.review, grade.conduct
        figures = [f"{review.loss:.2f}", "{:.2f} to {:.2f}".format(*review.interval)]
        figures = ["-", "forfeit"] if grade.forfeit else figures
        rows.append(
            [str(tier), grade.player, *figures, f"{conduct.timeouts:,}", f"{conduct.illegal:,}"]
        )
    parts.append(
        f"Grades in {grades.game}, from {counted(grades.hands, 'hand')} each against expert\n"
        f"{fitted_table(rows)}\n"
        f"Loss: {unit_of(grades.game)} per 100 hands that the bot's moves cost against best play.\n"
        "Bots in one tier cannot be told from the best of that tier.\n"
        "A grade does not measure skill at exploiting a weak opponent."
    )
    parts += [_details(grade, style) for _, grade in grades.tiers]
    return "\n\n".join([*parts, f"Seed: {grades.seed}"])


def _details(grade: Grade, style: Style) -> str:
    review, conduct = grade.review, grade.conduct
    if grade.forfeit:
        when = f" after {counted(review.hands, 'hand')}" if review.hands else ""
        lines = [f"{grade.player} forfeits{when}: it {grade.forfeit}."]
        lines += [f"  | {line}" for line in conduct.output.splitlines()]
    elif review.mistakes:
        lines = [f"{grade.player} loses most in:"]
        leaks = [[f"{loss:.2f}", phase, kind] for phase, kind, loss in leaks_of(review)[:_SHOWN]]
        lines += [textwrap.indent(tabulate(leaks, left=(1, 2)), "  "), "Its costliest moves:"]
        lines += [
            f"  {line}" for move in review.mistakes[:_SHOWN] for line in mistake_lines(move, style)
        ]
    else:
        lines = [f"{grade.player} made no mistake."]
    if conduct.first_illegal:
        lines.append(f"Its first illegal move, {conduct.first_illegal}.")
    return "\n".join(lines)
