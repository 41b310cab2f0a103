"""Recorded hands in words."""

from datetime import datetime, timedelta

from drawpoker.common.console.style import Style
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import steps_of
from drawpoker.common.rules.shuffle import seat_of
from drawpoker.common.rules.words import bet_text, ending_text, explain, score_text, winner_text
from drawpoker.common.text import counted, quoted
from drawpoker.server.replay.lines import EndLine, HandLine, StartLine

_JSON_FIELDS = (
    "hand",
    "first",
    "dealt",
    "discards",
    "draws",
    "timed_out",
    "winner",
    "showdown",
    "wins",
    "ties",
)


def hand_json(hand: HandLine) -> Fields:
    fields = {name: hand.fields[name] for name in _JSON_FIELDS}
    if hand.match.has_bets:
        fields |= {name: hand.fields[name] for name in ("betting", "late_bets", "won", "chips")}
    match = hand.match
    return {"match": match.place, "players": match.players, "game": match.game, **fields}


def hand_text(hand: HandLine, style: Style) -> str:
    match, names = hand.match, seat_names(hand.match)
    title = style.bold(f"Match {match.place}, hand {hand.hand} of {match.hands}")
    rows = [f"{title} ({_time_text(match.time)})"]
    record, order = hand.record, (hand.first - 1, 2 - hand.first)
    dealt = [style.cards(known.dealt) for known in record.seats]
    if match.has_bets:
        for i, blind in zip(order, ("big", "small"), strict=True):
            rows.append(f"{names[i]} has the {blind} blind, and {dealt[i]}.")
    rows += _round_text(hand, after_draw=False)
    for i in order if hand.spot.after_draw else ():
        if hand.discards[i]:
            move = f"exchanges {style.cards(hand.discards[i])}"
        else:
            move = "runs out of time" if hand.timed_out[i] else "keeps all five"
        if not match.has_bets:
            move = f"is dealt {dealt[i]} and {move}"
        rows += [f"{names[i]} {move}.", style.hand(record.seats[i].final, record.seats[i].new)]
    rows += _round_text(hand, after_draw=True)
    verdict = winner_text(names, record.winner or 0, max(hand.won))
    one, two = record.seats
    why = "" if hand.spot.folded else f": {explain(one.final, two.final)}"
    return "\n".join([*rows, f"{style.bold(verdict)}{why}.", f"Score: {_score(hand)}.", ""])


def _time_text(time: str) -> str:
    try:
        moment = datetime.fromisoformat(time)
        return f"{moment - (moment.utcoffset() or timedelta()):%Y-%m-%d %H:%M} UTC"
    except (ValueError, OverflowError):
        return f"at {quoted(time)}"


def _round_text(hand: HandLine, after_draw: bool) -> list[str]:
    names, actions = seat_names(hand.match), []
    for place, (spot, action) in enumerate(steps_of(hand.spot.betting)):
        if spot.after_draw == after_draw:
            name = names[seat_of(spot.player, hand.hand) - 1]
            actions.append(bet_text(name, spot.after(action).betting, place in hand.late_bets))
    return [" ".join(actions)] if actions else []


def end_text(end: EndLine) -> str:
    verdict = ending_text(seat_names(end.match), end.reason, end.winner)
    note = ", counting forfeited hands" if end.reason == "forfeit" else ""
    return f"Match {end.match.place}: {verdict}. {_score(end)}{note}.\n"


def verdict_text(totals: Fields, unfinished: list[tuple[StartLine, int]]) -> str:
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


def seat_names(match: StartLine) -> list[str]:
    one, two = match.players
    return [one, two] if one != two else [f"{one} (seat 1)", f"{two} (seat 2)"]


def _score(record: HandLine | EndLine) -> str:
    return score_text(seat_names(record.match), record.score.for_seat(1), record.match.game)
