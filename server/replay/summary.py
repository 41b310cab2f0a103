"""Totals by player's name, for each game apart."""

from collections import defaultdict
from collections.abc import Mapping

from drawpoker.common.console.columns import tabulate
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.score import (
    NO_SCORE,
    Score,
    Totals,
    abandoned_chips,
    hand_score,
    match_totals,
)
from drawpoker.common.rules.words import rate_text, signed
from drawpoker.server.replay.lines import EndLine, HandLine, StartLine
from drawpoker.server.replay.show import seat_names


class Summary:
    def __init__(self) -> None:
        self._games: dict[str, defaultdict[str, Totals]] = {}
        self._last_hands: dict[StartLine, int] = {}

    def add(self, line: HandLine | EndLine) -> None:
        if isinstance(line, HandLine):
            self._last_hands[line.match] = line.hand
            score = hand_score(line.record.winner or 0, line.record.won)
            both = [Totals(score.for_seat(seat)) for seat in (1, 2)]
        else:
            score = _abandoned_hand(line, self._last_hands.pop(line.match, 0) + 1)
            both = [match_totals(score, seat, line.winner, line.reason) for seat in (1, 2)]
        players = self._games.setdefault(line.match.game, defaultdict(Totals))
        for name, totals in zip(seat_names(line.match), both, strict=True):
            players[name] += totals

    def text(self) -> str:
        tables = [_table(game, self._games[game]) for game in VARIANTS if game in self._games]
        return "\n\n".join(tables) or "No hands are recorded."


def _abandoned_hand(end: EndLine, hand: int) -> Score:
    """A hand that a forfeit cuts short is lost, or leaving on bad cards would pay."""
    if not end.abandons_a_hand():
        return NO_SCORE
    loser = 2 if end.winner == 1 else 1
    return Score(0, 1, 0, -abandoned_chips(end.match.game, end.spot, loser, hand)).for_seat(loser)


def _table(game: str, players: Mapping[str, Totals]) -> str:
    has_bets = VARIANTS[game].has_bets

    def rate(name: str) -> float:
        score = players[name].score
        return score.chips_per_100 if has_bets else score.share if score.hands else 0

    heads = (
        ["Chips per 100", "Chips", "Hands"]
        if has_bets
        else ["Score", "Hands", "Won", "Tied", "Lost"]
    )
    rows = [["Player", *heads, "Matches", "Matches won", "Forfeits"]]
    for name in sorted(players, key=rate, reverse=True):
        totals, score = players[name], players[name].score
        row = [name, rate_text(score, game) if score.hands else "-"]
        if has_bets:
            row += [signed(score.chips), f"{score.hands:,}"]
        else:
            row += [f"{count:,}" for count in (score.hands, score.wins, score.ties, score.losses)]
        rows.append(row + [f"{n:,}" for n in (totals.matches, totals.matches_won, totals.forfeits)])
    return tabulate(rows)
