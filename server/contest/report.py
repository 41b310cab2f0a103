"""The results of an event, as text and as JSON."""

import textwrap
from collections.abc import Sequence

from drawpoker.common.console.columns import columns, tabulate
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.words import signed
from drawpoker.common.strategy.score import Outcome
from drawpoker.common.text import counted
from drawpoker.server.contest.referee import Conduct
from drawpoker.server.contest.results import Pairing, Results, merit, standings
from drawpoker.server.contest.tables import TERMINAL_COLUMNS, fitted_table


def report_json(results: Results) -> Fields:
    return {
        "seed": str(results.seed),  # 128 bits do not fit the numbers of most JSON readers
        "game": results.game,
        "interrupted": results.interrupted,
        "pairings": [
            {
                "players": pairing.players,
                "hands": pairing.score.hands,
                "wins": pairing.score.wins,
                "ties": pairing.score.ties,
                "score": pairing.score.score,
                "interval": pairing.score.interval,
                "timeouts": pairing.timeouts(),
                "illegal_moves": pairing.illegal(),
                "first_illegal_moves": pairing.first_illegal(),
                "forfeits": pairing.forfeits(),
                "verdict": pairing.verdict(),
                **(_chips_json(pairing.score) if pairing.has_bets else {}),
            }
            for pairing in results.pairings
        ],
        "standings": standings(results.pairings) if results.is_even() else [],
        "set_apart": [
            {"player": name, "reason": conduct.reason(), "output": conduct.output}
            for name, conduct in (results.set_apart or {}).items()
        ],
    }


def _chips_json(score: Outcome) -> Fields:
    return {
        "chips": score.chips,
        "chips_per_100": score.chips_per_100,
        "chips_interval": score.chips_interval,
    }


def report_text(results: Results) -> str:
    pairings = results.pairings
    so_far = "These are the results so far." if pairings else "No hand was finished."
    parts = [f"Interrupted. {so_far}"] if results.interrupted else []
    is_class = results.set_apart is not None
    if (results.pairs > 1 or is_class) and results.is_even():
        parts.append(_standings_text(pairings))
    elif results.pairs > 1 and pairings:
        parts.append("There are no standings: the bots have not all played the same schedule.")
    elif not results.pairs:
        parts.append("There are no standings: fewer than two entries played without a forfeit.")
    parts += [_apart_text(*item) for item in (results.set_apart or {}).items()]
    shown: set[tuple[str, str]] = set()
    if not (is_class and results.is_even()):  # a class has hundreds of pairs
        parts += [_pairing_text(pairing, shown) for pairing in pairings]
    return "\n\n".join([*parts, f"Seed: {results.seed}"])


def _apart_text(name: str, conduct: Conduct) -> str:
    output = (f"  | {line}" for line in conduct.output.splitlines())
    return "\n".join([f"{name} is set apart: it {conduct.reason()}.", *output])


def _pairing_text(pairing: Pairing, shown: set[tuple[str, str]]) -> str:
    """`shown` gathers each player's error output, so that the same is printed once."""
    score, (one, two) = pairing.score, pairing.players
    heads = ["Chips", "Per 100"] if pairing.has_bets else ["Wins", "Ties", "Losses", "Score"]
    rows = [["", *heads, "95% interval", "Time-outs", "Illegal"]]
    for i, name in enumerate(pairing.players):
        faults = (f"{numbers[i]:,}" for numbers in (pairing.timeouts(), pairing.illegal()))
        rows.append([name, *(_chip_cells if pairing.has_bets else _hand_cells)(score, i), *faults])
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


def _hand_cells(score: Outcome, i: int) -> list[str]:
    share, (low, high) = score.score, score.interval
    if i:
        share, low, high = 1 - share, 1 - high, 1 - low
    tally = (f"{number:,}" for number in (score.wins[i], score.ties, score.wins[1 - i]))
    return [*tally, f"{share:.2%}", f"{low:.2%}-{high:.2%}"]


def _chip_cells(score: Outcome, i: int) -> list[str]:
    sign = -1 if i else 1
    low, high = sorted(sign * end for end in score.chips_interval)
    return [
        signed(sign * score.chips),
        f"{sign * score.chips_per_100:+z,.1f}",
        f"{low:+z,.1f} to {high:+z,.1f}",
    ]


def _standings_text(pairings: Sequence[Pairing]) -> str:
    order, bets = standings(pairings), pairings[0].has_bets
    cells = {}
    for pairing in pairings:
        mark, score = " " if pairing.better() else "?", pairing.score
        for players, sign in ((pairing.players, 1), (pairing.players[::-1], -1)):
            share = score.score if sign == 1 else 1 - score.score
            cells[players] = (
                f"{sign * score.chips_per_100:+z,.1f}" if bets else f"{share:.1%}"
            ) + mark
    rows = [
        ["", "Standings", "Tier", "Per 100" if bets else "Score", "95% interval", "Forfeited legs"]
    ]
    cross = [["", "Cross-table", *(f"{place} " for place in range(1, len(order) + 1))]]
    form, between = ("{:+z,.1f}", " to ") if bets else ("{:.2%}", "-")
    for place, row in enumerate(order, 1):
        name = row["player"]
        figures = form.format(merit(row)), between.join(map(form.format, row["interval"]))
        rank = 1 + sum(merit(other) > merit(row) for other in order)
        rows.append([str(rank), name, str(row["tier"]), *figures, f"{row['forfeits']:,}"])
        cross.append([str(place), name, *(cells.get((name, b["player"]), "- ") for b in order)])
    text = f"{fitted_table(rows)}\nBots in one tier cannot be told from the best of that tier."
    if max(map(columns, (table := fitted_table(cross)).splitlines())) > TERMINAL_COLUMNS:
        return f"{text}\nThe cross-table is too wide to show here; --report draws it."
    what = "chips per 100" if bets else "score"
    key = f"Each cell is the row's {what} against the column; ? is too close to call."
    return f"{text}\n\n{table}\n{key}"
