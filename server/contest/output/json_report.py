"""--json. Programs rely on these fields, so they may only be added to."""

from functools import partial

from drawpoker.common.advice.review import MOST_MISTAKES
from drawpoker.common.advice.review_text import review_json
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.score import Score
from drawpoker.common.stats import Estimate
from drawpoker.server.contest.legs import Exploit
from drawpoker.server.contest.report import PairResult, Report, ReportRow


def student_fields(report: Report, name: str) -> Fields:
    """Return what a class's download says of an entry, and what was guessed."""
    if not report.plan.is_class:
        return {}
    student, note = report.entries[name].student, report.entries[name].note
    return {"name": student.name, "id": student.id, "late": student.late, "note": note or None}


def class_fields(report: Report, name: str) -> Fields:
    identifier = {"identifier": report.entries[name].student.identifier}
    return student_fields(report, name) | identifier if report.plan.is_class else {}


def report_json(report: Report) -> Fields:
    student = partial(class_fields, report)
    fields: Fields = {
        "seed": str(report.plan.seed),  # 128 bits do not fit the numbers of most JSON readers
        "game": report.plan.game,
        "interrupted": report.interrupted,
        "sandboxed": report.plan.is_sandboxed,
    }
    if report.plan.is_grade:
        return fields | {
            "grades": [_grade(row, report.plan.exploits) | student(row.name) for row in report.rows]
        }
    return fields | {
        "pairings": [_pair(pair) for pair in report.pairs],
        "standings": [
            _standing(row, figure, report.has_bets) | student(row.name)
            for row, figure in report.ranked
        ],
        "set_apart": [
            {"player": name, "reason": faults.forfeit, "output": faults.output} | student(name)
            for name, faults in report.set_apart.items()
        ],
    }


def _grade(row: ReportRow, exploits: bool) -> Fields:
    return {
        "player": row.name,
        "tier": row.tier,
        **review_json(row.review, MOST_MISTAKES),
        **({} if row.review.hands else {"loss": None, "interval": None}),
        "timeouts": row.faults.timeouts,
        "illegal_moves": row.faults.illegal,
        "first_illegal_move": row.faults.first_illegal,
        "forfeit": row.faults.forfeit,
        "output": row.faults.output,
        "uses_advice": row.uses_advice,
        "same_as": row.same_as,
        **(_exploit(row) if exploits else {}),
    }


def _exploit(row: ReportRow) -> Fields:
    exploit, won = row.exploit or Exploit(), row.figure
    return {
        "exploitability": won and won.value,
        "exploitability_interval": won and won.interval,
        "weaknesses": [
            {
                "name": one.name,
                "worth": one.worth,
                "rate": one.rate,
                "expert_rate": one.expert_rate,
                "where": one.where,
            }
            for one in exploit.weaknesses
            if won
        ],
        "exploit_problem": exploit.problem,
        "output": row.faults.output or exploit.output,
    }


def _pair(pair: PairResult) -> Fields:
    outcome = pair.outcome
    fields: Fields = {
        "players": [pair.player, pair.opponent],
        "hands": outcome.hands,
        "wins": outcome.wins,
        "ties": outcome.ties,
        "score": outcome.score,
        "interval": outcome.interval,
        "timeouts": [side.faults.timeouts for side in pair.sides],
        "illegal_moves": [side.faults.illegal for side in pair.sides],
        "first_illegal_moves": [side.faults.first_illegal for side in pair.sides],
        "forfeits": [
            {
                "player": side.player,
                "leg": result.leg.number,
                "hands": result.forfeited,
                "reason": faults.forfeit,
                "output": faults.output,
            }
            for side in pair.sides
            for result, faults in side.forfeits
        ],
        "verdict": pair.verdict,
    }
    if pair.has_bets:
        fields |= {**_chips(pair.score), "chips_interval": outcome.chips_interval}
    return fields


def _standing(row: ReportRow, figure: Estimate, has_bets: bool) -> Fields:
    return {
        "player": row.name,
        "score": row.score.share,
        "wins": row.score.wins,
        "ties": row.score.ties,
        "losses": row.score.losses,
        "forfeits": row.legs_forfeited,
        **(_chips(row.score) if has_bets else {}),
        "interval": figure.interval,
        "tier": row.tier,
    }


def _chips(score: Score) -> Fields:
    return {"chips": score.chips, "chips_per_100": score.chips_per_100}
