"""The results of an event, as text, JSON and CSV."""

import csv
import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TextIO

from drawpoker.common.console.columns import tabulate
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.ranking import score_share
from drawpoker.common.text import counted
from drawpoker.server.contest.referee import Conduct, LegResult
from drawpoker.server.contest.score import PairScore, score_legs


@dataclass
class Pairing:
    """The first player has seat 1 in the first leg, and seat 2 in the second."""

    players: tuple[str, str]
    legs: tuple[LegResult, LegResult] = field(default_factory=lambda: (LegResult(), LegResult()))

    @cached_property
    def score(self) -> PairScore:
        return score_legs(self.legs[0].winners, self.legs[1].winners)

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

    def verdict(self) -> str:
        if self.score.too_close:
            verdict = "too close to call"
        else:
            better, worse = self.players if self.score.interval[0] > 0.5 else self.players[::-1]
            verdict = f"{better} beats {worse}"
        return verdict + (", counting forfeited hands" if self.forfeits() else "")


@dataclass(frozen=True)
class Results:
    pairings: Sequence[Pairing]  # those that finished a hand
    pairs: int  # how many were to play
    seed: int
    interrupted: bool

    def is_even(self) -> bool:
        """Has every bot met every other, for as many hands? Only then can they be ranked."""
        lengths = {pairing.score.hands for pairing in self.pairings}
        return len(self.pairings) == self.pairs and len(lengths) == 1


def standings(pairings: Sequence[Pairing]) -> list[Fields]:
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pairing in pairings:
        score = pairing.score
        for i, name in enumerate(pairing.players):
            totals[name].update(wins=score.wins[i], ties=score.ties, losses=score.wins[1 - i])
            totals[name].update(forfeits=pairing.legs_forfeited()[i])
    rows: list[Fields] = []
    for name, total in totals.items():
        hands = total["wins"] + total["ties"] + total["losses"]
        share = score_share(total["wins"], total["ties"], hands)
        rows.append({"player": name, "score": share, **total})
    return sorted(rows, key=lambda row: -row["score"])


def report_json(results: Results) -> Fields:
    return {
        "seed": str(results.seed),  # 128 bits do not fit the numbers of most JSON readers
        "interrupted": results.interrupted,
        "pairings": [
            {
                "players": pairing.players,
                "hands": pairing.score.hands,
                "wins": pairing.score.wins,
                "ties": pairing.score.ties,
                "score": pairing.score.share,
                "interval": pairing.score.interval,
                "timeouts": pairing.timeouts(),
                "illegal_moves": pairing.illegal(),
                "first_illegal_moves": pairing.first_illegal(),
                "forfeits": pairing.forfeits(),
                "verdict": pairing.verdict(),
            }
            for pairing in results.pairings
        ],
        "standings": standings(results.pairings) if results.is_even() else [],
    }


def report_text(results: Results) -> str:
    pairings = results.pairings
    so_far = "These are the results so far." if pairings else "No hand was finished."
    parts = [f"Interrupted. {so_far}"] if results.interrupted else []
    shown: set[tuple[str, str]] = set()
    parts += [_pairing_text(pairing, shown) for pairing in pairings]
    if results.pairs > 1 and results.is_even():
        parts.append(_standings_text(pairings))
    elif results.pairs > 1 and pairings:
        parts.append("There are no standings: the bots have not all played the same schedule.")
    return "\n\n".join([*parts, f"Seed: {results.seed}"])


def _pairing_text(pairing: Pairing, shown: set[tuple[str, str]]) -> str:
    """`shown` gathers each player's error output, so that the same is printed once."""
    score, (one, two) = pairing.score, pairing.players
    rows = [["", "Wins", "Ties", "Losses", "Score", "95% interval", "Time-outs", "Illegal"]]
    low, high = score.interval
    for i, (share, a, b) in enumerate(
        [(score.share, low, high), (1 - score.share, 1 - high, 1 - low)]
    ):
        tally = (f"{number:,}" for number in (score.wins[i], score.ties, score.wins[1 - i]))
        faults = (f"{numbers[i]:,}" for numbers in (pairing.timeouts(), pairing.illegal()))
        rows.append([pairing.players[i], *tally, f"{share:.2%}", f"{a:.2%}-{b:.2%}", *faults])
    lines = [f"{one} against {two}, {counted(score.hands, 'hand')}", tabulate(rows)]
    for name, move in zip(pairing.players, pairing.first_illegal(), strict=True):
        if move:
            lines.append(f"{name}'s first illegal move, {move}.")
    for forfeit in pairing.forfeits():
        hands = counted(forfeit["hands"], "hand")
        lines.append(
            f"{forfeit['player']} forfeits {hands} of leg {forfeit['leg']}: it {forfeit['reason']}."
        )
        if forfeit["output"] and (forfeit["player"], forfeit["output"]) not in shown:
            shown.add((forfeit["player"], forfeit["output"]))
            lines.append(textwrap.indent(forfeit["output"], "  | ", lambda line: True))
    return "\n".join([*lines, f"Verdict: {pairing.verdict()}."])


def _standings_text(pairings: Sequence[Pairing]) -> str:
    order = standings(pairings)
    shares = {}
    for pairing in pairings:
        mark = "?" if pairing.score.too_close else " "
        shares[pairing.players] = f"{pairing.score.share:.1%}{mark}"
        shares[pairing.players[1], pairing.players[0]] = f"{1 - pairing.score.share:.1%}{mark}"
    rows = [["", "Standings", "Score", "Wins", "Ties", "Losses", "Forfeited legs"]]
    cross = [["", "Cross-table", *(f"{place} " for place in range(1, len(order) + 1))]]
    for place, row in enumerate(order, 1):
        name = row["player"]
        tally = (f"{row[column]:,}" for column in ("wins", "ties", "losses", "forfeits"))
        rank = 1 + sum(other["score"] > row["score"] for other in order)
        rows.append([str(rank), name, f"{row['score']:.2%}", *tally])
        cross.append([str(place), name, *(shares.get((name, b["player"]), "- ") for b in order)])
    key = "Each cell is the row's score against the column; ? marks one too close to call."
    return f"{tabulate(rows, left=[1])}\n\n{tabulate(cross, left=[1])}\n{key}"


def write_csv(file: TextIO, pairings: Sequence[Pairing]) -> None:
    writer = csv.writer(file)
    writer.writerow(
        [
            *("player_1", "player_2", "hands", "wins_1", "wins_2", "ties", "score", "low", "high"),
            *("timeouts_1", "timeouts_2", "illegal_1", "illegal_2", "forfeits_1", "forfeits_2"),
            "verdict",
        ]
    )
    for pairing in pairings:
        score = pairing.score
        writer.writerow(
            [
                *map(_as_text_cell, pairing.players),
                *(score.hands, *score.wins, score.ties),
                *(f"{number:.5f}" for number in (score.share, *score.interval)),
                *pairing.timeouts(),
                *pairing.illegal(),
                *pairing.legs_forfeited(),
                _as_text_cell(pairing.verdict()),
            ]
        )


def _as_text_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
