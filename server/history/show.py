"""Recorded hands in words."""

from drawpoker.common.console.style import Style
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import steps_of
from drawpoker.common.rules.shuffle import seat_of
from drawpoker.common.rules.words import action_text, chips_text, explain, score_text
from drawpoker.common.text import counted
from drawpoker.server.history.records import EndRecord, HandRecord, StartRecord

_JSON_FIELDS = (
    *("hand", "first", "dealt", "discards", "draws", "timed_out"),
    *("winner", "showdown", "wins", "ties"),
)


def hand_json(hand: HandRecord) -> Fields:
    fields = {name: hand.fields[name] for name in _JSON_FIELDS}
    if hand.match.has_bets:
        fields |= {name: hand.fields[name] for name in ("betting", "late_bets", "won", "chips")}
    match = hand.match
    return {"match": match.place, "players": match.players, "game": match.game, **fields}


def hand_text(hand: HandRecord, style: Style) -> str:
    match, names = hand.match, seat_names(hand.match)
    when = match.time[:16].replace("T", " ")
    rows = [
        style.bold(f"Match {match.place}, hand {hand.hand} of {match.hands}") + f" ({when} UTC)"
    ]
    order = hand.first - 1, 2 - hand.first
    if match.has_bets:
        for i, blind in zip(order, ("big", "small"), strict=True):
            rows.append(f"{names[i]} has the {blind} blind, and {style.cards(hand.dealt[i])}.")
    rows += _round_text(hand, False)
    for i in order if hand.spot.after_draw else ():
        if hand.discards[i]:
            move = f"exchanges {style.cards(hand.discards[i])}"
        else:
            move = "runs out of time" if hand.timed_out[i] else "keeps all five"
        dealt = "" if match.has_bets else f"is dealt {style.cards(hand.dealt[i])} and "
        rows.append(f"{names[i]} {dealt}{move}.")
        rows.append(style.hand(hand.final(i + 1), hand.draws[i]))
    rows += _round_text(hand, True)
    verdict = f"{names[hand.winner - 1]} wins" if hand.winner else "Tie"
    if chips := max(hand.won):
        verdict += f" {counted(chips, 'chip')}"
    why = f": {explain(*hand.showdown)}" if hand.showdown else ""
    return "\n".join([*rows, f"{style.bold(verdict)}{why}.", f"Score: {_score(hand)}.", ""])


def _round_text(hand: HandRecord, after_draw: bool) -> list[str]:
    names = seat_names(hand.match)
    actions = [
        action_text(names[seat_of(spot.player, hand.hand) - 1], spot, action)
        + (" (out of time)." if place in hand.late_bets else ".")
        for place, (spot, action) in enumerate(steps_of(hand.spot.betting))
        if spot.after_draw == after_draw
    ]
    return [" ".join(actions)] if actions else []


def end_text(end: EndRecord) -> str:
    if end.winner:
        verdict = f"{seat_names(end.match)[end.winner - 1]} wins"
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


def seat_names(match: StartRecord) -> list[str]:
    one, two = match.players
    return [one, two] if one != two else [f"{one} (seat 1)", f"{two} (seat 2)"]


def _score(record: HandRecord | EndRecord) -> str:
    names, score = seat_names(record.match), record.score
    if record.match.has_bets:
        return chips_text(names, score.chips[0])
    return score_text(names, score.wins, score.ties)
