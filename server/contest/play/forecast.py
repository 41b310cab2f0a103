"""Tell a teacher how long a class will take."""

from collections.abc import Sequence
from math import inf
from operator import add

from drawpoker.common.text import counted
from drawpoker.server.contest.legs import LegResult
from drawpoker.server.contest.plan import Plan

_GRADES_IN_AN_EXPLOIT = 12  # in hands, with the grade itself


def forecast(plan: Plan, trials: Sequence[LegResult], jobs: int, share: float = 1) -> str:
    """Say from the trials roughly how long the legs will take, of which `share` are to play."""
    paces = [trial.pace for trial in trials if not trial.forfeited]
    starts = [start for start, _ in paces]
    plays = [min(plan.hands * hand, plan.time_bank or inf) for _, hand in paces]
    if plan.exploits:
        plays = [_GRADES_IN_AN_EXPLOIT * play for play in plays]
    if plan.is_grade:
        longest = max(map(add, starts, plays), default=0)
        seconds = max(longest, share * (sum(starts) + sum(plays)) / jobs)
        return f"grading will take roughly {_rough_time(seconds)}"
    # Each entry is in two legs with every other. A trial counted a quick opponent's time too.
    each = len(paces) - 1
    seconds = share * each * (sum(starts) + 2 * sum(plays) - len(paces) * min(plays)) / jobs
    hint = "; --grade is far quicker" if seconds > 600 else ""
    return f"playing every pair will take roughly {_rough_time(seconds)}{hint}"


def _rough_time(seconds: float) -> str:
    if seconds < 90:
        return counted(max(5, 5 * round(seconds / 5)), "second")
    if seconds < 2 * 3600:
        return counted(round(seconds / 60), "minute")
    return counted(round(seconds / 3600), "hour")
