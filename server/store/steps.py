"""The steps of a match as they are stored, and the one way to make them happen again."""

from collections.abc import Iterable
from typing import Any

from drawpoker.common.match.events import BetMade, CardsDrawn, EntropyGiven, Event, MatchEnded
from drawpoker.common.match.match import Match
from drawpoker.common.protocol.fields import from_hex


def step_of(event: Event) -> str | None:
    """Return the step that makes an event happen again, unless it follows from an earlier one."""
    match event:
        case CardsDrawn(timed_out=True) | BetMade(timed_out=True):
            return '"late",null'
        case CardsDrawn():
            return f'"exchange",{list(event.discard)}'
        case BetMade():
            return f'"bet","{event.action}"'
        case EntropyGiven():
            return f'"entropy",[{event.seat},"{event.value.hex()}"]'
        case MatchEnded(reason="forfeit"):
            return f'"forfeit",[{3 - event.winner},"{event.cause}"]'
        case MatchEnded(reason="shutdown"):
            return '"stop",null'
    return None


def steps_text(events: Iterable[Event]) -> str:
    return f"[{','.join(f'[{step_of(event)}]' for event in events)}]"


def redo(match: Match, kind: str, value: Any) -> list[Event]:
    if match.ending:
        raise ValueError
    match kind:
        case "exchange":
            return match.exchange(match.to_move, match.hand, value)
        case "bet":
            return match.bet(match.to_move, match.hand, match.betting, value)
        case "late":
            return match.time_out()
        case "entropy":
            return match.give_entropy(value[0], from_hex(value[1]))
        case "forfeit":
            return match.forfeit(*value)
        case "stop":
            return match.abandon()
    raise ValueError
