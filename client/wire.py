"""Read the dealer's fields without trusting them. A bad one raises one of `fields.MALFORMED`."""

from typing import Any

from drawpoker.client.messages import Card, Hand, Score
from drawpoker.common.cards import CODES
from drawpoker.common.fields import text, whole
from drawpoker.common.protocol import Fields
from drawpoker.common.ranking import Category

_CARDS = {code: Card(card) for card, code in enumerate(CODES)}
_CATEGORIES = {int(category): category for category in Category}


def seconds(value: Any) -> float | None:
    if value is None:
        return None
    if type(value) not in (int, float) or not 0 <= value <= 1e9:
        raise ValueError
    return float(value)


def some_cards(codes: Any) -> tuple[Card, ...]:
    return tuple([_CARDS[code] for code in codes[:5]])


def five_cards(codes: Any) -> tuple[Card, ...]:
    a, b, c, d, e = codes
    if len({a, b, c, d, e}) != 5:
        raise ValueError
    return _CARDS[a], _CARDS[b], _CARDS[c], _CARDS[d], _CARDS[e]


def hand(entry: Fields) -> Hand:
    return Hand(
        five_cards(entry["cards"]), _CATEGORIES[entry["category"]], text(entry["description"])
    )


def score(fields: Fields, seat: int) -> Score:
    wins = fields["wins"]
    return Score(whole(wins[seat - 1]), whole(wins[2 - seat]), whole(fields["ties"]))
