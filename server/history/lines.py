"""The fields of each record, from a match's events."""

import json

from drawpoker.common.protocol.fields import MALFORMED
from drawpoker.common.protocol.framing import Fields, to_json
from drawpoker.server.history.layout import FORMATS, match_id
from drawpoker.server.play.events import BetMade, CardsDrawn, HandEnded, Terms
from drawpoker.server.play.views import card_list, result_members, start_fields


def record_name(line: bytes) -> tuple[object, ...]:
    try:
        record = json.loads(line)
        return str(record["id"]), str(record["type"]), record.get("hand") and int(record["hand"])
    except (*MALFORMED, RecursionError):
        return ()


def opening_fields(terms: Terms) -> Fields:
    return {"time": terms.time, "table": terms.table, **start_fields(terms)}


def id_of(terms: Terms) -> str:
    return match_id(opening_fields(terms), FORMATS[terms.game])


def hand_members(result: HandEnded) -> str:
    deal = result.deal
    members = (
        f'{result_members(result)},"first":{deal.first},'
        f'"dealt":[{card_list(deal.held[0][0])},{card_list(deal.held[1][0])}]'
    )
    if drawn := {move.seat: move for move in result.moves if type(move) is CardsDrawn}:
        one, two = drawn[1], drawn[2]
        members += (
            f',"discards":[{card_list(one.discard)},{card_list(two.discard)}]'
            f',"draws":[{card_list(one.new)},{card_list(two.new)}]'
            + f',"timed_out":[{one.timed_out},{two.timed_out}]'.lower()
        )
    else:
        members += ',"discards":null,"draws":null,"timed_out":null'
    if bets := [move for move in result.moves if type(move) is BetMade]:
        members += f',"late_bets":{to_json([i for i, bet in enumerate(bets) if bet.timed_out])}'
    return members
