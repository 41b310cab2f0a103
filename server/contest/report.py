"""All that a contest has found, worked out from its plan and its finished legs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from math import comb, hypot, sqrt

from drawpoker.common.advice.judge import Mistake
from drawpoker.common.advice.review import MOST_MISTAKES, Review
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.score import NO_SCORE, Score
from drawpoker.common.stats import (
    Estimate,
    Outcome,
    are_equal,
    better_player,
    score_legs,
    score_of,
    tiers_of,
)
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.legs import Exploit, Faults, LegResult, total_faults
from drawpoker.server.contest.plan import Plan, excluded, pair_legs


@dataclass(frozen=True)
class PairResult:
    """Two legs from one player's side. That player has seat 1 in `out`, and seat 2 in `back`."""

    out: LegResult
    back: LegResult
    margin: float | None = None

    @cached_property
    def flipped(self) -> "PairResult":
        """The same from the other player's side."""
        return PairResult(self.back, self.out, self.margin)

    @property
    def sides(self) -> tuple["PairResult", "PairResult"]:
        return self, self.flipped

    @property
    def player(self) -> str:
        return self.out.leg.names[0]

    @property
    def opponent(self) -> str:
        return self.out.leg.names[1]

    @property
    def has_bets(self) -> bool:
        return VARIANTS[self.out.leg.game].has_bets

    @cached_property
    def outcome(self) -> Outcome:
        return score_legs(self.out.hands, self.back.hands, running=self.margin is not None)

    @property
    def score(self) -> Score:
        return score_of(self.outcome)

    @property
    def figure(self) -> Estimate:
        """The share of hands won, or with betting the chips per 100 hands."""
        if self.has_bets:
            return Estimate(self.outcome.chips_per_100, *self.outcome.chips_interval)
        return Estimate(self.outcome.score, *self.outcome.interval)

    @property
    def legs(self) -> list[tuple[LegResult, Faults]]:
        """Each leg with the player's own faults, in the order of their numbers."""
        both = [(self.out, self.out.faults[0]), (self.back, self.back.faults[1])]
        return sorted(both, key=lambda item: item[0].leg.number)

    @property
    def forfeits(self) -> list[tuple[LegResult, Faults]]:
        return [(result, faults) for result, faults in self.legs if faults.fault]

    @property
    def faults(self) -> Faults:
        return total_faults([faults for _, faults in self.legs])

    @property
    def better(self) -> int:
        return better_player(self.outcome, self.out.leg.game)

    @property
    def verdict(self) -> str:
        has_forfeits = self.forfeits or self.flipped.forfeits
        margin = None if has_forfeits else self.margin
        if self.better:
            winner = self.sides[self.better - 1]
            verdict = f"{winner.player} beats {winner.opponent}"
        elif self.out.forfeited + self.back.forfeited == self.outcome.hands:
            return "none, since no hand was played"
        elif margin is not None and are_equal(self.outcome, self.out.leg.game, margin):
            unit = "chips per 100" if self.has_bets else "points"
            verdict = f"equal within {margin:g} {unit}"
        else:
            verdict = "too close to call"
        return f"{verdict}, counting forfeited hands" if has_forfeits else verdict


@dataclass(frozen=True)
class ReportRow:
    """One entry: its grade, or its results against all the others."""

    name: str
    faults: Faults
    review: Review
    mistakes: Sequence[tuple[str, Mistake]] = ()  # the costliest, each with the opponent
    figure: Estimate | None = None  # what it is ranked by; None if it is not ranked
    tier: int | None = None
    exploit: Exploit | None = None
    uses_advice: bool | None = None  # None if it had no grade
    same_as: Sequence[str] = ()
    score: Score = NO_SCORE
    legs_forfeited: int = 0
    against: Mapping[str, Estimate] = field(default_factory=dict)

    @property
    def loss(self) -> Estimate | None:
        """A loss over the few hands before a forfeit must not be taken for a mark."""
        return None if self.faults.fault else self.review.estimate

    @property
    def has_failed(self) -> bool:
        return bool(self.faults.fault or (self.exploit and self.exploit.is_at_fault))


@dataclass(frozen=True)
class Report:
    plan: Plan
    interrupted: bool
    rows: Sequence[ReportRow]  # best first
    pairs: Sequence[PairResult] = ()  # those that finished a hand
    planned_pairs: int = 0
    set_apart: Mapping[str, Faults] = field(default_factory=dict)  # from the pairs of a class

    @property
    def has_bets(self) -> bool:
        return VARIANTS[self.plan.game].has_bets

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        return {entry.name: entry for entry in self.plan.entries}

    @property
    def ranked(self) -> list[tuple[ReportRow, Estimate]]:
        return [(row, row.figure) for row in self.rows if row.figure]


def report_of(plan: Plan, done: Sequence[LegResult], interrupted: bool = False) -> Report:
    """The order of `done` does not matter."""
    if plan.is_grade:
        return Report(plan, interrupted, _grades(plan, done))
    apart = excluded(plan, done)
    pairs = [pair for pair in _pairs(plan, done) if not apart.keys() & pair.out.leg.names]
    planned = comb(len(plan.entries) - len(apart), 2)
    sides: dict[str, list[PairResult]] = {entry.name: [] for entry in plan.entries}
    for side in (side for pair in pairs for side in pair.sides):
        sides[side.player].append(side)
    rows = [_pairs_row(plan, name, own, apart.get(name)) for name, own in sides.items()]
    # Only bots that have all met each other, for as many hands, can be ranked.
    if len(pairs) == planned and len({pair.score.hands for pair in pairs}) == 1:
        rows = _standings(plan, [row for row in rows if row.against]) + [
            row for row in rows if not row.against
        ]
    return Report(plan, interrupted, rows, pairs, planned, apart)


