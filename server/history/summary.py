"""Totals by player's name, for each game apart."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from drawpoker.common.console.columns import tabulate
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.ranking import score_share
from drawpoker.common.rules.score import abandoned_chips
from drawpoker.common.rules.words import signed
from drawpoker.server.history.records import EndRecord, HandRecord, StartRecord
from drawpoker.server.history.show import seat_names


class Summary:
    def __init__(self) -> None:
        self._games: dict[str, defaultdict[str, Counter[str]]] = {}
        self._last_hands: dict[StartRecord, int] = {}

    def add(self, record: HandRecord | EndRecord) -> None:
        start = record.match
        players = self._games.setdefault(start.game, defaultdict(Counter))
        if isinstance(record, HandRecord):
            self._last_hands[start] = record.hand
            won = record.won
        else:
            hand, loser = self._last_hands.pop(start, 0) + 1, 2 if record.winner == 1 else 1
            lost = abandoned_chips(VARIANTS[start.game], record.spot, loser, hand)
            won = (-lost, lost) if loser == 1 else (lost, -lost)
        for seat, name in enumerate(seat_names(start), 1):
            totals = players[name]
            # An abandoned hand is lost, or leaving on bad cards would pay.
            if isinstance(record, HandRecord) or record.abandons_a_hand():
                totals["Hands"] += 1
                totals[{0: "Tied", seat: "Won"}.get(record.winner, "Lost")] += 1
                totals["Chips"] += won[seat - 1]
            if isinstance(record, EndRecord):
                totals["Matches"] += 1
                totals["Matches won"] += record.winner == seat
                totals["Forfeits"] += record.reason == "forfeit" and record.winner != seat

    def text(self) -> str:
        tables = [
            (_chips_table if variant.has_bets else _hands_table)(self._games[game])
            for game, variant in VARIANTS.items()
            if game in self._games
        ]
        return "\n\n".join(tables) or "No hands are recorded."


def _hands_table(players: Mapping[str, Counter[str]]) -> str:
    def share(totals: Counter[str]) -> float:
        return score_share(totals["Won"], totals["Tied"], totals["Hands"] or 1)

    heads = ["Hands", "Won", "Tied", "Lost", "Matches", "Matches won", "Forfeits"]
    rows = [["Player", "Score", *heads]]
    for name, totals in sorted(players.items(), key=lambda item: -share(item[1])):
        score = f"{share(totals):.1%}" if totals["Hands"] else "-"
        rows.append([name, score, *(f"{totals[head]:,}" for head in heads)])
    return tabulate(rows)


def _chips_table(players: Mapping[str, Counter[str]]) -> str:
    def rate(totals: Counter[str]) -> float:
        return 100 * totals["Chips"] / (totals["Hands"] or 1)

    heads = ["Hands", "Matches", "Matches won", "Forfeits"]
    rows = [["Player", "Chips per 100", "Chips", *heads]]
    for name, totals in sorted(players.items(), key=lambda item: -rate(item[1])):
        score = f"{rate(totals):+,.1f}" if totals["Hands"] else "-"
        rows.append(
            [name, score, signed(totals["Chips"]), *(f"{totals[head]:,}" for head in heads)]
        )
    return tabulate(rows)
