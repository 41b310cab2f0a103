"""The results of an event: each pairing, and the standings."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import hypot, sqrt

from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.ranking import score_share
from drawpoker.common.strategy.score import Outcome, score_legs
from drawpoker.server.contest.grades import Grade, tiers_of
from drawpoker.server.contest.referee import Conduct, LegResult


@dataclass
class Pairing:
    """The first player has seat 1 in the first leg, and seat 2 in the second."""

    players: tuple[str, str]
    legs: tuple[LegResult, LegResult] = field(default_factory=lambda: (LegResult(), LegResult()))
    game: str = "draw"
    margin: float | None = None  # with --until-clear: points of the score, or chips per 100
    grades: Sequence[Grade] = ()  # with --report: each player's moves in its leg in seat 1

    @property
    def has_bets(self) -> bool:
        return VARIANTS[self.game].has_bets

    @cached_property
    def score(self) -> Outcome:
        return score_legs(*self.legs, running=self.margin is not None)

    def conduct(self, player: int) -> tuple[Conduct, Conduct]:
        return self.legs[0].seats[player], self.legs[1].seats[1 - player]

    def timeouts(self) -> list[int]:
        return [sum(leg.timeouts for leg in self.conduct(player)) for player in (0, 1)]

    def illegal(self) -> list[int]:
        return [sum(leg.illegal for leg in self.conduct(player)) for player in (0, 1)]

    def first_illegal(self) -> list[str | None]:
        legs = map(self.conduct, (0, 1))
        return [out.first_illegal or back.first_illegal for out, back in legs]

    def legs_forfeited(self) -> list[int]:
        return [sum(bool(leg.fault) for leg in self.conduct(player)) for player in (0, 1)]

    def forfeits(self) -> list[Fields]:
        return [
            {
                "player": name,
                "leg": leg + 1,
                "hands": self.legs[leg].forfeited,
                "reason": conduct.reason(),
                "output": conduct.output,
            }
            for player, name in enumerate(self.players)
            for leg, conduct in enumerate(self.conduct(player))
            if conduct.fault
        ]

    def lead(self, outcome: Outcome) -> tuple[float, float]:
        """Return the interval of the first player's lead, in points or in chips per 100."""
        low, high = outcome.interval
        return outcome.chips_interval if self.has_bets else (100 * low - 50, 100 * high - 50)

    def better(self) -> int:
        """Return 1 or 2 for the player who is better beyond the interval, or 0."""
        low, high = self.lead(self.score)
        return 1 if low > 0 else 2 if high < 0 else 0

    def is_clear(self, outcome: Outcome) -> bool:
        low, high = self.lead(outcome)
        return low > 0 or high < 0 or max(-low, high) <= (self.margin or 0)

    def verdict(self) -> str:
        if not self.better() and self.margin is not None and self.is_clear(self.score):
            verdict = (
                f"equal within {self.margin:g} {'chips per 100' if self.has_bets else 'points'}"
            )
        elif not self.better():
            verdict = "too close to call"
        else:
            better, worse = self.players if self.better() == 1 else self.players[::-1]
            verdict = f"{better} beats {worse}"
        return verdict + (", counting forfeited hands" if self.forfeits() else "")


@dataclass(frozen=True)
class Results:
    pairings: Sequence[Pairing]  # those that finished a hand
    pairs: int  # how many were to play
    seed: int
    interrupted: bool
    game: str = "draw"
    set_apart: Mapping[str, Conduct] | None = None  # in a class: who forfeited, and how

    def is_even(self) -> bool:
        """Has every bot met every other, for as many hands? Only then can they be ranked."""
        lengths = {pairing.score.hands for pairing in self.pairings}
        return len(self.pairings) == self.pairs and len(lengths) == 1


def standings(pairings: Sequence[Pairing]) -> list[Fields]:
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    intervals = defaultdict(list)
    for pairing in pairings:
        score = pairing.score
        low, high = score.chips_interval if pairing.has_bets else score.interval
        for i, name in enumerate(pairing.players):
            whole = 0 if pairing.has_bets else 1  # that the two players' figures add up to
            intervals[name].append((whole - high, whole - low) if i else (low, high))
            totals[name].update(wins=score.wins[i], ties=score.ties, losses=score.wins[1 - i])
            totals[name].update(forfeits=pairing.legs_forfeited()[i])
            if pairing.has_bets:
                totals[name].update(chips=-score.chips if i else score.chips)
    rows: list[Fields] = []
    for name, total in totals.items():
        hands = total["wins"] + total["ties"] + total["losses"]
        share = score_share(total["wins"], total["ties"], hands)
        rows.append({"player": name, "score": share, **total})
        if "chips" in total:
            rows[-1]["chips_per_100"] = 100 * total["chips"] / hands
    rows.sort(key=merit, reverse=True)
    estimates = []
    for row in rows:
        # A bot's pairings are equally long, and on deals of their own: its figure is their mean.
        own = intervals[row["player"]]
        value = sum(low + high for low, high in own) / 2 / len(own)
        margin = hypot(*(high - low for low, high in own)) / 2 / len(own)
        low, high = value - margin, value + margin
        row["interval"] = (low, high) if "chips" in row else (max(0, low), min(1, high))
        # In their own pairing one bot's luck is the other's loss, which widens their difference.
        estimates.append((value, margin * sqrt(1 + 1 / len(own))))
    return [{**row, "tier": tier} for row, tier in zip(rows, tiers_of(estimates), strict=True)]


def merit(row: Fields) -> float:
    """Return what a row of the standings is ranked by."""
    return float(row["chips_per_100" if "chips" in row else "score"])
