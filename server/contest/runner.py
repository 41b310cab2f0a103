"""Play a plan's legs, a few at a time, until they are done or someone says stop."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from math import inf
from operator import add

from drawpoker.common.console.exit import Failure
from drawpoker.common.console.progress import Progress
from drawpoker.common.console.reaper import Reaper, start_reaper
from drawpoker.common.match.events import Observer
from drawpoker.common.stats import StoppingRule
from drawpoker.common.text import counted
from drawpoker.server import signals
from drawpoker.server.contest.exploiter import hands_to_exploit
from drawpoker.server.contest.exploits import ExploitLeg
from drawpoker.server.contest.legs import Leg, LegResult
from drawpoker.server.contest.machine import legs_at_once
from drawpoker.server.contest.plan import TRIAL_HANDS, Plan, count_legs, legs, trial_legs, working
from drawpoker.server.contest.process import Stop
from drawpoker.server.contest.report import Report, report_of
from drawpoker.server.contest.time_bank import DealerWork
from drawpoker.server.contest.wire import WireLeg
from drawpoker.server.contest.workers import WorkerLeg
from drawpoker.server.play.clock import FairClock

Say = Callable[[str], None]  # tells the user a line that is no part of the report
LegRun = WireLeg | WorkerLeg | ExploitLeg
_GRADES_IN_AN_EXPLOIT = 4  # in time, for a quick bot


def run_contest(plan: Plan, observers: Sequence[Observer], say: Say) -> Report:
    jobs = _jobs(plan, say)
    with start_reaper() as reaper:
        return asyncio.run(_Runner(plan, jobs, observers, reaper, say).run())


class _Runner:
    _clock: FairClock

    def __init__(
        self, plan: Plan, jobs: int, observers: Sequence[Observer], reaper: Reaper, say: Say
    ) -> None:
        self._plan = plan
        self._jobs = jobs
        self._observers = observers
        self._reaper = reaper
        self._say = say
        self._said: set[str] = set()
        self._stop = Stop()
        self._dealer_work = DealerWork()
        self._progress = Progress()
        self._rule = None if plan.margin is None else StoppingRule(plan.game, plan.margin)
        self._runs: list[LegRun] = []  # in the order begun
        self._done: list[LegResult] = []

    async def run(self) -> Report:
        plan, done = self._plan, self._done
        self._clock = FairClock(asyncio.get_running_loop())
        signals.on_stop_signal(self._stop.at_once)
        if plan.is_class:
            self._say(f"trying {counted(len(plan.entries), 'entry', 'entries')}")
            trials = trial_legs(plan)
            await self._play(iter(trials), len(trials) * TRIAL_HANDS)
        entries = len(working(plan, done))
        if (hands := sum(map(_hands_in, legs(plan, done)))) and not self._stop.is_urgent:
            if plan.is_class:
                time = forecast(plan, done, self._jobs)
                self._say(f"{entries:,} of {len(plan.entries):,} work; {time}")
            await self._play(legs(plan, done), hands)
        if deals := self._clear_after():
            done = [result.cut_to(deals) for result in done]
        return report_of(plan, done, self._stop.is_urgent)

    async def _play(self, queue: Iterator[Leg], hands: int) -> None:
        """At an error, stop the other legs, and raise it only once their bots have ended."""
        self._runs = []
        jobs = [self._work(queue) for _ in range(self._jobs)]
        work = asyncio.gather(*jobs, return_exceptions=True)
        while not work.done():
            self._progress.show(sum(run.played for run in self._runs), hands or 1)
            if self._clear_after():
                self._stop.gently()
            await asyncio.wait([work], timeout=0.1)
        self._progress.clear()
        for error in filter(None, work.result()):
            raise error

    async def _work(self, queue: Iterator[Leg]) -> None:
        try:
            while not self._stop.is_set() and (leg := next(queue, None)):
                self._runs.append(run := self._run_for(leg))
                result = await run.play(self._stop)
                if leg.kind != "pair" and (reason := result.faults[1].forfeit):
                    raise Failure(f"our own expert {reason}, so {leg.names[0]} cannot be judged")
                self._done.append(result)
        except Exception:
            self._stop.at_once()
            raise

    def _run_for(self, leg: Leg) -> LegRun:
        if leg.kind == "exploit":
            return ExploitLeg(leg, self._reaper, self._clock)
        if self._plan.in_process:
            return WorkerLeg(leg, self._reaper, self._say_once)
        observers = () if leg.kind == "trial" else self._observers
        return WireLeg(leg, self._reaper, self._clock, self._dealer_work, observers)

    def _clear_after(self) -> int | None:
        if not self._rule or len(self._runs) < 2:
            return None
        return self._rule.clear_after(self._runs[0].hands, self._runs[1].hands)

    def _say_once(self, line: str) -> None:
        if line not in self._said:
            self._said.add(line)
            self._progress.clear()
            self._say(line)


def _hands_in(leg: Leg) -> int:
    return hands_to_exploit(leg.hands) if leg.kind == "exploit" else leg.hands


def _jobs(plan: Plan, say: Say) -> int:
    """Return how many legs to play at once, so that no bot pays for this machine's shortages."""
    together = 1 if plan.margin is None else 2  # the stopping rule reads both legs as they go
    most = max(len(plan.entries), count_legs(plan, len(plan.entries)))
    wanted = max(together, min(plan.jobs or most, most))
    jobs, scarce = legs_at_once(wanted)
    if plan.in_process:  # with no clock, sharing a processor costs a bot nothing
        return max(together, jobs)
    if jobs < together:
        raise Failure(
            f"--until-clear plays two legs at once, and has too few {scarce}; add --in-process"
        )
    if plan.jobs and jobs < wanted:
        say(f"--jobs becomes {jobs}: with too few {scarce}, sound bots could forfeit")
    return jobs


def forecast(plan: Plan, trials: Sequence[LegResult], jobs: int) -> str:
    """Say from the trials roughly how long the rest will take."""
    paces = [trial.pace for trial in trials if not trial.forfeited]
    starts = [start for start, _ in paces]
    plays = [min(plan.hands * hand, plan.time_bank or inf) for _, hand in paces]
    if plan.exploits:
        plays = [_GRADES_IN_AN_EXPLOIT * play for play in plays]
    if plan.is_grade:
        longest = max(map(add, starts, plays))
        seconds = max(longest, (sum(starts) + sum(plays)) / jobs)
        return f"grading will take roughly {_rough_time(seconds)}"
    # Each entry is in two legs with every other. A trial counted a quick opponent's time too.
    each = len(paces) - 1
    seconds = each * (sum(starts) + 2 * sum(plays) - len(paces) * min(plays)) / jobs
    hint = "; --grade is far quicker" if seconds > 600 else ""
    return f"playing every pair will take roughly {_rough_time(seconds)}{hint}"


def _rough_time(seconds: float) -> str:
    if seconds < 90:
        return counted(max(5, 5 * round(seconds / 5)), "second")
    if seconds < 2 * 3600:
        return counted(round(seconds / 60), "minute")
    return counted(round(seconds / 3600), "hour")
