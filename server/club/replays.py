"""Keep a hand as its steps, and deal a finished match again from those and its secret."""

import json
from collections.abc import Iterable, Iterator
from hashlib import sha256

from drawpoker.common.match.events import BetMade, CardsDrawn, Event, Terms, TurnDue
from drawpoker.common.match.match import Match
from drawpoker.common.match.record import replay
from drawpoker.common.protocol.fields import from_hex, hex_pair
from drawpoker.common.protocol.framing import Fields, to_json
from drawpoker.common.rules.game import Game, Move
from drawpoker.common.rules.score import NO_SCORE, Score
from drawpoker.server.club.database import Database
from drawpoker.server.replay.lines import HandLine
from drawpoker.server.store.steps import redo


def steps_of(hand: HandLine) -> str:
    steps: list[tuple[str, object]] = []
    bets = 0
    for seat, move in replay(hand.record, Game(hand.record.deck(), hand.match.game)):
        is_bet = isinstance(move, str)
        is_late = bets in hand.late_bets if is_bet else hand.timed_out[seat - 1]
        steps.append(("late", None) if is_late else ("bet" if is_bet else "exchange", move))
        bets += is_bet
    return to_json(steps)


def dealt_again(
    db: Database, place: int, start: Fields, end: Fields, first: int, last: int
) -> list[Event]:
    """Return all that happened in these hands. `start` and `end` are the history's records."""
    rows = db.execute(
        """SELECT hand, score, steps FROM hands WHERE place = ? AND hand BETWEEN ? AND ?
        ORDER BY hand""",
        [place, first - 1, last],
    ).fetchall()
    before = [Score(*json.loads(score)) for hand, score, _ in rows if hand < first and score]
    if not (rows := [row for row in rows if row[0] >= first]):
        return []
    entropy = hex_pair(end["entropy"])
    one, two = (value and sha256(value).digest() for value in entropy)
    agreed = start["game"], ("", ""), start["hands"], False, None
    terms = Terms(0, None, *agreed, from_hex(end["secret"]), (one, two))
    match = Match(terms, before[0] if before else NO_SCORE)
    events = match.start()
    for seat, value in enumerate(entropy, 1):
        events += match.give_entropy(seat, value) if value else []
    for _, _, steps in rows:
        for step in json.loads(steps):
            events += redo(match, *step)
    return [event for event in events if first <= _hand_of(event) <= rows[-1][0]]


def _hand_of(event: Event) -> int:
    return int(getattr(getattr(event, "deal", event), "hand", 0))


def moves_in(events: Iterable[Event]) -> Iterator[tuple[TurnDue, Move]]:
    for event in events:
        if isinstance(event, TurnDue):
            turn = event
        elif isinstance(event, BetMade):
            yield turn, event.action
        elif isinstance(event, CardsDrawn):
            yield turn, tuple(card for card in turn.cards if card in event.discard)
