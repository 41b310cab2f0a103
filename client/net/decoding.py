"""Read the dealer's fields without trusting them. A bad one raises one of `fields.MALFORMED`."""

from typing import Any

from drawpoker.client.messages import Card, Hand, Score
from drawpoker.common.protocol.fields import read_text, read_whole
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.cards import CODES
from drawpoker.common.rules.ranking import Category

_CARDS = {code: Card(card) for card, code in enumerate(CODES)}
_CATEGORIES = {int(category): category for category in Category}


def some_cards(codes: Any) -> tuple[Card, ...]:
    return tuple([_CARDS[code] for code in codes[:5]])


def five_cards(codes: Any) -> tuple[Card, ...]:
    a, b, c, d, e = codes
    if len({a, b, c, d, e}) != 5:
        raise ValueError
    return _CARDS[a], _CARDS[b], _CARDS[c], _CARDS[d], _CARDS[e]


def read_hand(entry: Fields) -> Hand:
    return Hand(
        five_cards(entry["cards"]), _CATEGORIES[entry["category"]], read_text(entry["description"])
    )


def read_score(fields: Fields, seat: int) -> Score:
    wins = fields["wins"]
    return Score(read_whole(wins[seat - 1]), read_whole(wins[2 - seat]), read_whole(fields["ties"]))
