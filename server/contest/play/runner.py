"""Have a plan's legs played, a few at a time, until they are done or someone says stop."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from drawpoker.common.console.progress import ProgressBar
from drawpoker.common.errors import Failure
from drawpoker.common.process.opened_files import read_log
from drawpoker.common.stats import Hands, StoppingRule
from drawpoker.common.text import counted
from drawpoker.server import signals
from drawpoker.server.clock import FairClock
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.entries.submissions import passing_folder
from drawpoker.server.contest.exploit.series import MOST_LEGS, hands_in_a_leg
from drawpoker.server.contest.legs import Faults, Leg, LegResult
from drawpoker.server.contest.plan import Plan, count_legs, legs, trial_legs, working
from drawpoker.server.contest.play.builds import Builds
from drawpoker.server.contest.play.forecast import forecast
from drawpoker.server.contest.play.machine import legs_at_once
from drawpoker.server.contest.play.pool import Pool, Run
from drawpoker.server.contest.play.referee import not_started
from drawpoker.server.contest.play.stop import Stop
from drawpoker.server.contest.play.worker import Job
from drawpoker.server.contest.report import Report, report_of
from drawpoker.server.contest.saves import Save
from drawpoker.server.store.history import History

Say = Callable[[str], None]  # tells the user a line that is no part of the report


def run_contest(plan: Plan, history: History | None, say: Say, save: Save | None) -> Report:
    jobs = _jobs(plan, say)
    with ExitStack() as copies:
        return asyncio.run(_Runner(plan, history, say, save, jobs).run(copies))


class _Runner:
    _builds: Builds

    def __init__(
        self, plan: Plan, history: History | None, say: Say, save: Save | None, jobs: int
    ) -> None:
        self._plan = plan
        self._history = history
        self._say = say
        self._save = save
        self._jobs = jobs
        self._said: set[str] = set()
        self._stop = Stop()
        self._pool = Pool(self._stop, self._say_once, history)
        self._progress = ProgressBar()
        self._rule = None if plan.margin is None else StoppingRule(plan.game, plan.margin)
        self._runs: list[Run] = []  # since the progress bar began
        self._hands: dict[tuple[object, ...], Hands] = {}  # so far, of each leg that has begun
        self._results: list[LegResult] = []

    async def run(self, copies: ExitStack) -> Report:
        self._builds = Builds(FairClock(asyncio.get_running_loop()), self._stop, copies)
        signals.on_stop_signal(self._stop.at_once)
        try:
            done = await self._play_all()
        finally:
            await self._pool.close()
        return report_of(self._plan, done, self._stop.is_urgent)

    async def _play_all(self) -> list[LegResult]:
        plan, done = self._plan, self._results
        trials = trial_legs(plan)
        if missing := self._unsaved(trials):
            self._say(f"trying {counted(len(missing), 'entry', 'entries')}")
        await self._play(trials, missing)
        if self._stop.is_urgent:
            return done
        planned = [*legs(plan, done)]
        self._announce(planned, missing := self._unsaved(planned))
        # A forfeit spares later legs. But it is void if an earlier one, which ends later, has set
        # the opponent apart, and then those legs are due after all.
        while not self._stop.is_set() and (due := [*self._due()]):
            await self._play(self._due(), self._unsaved(due))
        if deals := self._clear_after():
            done = [result.cut_to(deals) for result in done]
            if missing and self._save:
                self._save.add(done)
        return done

    def _due(self) -> Iterator[Leg]:
        return (leg for leg in legs(self._plan, self._results) if _key(leg) not in self._hands)

    def _unsaved(self, planned: Sequence[Leg]) -> list[Leg]:
        return [leg for leg in planned if not (self._save and self._save.has(leg))]

    def _announce(self, planned: Sequence[Leg], missing: Sequence[Leg]) -> None:
        plan, saved = self._plan, len(planned) - len(missing)
        if saved:
            history = "; what is saved goes into no history" if self._history else ""
            self._say(f"saved already: {saved:,} of {counted(len(planned), 'leg')}{history}")
        if missing and self._save and self._save.has_other_advice:
            self._say(
                "another release judged the saved legs, so new ones may not compare with them"
            )
        if plan.is_class and missing:
            time = forecast(plan, self._results, self._jobs, len(missing) / len(planned))
            self._say(
                f"{len(working(plan, self._results)):,} of {len(plan.entries):,} work; {time}"
            )

    async def _play(self, planned: Iterable[Leg], missing: Sequence[Leg]) -> None:
        """At an error, stop the other legs, and raise it only once their bots have ended."""
        self._runs, queue, hands = [], iter(planned), sum(map(_hands_in, missing))
        work = asyncio.gather(
            *(self._work(queue) for _ in range(self._jobs)), return_exceptions=True
        )
        while not work.done():
            if hands:
                self._progress.show(sum(len(r.hands) + r.earlier for r in self._runs), hands)
            if self._clear_after():
                self._stop.gently()
            await asyncio.wait([work], timeout=0.1)
        self._progress.clear()
        for error in filter(None, work.result()):
            raise error

    async def _work(self, queue: Iterator[Leg]) -> None:
        try:
            while not self._stop.is_set() and (leg := next(queue, None)):
                self._hands[_key(leg)] = hands = Hands()
                self._results.append(result := await self._result_of(leg, hands))
                hands.replace_from(0, result.hands)
        except Exception:
            self._stop.at_once()
            raise

    async def _result_of(self, leg: Leg, hands: Hands) -> LegResult:
        if self._save and self._save.has(leg):
            return self._save.result_of(leg)
        one, two = [await self._builds.built(entry) for entry in leg.entries]
        if self._stop.is_urgent:
            return LegResult(leg)
        if isinstance(one, Entry) and isinstance(two, Entry):
            result = replace(await self._play_leg(replace(leg, entries=(one, two)), hands), leg=leg)
        else:
            unbuilt = {seat: f for seat, f in enumerate((one, two), 1) if isinstance(f, Faults)}
            result = not_started(leg, unbuilt)
        is_whole = result.exploit if leg.kind == "exploit" else len(result.hands) == leg.hands
        if self._save and is_whole:
            self._save.add([result])
        return result

    async def _play_leg(self, leg: Leg, hands: Hands) -> LegResult:
        folders, keeps_history = ExitStack(), bool(self._history) and leg.kind != "trial"
        try:
            folder = Path(folders.enter_context(passing_folder()))
            has_files = self._save and any(entry.is_loose_file for entry in leg.entries)
            log = folder / "opened" if has_files else None
            self._runs.append(run := Run(Job(leg, folder, keeps_history, log), hands))
            if self._plan.in_process and leg.kind != "exploit":
                result = await self._pool.play_in_process(run)
            else:
                result = await self._pool.play_on_wire(run)
            return replace(result, opened=read_log(log)) if log else result
        finally:
            await asyncio.to_thread(folders.close)

    def _clear_after(self) -> int | None:
        if not self._rule or len(self._hands) < 2:
            return None
        return self._rule.clear_after(*self._hands.values())

    def _say_once(self, line: str) -> None:
        if line not in self._said:
            self._said.add(line)
            self._progress.clear()
            self._say(line)


def _key(leg: Leg) -> tuple[object, ...]:
    return leg.kind, leg.names


def _hands_in(leg: Leg) -> int:
    return MOST_LEGS * hands_in_a_leg(leg.hands) if leg.kind == "exploit" else leg.hands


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
