"""Try each entry of a class once, and say how long the event will take."""

import argparse
import time
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from drawpoker.common.console.exit import Failure, warn
from drawpoker.common.match.events import Event, HandEnded, Terms
from drawpoker.common.text import counted
from drawpoker.server.contest.contestants import Contestant, read_contestants
from drawpoker.server.contest.fixture import Bout, Fixture
from drawpoker.server.contest.referee import Conduct, Fault, LegResult
from drawpoker.server.contest.running import MATCH_PROG, bank_seconds, leg_settings, play_bouts

TRIAL_HANDS = 20


class Trials(NamedTuple):
    sound: Sequence[Contestant]
    broken: dict[str, Conduct]
    interrupted: bool


class _Trial:
    def __init__(self) -> None:
        self.result = LegResult()
        self._times = [time.monotonic()]  # of its start, and of the end of each hand

    def observe(self, terms: Terms, event: Event) -> None:
        if type(event) is HandEnded:
            self._times.append(time.monotonic())

    def seconds_for(self, hands: int, bank: float) -> tuple[float, float]:
        """Guess how long a leg would take to start, and to play."""
        start, *gaps = (later - earlier for earlier, later in pairwise(self._times))
        playing = hands * median(gaps)
        return start, min(playing, bank or playing)


def try_entries(args: argparse.Namespace, entries: Sequence[Contestant], hands: int) -> Trials:
    """`hands` is the length of a leg in the event itself."""
    warn(MATCH_PROG, f"trying {counted(len(entries), 'entry', 'entries')}")
    settings, (expert,) = leg_settings(args, TRIAL_HANDS, "trial"), read_contestants(["expert"])
    bank, fit = bank_seconds(args, hands), [entry for entry in entries if not entry.problem]
    trials: dict[str, _Trial] = {}

    def bouts() -> Iterator[Bout]:
        for entry in fit:
            trial = trials[entry.name] = _Trial()
            seated, watchers = (entry, expert), [trial.observe]
            yield Bout(
                [Fixture(seated, args.game, settings, trial.result, (bank, 0), True, watchers)]
            )

    interrupted = bool(fit) and play_bouts(args, bouts(), len(fit), TRIAL_HANDS, None)
    broken = {}
    for entry in entries:
        if entry.problem:
            broken[entry.name] = Conduct(fault=Fault.UNFIT, detail=entry.problem)
        elif entry.name in trials:
            theirs, ours = trials[entry.name].result.seats
            if ours.fault:
                raise Failure(f"our own expert {ours.reason()}, so {entry.name} cannot be tried")
            if theirs.fault:
                broken[entry.name] = theirs
    sound = [entry for entry in entries if entry.name not in broken]
    if len(sound) > (0 if args.grade else 1) and not interrupted:
        legs = [trials[entry.name].seconds_for(hands, bank) for entry in sound]
        warn(MATCH_PROG, f"{len(sound):,} of {len(entries):,} work; {_forecast(args, legs)}")
    return Trials(sound, broken, interrupted)


def _forecast(args: argparse.Namespace, legs: Sequence[tuple[float, float]]) -> str:
    each = list(map(sum, legs))
    if args.grade:
        return f"grading will take roughly {rough_time(max(sum(each) / args.jobs, *each))}"
    # Each entry is in two legs with every other. A trial counted a quick opponent's time too.
    quickest = min(playing for _, playing in legs)
    work = (len(legs) - 1) * sum(start + 2 * playing - quickest for start, playing in legs)
    hint = "; --grade is far quicker" if work / args.jobs > 600 else ""
    return f"playing every pair will take roughly {rough_time(work / args.jobs)}{hint}"


def rough_time(seconds: float) -> str:
    if seconds < 90:
        return counted(max(5, 5 * round(seconds / 5)), "second")
    if seconds < 2 * 3600:
        return counted(round(seconds / 60), "minute")
    return counted(round(seconds / 3600), "hour")
