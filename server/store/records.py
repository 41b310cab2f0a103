"""Turn the events of matches into the lines of a history."""

from collections.abc import Callable
from typing import NamedTuple

from drawpoker.common.match.events import BetMade, Event, HandEnded, MatchEnded, MatchStarted, Terms
from drawpoker.common.protocol.framing import Fields, to_json
from drawpoker.server.play.views import card_list, end_fields, result_members, start_fields
from drawpoker.server.store.history_format import FORMATS, OPENING, match_id
from drawpoker.server.store.steps import steps_text

KINDS: dict[type, str] = {MatchStarted: "start", HandEnded: "hand", MatchEnded: "end"}


class Record(NamedTuple):
    id: str  # its match's
    match: int  # the dealer's number for that
    kind: str
    line: str


class Recorder:
    def __init__(self, write: Callable[[Record], None]) -> None:
        self._write = write
        self._ids: dict[Terms, str] = {}  # of the matches under way

    def observe(self, terms: Terms, event: Event) -> None:
        match event:
            case HandEnded():
                members = _hand_members(event)
            case MatchStarted():
                members = to_json(_opening_fields(terms))[1:-1]
            case MatchEnded():
                members = to_json(end_fields(event))[1:-1]
                if terms.club and event.moves:  # to leave must hide no bad move
                    members += f',"steps":{steps_text(event.moves)}'
            case _:
                return
        key, kind = self._ids.pop(terms, None) or id_of(terms), KINDS[type(event)]
        if kind != "end":
            self._ids[terms] = key
        line = f'{OPENING}{FORMATS[terms.game]},"type":"{kind}","id":"{key}",{members}}}\n'
        self._write(Record(key, terms.number, kind, line))


def _opening_fields(terms: Terms) -> Fields:
    return {"time": terms.time, "table": terms.table, **start_fields(terms)}


def id_of(terms: Terms) -> str:
    return match_id(_opening_fields(terms), FORMATS[terms.game])


def _hand_members(result: HandEnded) -> str:
    deal = result.deal
    members = (
        f'{result_members(result)},"first":{deal.first},'
        f'"dealt":[{card_list(deal.held[0][0])},{card_list(deal.held[1][0])}]'
    )
    if drawn := result.draws():
        one, two = drawn[1], drawn[2]
        members += (
            f',"discards":[{card_list(one.discard)},{card_list(two.discard)}]'
            f',"draws":[{card_list(one.new)},{card_list(two.new)}]'
            + f',"timed_out":[{one.timed_out},{two.timed_out}]'.lower()
        )
    else:
        members += ',"discards":null,"draws":null,"timed_out":null'
    if bets := [move for move in result.moves if isinstance(move, BetMade)]:
        members += f',"late_bets":{to_json([i for i, bet in enumerate(bets) if bet.timed_out])}'
    return members
