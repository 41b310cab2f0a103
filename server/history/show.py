"""Recorded hands in words."""

from collections import Counter, defaultdict

from drawpoker.common.console.columns import tabulate
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.describe import explain, score_text
from drawpoker.common.rules.ranking import score_share
from drawpoker.common.text import counted
from drawpoker.server.history.reader import EndRecord, HandRecord, StartRecord

_JSON_FIELDS = (
    *("hand", "first", "dealt", "discards", "draws", "timed_out"),
    *("winner", "showdown", "wins", "ties"),
)


def hand_json(hand: HandRecord) -> Fields:
    fields = {name: hand.fields[name] for name in _JSON_FIELDS}
    return {"match": hand.match.place, "players": hand.match.players, **fields}


def hand_text(hand: HandRecord, style: Style) -> str:
    match, names = hand.match, _names(hand.match)
    when = match.time[:16].replace("T", " ")
    rows = [
        style.bold(f"Match {match.place}, hand {hand.hand} of {match.hands}") + f" ({when} UTC)"
    ]
    for i in (hand.first - 1, 2 - hand.first):
        if hand.discards[i]:
            move = f"exchanges {style.cards(hand.discards[i])}"
        else:
            move = "runs out of time" if hand.timed_out[i] else "keeps all five"
        rows.append(f"{names[i]} is dealt {style.cards(hand.dealt[i])} and {move}.")
        rows.append(style.hand(hand.final[i], hand.draws[i]))
    verdict = f"{names[hand.winner - 1]} wins" if hand.winner else "Tie"
    rows.append(f"{style.bold(verdict)}: {explain(*hand.final)}.")
    return "\n".join([*rows, f"Score: {_score(hand)}.", ""])


def end_text(end: EndRecord) -> str:
    if end.winner:
        verdict = f"{_names(end.match)[end.winner - 1]} wins"
        verdict += " by forfeit" if end.reason == "forfeit" else ""
    else:
        verdict = "stopped by the dealer" if end.reason == "shutdown" else "tied"
    return f"Match {end.match.place}: {verdict}. {_score(end)}.\n"


def verdict_text(totals: Fields, unfinished: list[tuple[StartRecord, int]]) -> str:
    rows = [
        f"Match {start.place} is unfinished at {played:,} of {counted(start.hands, 'hand')}. "
        "Its winners are right; without its secret, its shuffles cannot be checked."
        for start, played in unfinished
    ]
    matches = counted(totals["verified"], "match", "matches")
    rows.append(f"Verified {matches}, {counted(totals['hands'], 'hand')}.")
    if not totals["ok"]:
        matches = counted(totals["false"], "false match", "false matches")
        rows.append(f"FAILED: {matches}, {counted(totals['damaged_lines'], 'damaged line')}.")
    return "\n".join(rows)


def _names(match: StartRecord) -> list[str]:
    one, two = match.players
    return [one, two] if one != two else [f"{one} (seat 1)", f"{two} (seat 2)"]


def _score(record: HandRecord | EndRecord) -> str:
    return score_text(_names(record.match), record.wins, record.ties)


class Summary:
    """Totals by player's name."""

    def __init__(self) -> None:
        self._players: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, record: HandRecord | EndRecord) -> None:
        for seat, name in enumerate(_names(record.match), 1):
            totals = self._players[name]
            # An abandoned hand is lost, or leaving on bad cards would pay.
            if isinstance(record, HandRecord) or record.abandons_a_hand():
                totals["Hands"] += 1
                totals[{0: "Tied", seat: "Won"}.get(record.winner, "Lost")] += 1
            if isinstance(record, EndRecord):
                totals["Matches"] += 1
                totals["Matches won"] += record.winner == seat
                totals["Forfeits"] += record.reason == "forfeit" and record.winner != seat

    def text(self) -> str:
        heads = ["Hands", "Won", "Tied", "Lost", "Matches", "Matches won", "Forfeits"]
        rows = [["Player", "Score", *heads]]
        for name, totals in sorted(self._players.items(), key=lambda item: -_share(item[1])):
            score = f"{_share(totals):.1%}" if totals["Hands"] else "-"
            rows.append([name, score, *(f"{totals[head]:,}" for head in heads)])
        return tabulate(rows) if self._players else "No hands are recorded."


def _share(totals: Counter[str]) -> float:
    return score_share(totals["Won"], totals["Tied"], totals["Hands"] or 1)