def _grades(plan: Plan, done: Sequence[LegResult]) -> list[ReportRow]:
    """Those who fail share the last tier, whatever they lost. A part of a grade is left out."""
    apart = excluded(plan, done)
    found = {name: ReportRow(name, faults, Review(plan.game)) for name, faults in apart.items()}
    exploits = {result.leg.names[0]: result.exploit for result in done if result.exploit}
    grades = [one for one in done if one.leg.kind == "grade" and len(one.hands) == plan.hands]
    twins = _twins(plan, grades)
    for result in grades:
        if result.review:
            (name, opponent), review = result.leg.names, result.review
            row = ReportRow(
                name,
                result.faults[0],
                review,
                mistakes=[(opponent, move) for move in review.mistakes],
                uses_advice=result.uses_advice or result.leg.entries[0].is_built_in,
                same_as=twins.get(name, []),
            )
            if not plan.exploits:
                found[name] = replace(row, figure=row.loss)
            elif exploit := exploits.get(name):
                # `expert` is an opponent too, and what it wins is the loss.
                won = row.loss and exploit.won and Estimate(*map(max, row.loss, exploit.won))
                found[name] = replace(row, figure=won, exploit=exploit)
    rows = [found[entry.name] for entry in plan.entries if entry.name in found]
    rows.sort(key=_place)
    ranked = tiers_of([row.figure for row in rows if row.figure])
    last = max(ranked, default=0) + 1
    tiers = [*ranked, *(last if row.has_failed else None for row in rows if not row.figure)]
    return [replace(row, tier=tier) for row, tier in zip(rows, tiers, strict=True)]


def _twins(plan: Plan, grades: Sequence[LegResult]) -> dict[str, list[str]]:
    """Return for each entry the others that made the same moves, but for its own group."""
    digests = {one.leg.names[0]: one.moves_digest for one in grades if not one.forfeited}
    groups = defaultdict(list)
    for entry in plan.entries:
        if digest := digests.get(entry.name):
            groups[digest].append(entry)
    return {
        entry.name: [other.name for other in group if not _are_one_work(entry, other)]
        for group in groups.values()
        for entry in group
    }


def _are_one_work(one: Entry, other: Entry) -> bool:
    return one is other or (one.submission is not None and one.submission is other.submission)


def _place(row: ReportRow) -> tuple[bool, bool, bool, bool, float]:
    value = row.figure.value if row.figure else row.review.loss
    return not row.figure, row.has_failed, not row.loss, not row.review.hands, value


def _pairs(plan: Plan, done: Sequence[LegResult]) -> list[PairResult]:
    results = {result.leg.names: result for result in done if result.leg.kind == "pair"}
    pairs = []
    for number, (one, two) in enumerate(combinations(plan.entries, 2), 1):
        out, back = (
            results.get(leg.names) or LegResult(leg) for leg in pair_legs(plan, one, two, number)
        )
        if len(out.hands) or len(back.hands):
            pairs.append(PairResult(out, back, plan.margin))
    return pairs


def _pairs_row(
    plan: Plan, name: str, sides: Sequence[PairResult], set_apart: Faults | None
) -> ReportRow:
    reviews = {side.opponent: side.out.review for side in sides if side.out.review}
    mistakes = [(other, move) for other, review in reviews.items() for move in review.mistakes]
    return ReportRow(
        name,
        faults=set_apart or total_faults([faults for side in sides for _, faults in side.legs]),
        review=sum(reviews.values(), Review(plan.game)),
        mistakes=sorted(mistakes, key=lambda item: -item[1].cost)[:MOST_MISTAKES],
        score=sum((side.score for side in sides), NO_SCORE),
        legs_forfeited=sum(len(side.forfeits) for side in sides),
        against={side.opponent: side.figure for side in sides},
    )


def _standings(plan: Plan, rows: Sequence[ReportRow]) -> list[ReportRow]:
    has_bets = VARIANTS[plan.game].has_bets

    def value(row: ReportRow) -> float:
        return row.score.chips_per_100 if has_bets else row.score.share

    ranked, estimates = [], []
    for row in sorted(rows, key=value, reverse=True):
        # A bot's pairs are equally long, and on deals of their own: its figure is their mean.
        own = row.against.values()
        middle = sum(one.low + one.high for one in own) / 2 / len(own)
        margin = hypot(*(one.high - one.low for one in own)) / 2 / len(own)
        low, high = middle - margin, middle + margin
        if not has_bets:
            low, high = max(0, low), min(1, high)
        ranked.append(replace(row, figure=Estimate(value(row), low, high)))
        # In their own pair one bot's luck is the other's loss, which widens their difference.
        margin *= sqrt(1 + 1 / len(own))
        estimates.append(Estimate(middle, middle - margin, middle + margin))
    return [replace(row, tier=tier) for row, tier in zip(ranked, tiers_of(estimates), strict=True)]
