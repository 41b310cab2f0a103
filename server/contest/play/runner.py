"""Play a plan's legs, a few at a time, until they are done or someone says stop."""

import asyncio
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace

from drawpoker.client.bots.builtin import BOTS
from drawpoker.common.advice_mark import MARK_VARIABLE
from drawpoker.common.console.progress import ProgressBar
from drawpoker.common.errors import Failure
from drawpoker.common.match.events import Observer
from drawpoker.common.process.bot_process import Stop
from drawpoker.common.process.reaper import Reaper, start_reaper
from drawpoker.common.stats import StoppingRule
from drawpoker.common.text import counted
from drawpoker.server import signals
from drawpoker.server.clock import FairClock
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.entries.submissions import passing_folder
from drawpoker.server.contest.legs import Faults, Leg, LegResult
from drawpoker.server.contest.plan import Plan, count_legs, legs, trial_legs, working
from drawpoker.server.contest.play.builds import Builds, lacks_a_program
from drawpoker.server.contest.play.exploiter import hands_to_exploit
from drawpoker.server.contest.play.exploits import ExploitLeg
from drawpoker.server.contest.play.forecast import forecast
from drawpoker.server.contest.play.machine import legs_at_once
from drawpoker.server.contest.play.referee import not_started
from drawpoker.server.contest.play.time_bank import DealerWork
from drawpoker.server.contest.play.wire import WireLeg
from drawpoker.server.contest.play.workers import WorkerLeg
from drawpoker.server.contest.report import Report, report_of
from drawpoker.server.contest.saves import Save

Say = Callable[[str], None]  # tells the user a line that is no part of the report
LegRun = WireLeg | WorkerLeg | ExploitLeg


class _EndedLeg:
    played = 0  # the progress bar counts only what is played now

    def __init__(self, result: LegResult) -> None:
        self.hands = result.hands


def run_contest(
    plan: Plan, observers: Sequence[Observer], say: Say, save: Save | None = None
) -> Report:
    jobs = _jobs(plan, say)
    with ExitStack() as copies, start_reaper() as reaper:
        return asyncio.run(_Runner(plan, observers, say, save, reaper).run(jobs, copies))


class _Runner:
    _clock: FairClock
    _builds: Builds

    def __init__(
        self, plan: Plan, observers: Sequence[Observer], say: Say, save: Save | None, reaper: Reaper
    ) -> None:
        self._plan = plan
        self._observers = observers
        self._say = say
        self._save = save
        self._reaper = reaper
        self._said: set[str] = set()
        self._stop = Stop()
        self._dealer_work = DealerWork()
        self._progress = ProgressBar()
        self._rule = None if plan.margin is None else StoppingRule(plan.game, plan.margin)
        self._runs: dict[int, LegRun | _EndedLeg] = {}  # by the order of their legs
        self._done: list[LegResult] = []

    async def run(self, jobs: int, copies: ExitStack) -> Report:
        plan, done = self._plan, self._done
        self._clock = FairClock(asyncio.get_running_loop())
        self._builds = Builds(self._reaper, self._clock, self._stop, copies)
        signals.on_stop_signal(self._stop.at_once)
        trials = trial_legs(plan)
        if missing := self._unsaved(trials):
            self._say(f"trying {counted(len(missing), 'entry', 'entries')}")
        await self._play(trials, missing, jobs)
        if self._stop.is_urgent:
            return report_of(plan, done, interrupted=True)
        planned = [*legs(plan, done)]
        self._announce(planned, missing := self._unsaved(planned), jobs)
        await self._play(legs(plan, done), missing, jobs)  # anew, to skip who forfeits meanwhile
        if deals := self._clear_after():
            done = [result.cut_to(deals) for result in done]
            if missing and self._save:
                self._save.add(done)
        return report_of(plan, done, self._stop.is_urgent)

    def _unsaved(self, planned: Sequence[Leg]) -> list[Leg]:
        return [leg for leg in planned if not (self._save and self._save.has(leg))]

    def _announce(self, planned: Sequence[Leg], missing: Sequence[Leg], jobs: int) -> None:
        plan, saved = self._plan, len(planned) - len(missing)
        if saved:
            history = "; what is saved goes into no history" if self._observers else ""
            self._say(f"saved already: {saved:,} of {counted(len(planned), 'leg')}{history}")
        if missing and self._save and self._save.has_other_advice:
            self._say(
                "another release judged the saved legs, so new ones may not compare with them"
            )
        if plan.is_class and missing:
            time = forecast(plan, self._done, jobs, len(missing) / len(planned))
            self._say(f"{len(working(plan, self._done)):,} of {len(plan.entries):,} work; {time}")

    async def _play(self, planned: Iterable[Leg], missing: Sequence[Leg], jobs: int) -> None:
        """At an error, stop the other legs, and raise it only once their bots have ended."""
        self._runs, queue, hands = {}, enumerate(planned), sum(map(_hands_in, missing))
        work = asyncio.gather(*(self._work(queue) for _ in range(jobs)), return_exceptions=True)
        while not work.done():
            if hands:
                self._progress.show(sum(run.played for run in self._runs.values()), hands)
            if self._clear_after():
                self._stop.gently()
            await asyncio.wait([work], timeout=0.1)
        self._progress.clear()
        for error in filter(None, work.result()):
            raise error

    async def _work(self, queue: Iterator[tuple[int, Leg]]) -> None:
        try:
            while not self._stop.is_set() and (item := next(queue, None)):
                self._done.append(await self._result_of(*item))
        except Exception:
            self._stop.at_once()
            raise

    async def _result_of(self, place: int, leg: Leg) -> LegResult:
        if self._save and self._save.has(leg):
            self._runs[place] = _EndedLeg(result := self._save.result_of(leg))
            return result
        one, two = [await self._builds.built(entry) for entry in leg.entries]
        if self._stop.is_urgent:
            return LegResult(leg)
        unbuilt = {seat: f for seat, f in enumerate((one, two), 1) if isinstance(f, Faults)}
        if isinstance(one, Entry) and isinstance(two, Entry):
            result = replace(await self._play_leg(place, replace(leg, entries=(one, two))), leg=leg)
        else:
            self._runs[place] = _EndedLeg(result := not_started(leg, unbuilt))
        if leg.kind != "pair" and (reason := result.faults[1].forfeit):
            raise Failure(f"our own expert {reason}, so {leg.names[0]} cannot be judged")
        is_whole = result.exploit or len(result.hands) == leg.hands
        if self._save and is_whole and not any(map(lacks_a_program, result.faults)):
            self._save.add([result])
        return result

    async def _play_leg(self, place: int, leg: Leg) -> LegResult:
        with ExitStack() as files:
            variables, mark = {}, None
            if leg.kind == "grade":
                mark = os.path.join(files.enter_context(passing_folder()), "advice")
                variables[MARK_VARIABLE] = mark
            self._runs[place] = run = self._run_for(leg, variables)
            result = await run.play(self._stop)
            uses_advice = leg.entries[0].bot in BOTS or bool(mark and os.path.exists(mark))
        return replace(result, uses_advice=uses_advice)

    def _run_for(self, leg: Leg, variables: Mapping[str, str]) -> LegRun:
        if leg.kind == "exploit":
            return ExploitLeg(leg, self._reaper, self._clock)
        if self._plan.in_process:
            return WorkerLeg(leg, self._reaper, self._say_once, variables)
        observers = () if leg.kind == "trial" else self._observers
        return WireLeg(leg, self._reaper, self._clock, self._dealer_work, observers, variables)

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
