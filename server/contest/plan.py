"""What a contest is, and the legs that follow from that."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from hashlib import sha256
from itertools import combinations, groupby

from drawpoker.common.rules.betting import VARIANTS
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.legs import Fault, Faults, Leg, LegResult

TRIAL_HANDS = 20
LEAST_SECONDS_TO_JOIN = 5
_EXPERT = Entry("expert", bot="expert")


class Measure(Enum):
    """What entries are ranked by."""

    SCORE = auto()  # against each other, with no betting
    CHIPS = auto()  # and with it
    LOSS = auto()
    EXPLOITABILITY = auto()


@dataclass(frozen=True)
class Plan:
    entries: tuple[Entry, ...]
    game: str
    hands: int  # in each leg
    seed: int = field(repr=False)
    is_grade: bool = False  # each plays our expert, instead of every other
    exploits: bool = False  # and then the opponent that is worst for it
    is_class: bool = False  # each has a trial first, and a forfeit sets it apart
    is_sandboxed: bool = False
    fresh_deals: bool = False
    turn_seconds: float = 5
    time_bank: float = 0  # for each leg; 0: none
    margin: float | None = None  # with --until-clear: points of the score, or chips per 100
    judges_pairs: bool = False  # for the pages of --report, now or from a save
    in_process: bool = False
    problems: tuple[str, ...] = ()  # of the class, by which a student may have no mark
    jobs: int | None = None  # None: as many as there is room for

    @property
    def measure(self) -> Measure:
        if self.is_grade:
            return Measure.EXPLOITABILITY if self.exploits else Measure.LOSS
        return Measure.CHIPS if VARIANTS[self.game].has_bets else Measure.SCORE


def trial_legs(plan: Plan) -> list[Leg]:
    """In a class, each entry first plays a few hands that do not count."""
    seed = _seed_for(plan, "trial")
    return [
        replace(
            _against_expert(plan, entry),
            kind="trial",
            hands=TRIAL_HANDS,
            seed=seed,
            fresh_deals=True,
            is_judged=False,
        )
        for entry in plan.entries
        if plan.is_class and not entry.problem
    ]


def legs(plan: Plan, done: Sequence[LegResult]) -> Iterator[Leg]:
    """Yield the legs that count. `done` may grow meanwhile: who is set apart plays no more."""
    entries = working(plan, done)
    if plan.is_grade:
        for entry in entries:
            yield (grade := _against_expert(plan, entry))
            if plan.exploits:
                yield replace(grade, kind="exploit", seed=_seed_for(plan, "exploit"))
        return
    for number, (one, two) in enumerate(combinations(entries, 2), 1):
        if not excluded(plan, done).keys() & {one.name, two.name}:
            yield from pair_legs(plan, one, two, number)


def count_legs(plan: Plan, entries: int) -> int:
    if plan.is_grade:
        return 2 * entries if plan.exploits else entries
    return entries * (entries - 1)


def pair_legs(plan: Plan, one: Entry, two: Entry, number: int) -> tuple[Leg, Leg]:
    """Each pair gets other deals, so that what a bot has seen is of no use against the next.

    Fresh deals go by the names, so that who else entered changes nothing.
    """
    out = Leg(
        kind="pair",
        entries=(one, two),
        game=plan.game,
        hands=plan.hands,
        seed=_seed_for(plan, one.name, two.name) if plan.fresh_deals else plan.seed,
        match=1 if plan.fresh_deals else number,
        turn_seconds=plan.turn_seconds,
        seconds_to_join=max(LEAST_SECONDS_TO_JOIN, plan.turn_seconds),
        banks=(plan.time_bank, plan.time_bank),
        fresh_deals=plan.fresh_deals,
        is_judged=plan.judges_pairs,
    )
    return out, replace(out, entries=(two, one), match=2 if plan.fresh_deals else number, number=2)


def excluded(plan: Plan, done: Sequence[LegResult]) -> dict[str, Faults]:
    """Return the entries of a class that are set apart, each with its first fault."""
    if not plan.is_class:
        return {}
    found = {
        entry.name: Faults(fault=Fault.UNFIT, detail=entry.problem)
        for entry in plan.entries
        if entry.problem
    }
    places = {entry.name: place for place, entry in enumerate(plan.entries)}
    forfeits = [result for result in done if result.faults[0].fault or result.faults[1].fault]
    # Legs end in any order, and that must not show in the report. So take them as one job would,
    # which plays no pair with an entry that is set apart already.
    forfeits.sort(key=lambda result: (_planned_order(result.leg, places), result.leg.number))
    for _, group in groupby(forfeits, key=lambda result: _planned_order(result.leg, places)):
        results = list(group)
        if results[0].leg.kind == "pair" and found.keys() & results[0].leg.names:
            continue
        for result in results:
            for name, faults in zip(result.leg.names, result.faults, strict=True):
                if faults.fault:
                    found.setdefault(name, faults)
    return {name: found[name] for name in places if name in found}


def _planned_order(leg: Leg, places: Mapping[str, int]) -> tuple[int, ...]:
    """It is the same for a pair's two legs."""
    if leg.kind == "pair":
        return 1, *sorted(places[name] for name in leg.names)
    return 0 if leg.kind == "trial" else 1, places[leg.names[0]]


def working(plan: Plan, done: Sequence[LegResult]) -> list[Entry]:
    apart = excluded(plan, done)
    return [entry for entry in plan.entries if entry.name not in apart]


def _against_expert(plan: Plan, entry: Entry) -> Leg:
    return Leg(
        kind="grade",
        entries=(entry, _EXPERT),
        game=plan.game,
        hands=plan.hands,
        seed=plan.seed,
        match=1,
        turn_seconds=plan.turn_seconds,
        seconds_to_join=max(LEAST_SECONDS_TO_JOIN, plan.turn_seconds),
        banks=(plan.time_bank, 0),
        fresh_deals=plan.fresh_deals,
        is_judged=True,
    )


def _seed_for(plan: Plan, *purpose: str) -> int:
    """Each purpose has deals of its own, which depend on nothing else but the contest's seed."""
    return int.from_bytes(sha256(json.dumps([str(plan.seed), *purpose]).encode()).digest()[:16])
