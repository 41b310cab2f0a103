"""Results as CSV."""

import csv
from collections.abc import Sequence
from typing import TextIO

from drawpoker.server.contest.results import Pairing


def write_csv(file: TextIO, pairings: Sequence[Pairing]) -> None:
    writer = csv.writer(file)
    writer.writerow(
        [
            *("player_1", "player_2", "hands", "wins_1", "wins_2", "ties", "score", "low", "high"),
            *("timeouts_1", "timeouts_2", "illegal_1", "illegal_2", "forfeits_1", "forfeits_2"),
            "verdict",
            *(
                ("chips", "chips_per_100", "chips_low", "chips_high")
                if pairings[0].has_bets
                else ()
            ),
        ]
    )
    for pairing in pairings:
        score = pairing.score
        rates = (f"{rate:.3f}" for rate in (score.chips_per_100, *score.chips_interval))
        writer.writerow(
            [
                *map(_as_text_cell, pairing.players),
                *(score.hands, *score.wins, score.ties),
                *(f"{number:.5f}" for number in (score.share, *score.interval)),
                *pairing.timeouts(),
                *pairing.illegal(),
                *pairing.legs_forfeited(),
                _as_text_cell(pairing.verdict()),
                *((score.chips, *rates) if pairing.has_bets else ()),
            ]
        )


def _as_text_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
