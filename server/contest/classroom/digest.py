"""What the pages say about an event, in one form for both kinds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from drawpoker.common.console.review_text import unit_of
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.strategy.review import Judged, Review
from drawpoker.common.text import counted
from drawpoker.server.contest.grade_report import Grades
from drawpoker.server.contest.grades import MOST_MISTAKES
from drawpoker.server.contest.referee import Conduct
from drawpoker.server.contest.results import Results, merit, standings


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass
class Entrant:
    name: str
    tier: int = 0
    figure: Estimate | None = None  # None if it is not ranked
    legs: list[Conduct] = field(default_factory=list)
    reviews: list[tuple[str, Review]] = field(default_factory=list)  # each with the opponent
    against: dict[str, Estimate] = field(default_factory=dict)

    @property
    def forfeit(self) -> Conduct | None:
        return next((leg for leg in self.legs if leg.fault), None)

    def leaks(self) -> dict[tuple[str, str], float]:
        """Return the loss per 100 hands by phase and kind of hand, greatest first."""
        hands = sum(review.hands for _, review in self.reviews)
        losses: defaultdict[tuple[str, str], float] = defaultdict(float)
        for _, review in self.reviews:
            for place, cost in review.by_place.items():
                losses[place] += 100 * cost / hands
        return dict(sorted(losses.items(), key=lambda item: -item[1]))

    def mistakes(self) -> list[tuple[str, Judged]]:
        moves = [(opponent, move) for opponent, review in self.reviews for move in review.mistakes]
        return sorted(moves, key=lambda pair: -pair[1].cost)[:MOST_MISTAKES]


@dataclass(frozen=True)
class Digest:
    game: str
    entries: Sequence[Entrant]  # best first
    about: str
    measure: str
    meaning: str
    form: str  # of a figure
    even: float | None  # the figure of a bot that neither wins nor loses; None for grades
    interrupted: bool


def digest_of_grades(grades: Grades) -> Digest:
    entries = []
    for tier, grade in grades.tiers:
        review = grade.review
        figure = None if grade.forfeit else Estimate(review.loss, *review.interval)
        entries.append(Entrant(grade.player, tier, figure, [grade.conduct], [("expert", review)]))
    return Digest(
        grades.game,
        entries,
        f"{counted(grades.hands, 'hand')} each against expert",
        "Loss",
        f"Loss is the {unit_of(grades.game)} per 100 hands that an entry's moves cost against "
        "best play. Lower is better.",
        "{:.2f}",
        None,
        grades.interrupted,
    )


def digest_of_pairs(results: Results, names: Sequence[str]) -> Digest:
    bets = VARIANTS[results.game].has_bets
    even = 0 if bets else 0.5
    rows = standings(results.pairings) if results.is_even() else []
    entries = {
        row["player"]: Entrant(row["player"], row["tier"], Estimate(merit(row), *row["interval"]))
        for row in rows
    }
    entries |= {name: Entrant(name) for name in names if name not in entries}
    for name, conduct in (results.set_apart or {}).items():
        entries[name].legs.append(conduct)
    for pairing in results.pairings:
        score = pairing.score
        value = score.chips_per_100 if bets else score.score
        low, high = score.chips_interval if bets else score.interval
        views = Estimate(value, low, high), Estimate(*(2 * even - x for x in (value, high, low)))
        for i, name in enumerate(pairing.players):
            entry, opponent = entries[name], pairing.players[1 - i]
            entry.against[opponent] = views[i]
            entry.legs += pairing.conduct(i)
            entry.reviews += [(opponent, grade.review) for grade in pairing.grades[i : i + 1]]
    hands = f"{counted(results.pairings[0].score.hands, 'hand')} for each pair" if rows else ""
    return Digest(
        results.game,
        list(entries.values()),
        hands or "no standings",
        "Chips" if bets else "Score",
        "The figure is chips won per 100 hands. Higher is better."
        if bets
        else "The score is the share of hands won, with a tie as half. Higher is better.",
        "{:+z,.1f}" if bets else "{:.1%}",
        even,
        results.interrupted,
    )
