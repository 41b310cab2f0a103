"""Read the dealer's fields without trusting them. A bad one raises one of `fields.MALFORMED`."""

from typing import Any

from drawpoker.client.messages import Acted, BetTurn, Card, Hand, Result, Score, Turn
from drawpoker.common.protocol.fields import (
    read_chips,
    read_seconds,
    read_spot,
    read_text,
    read_whole,
)
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import ACTIONS, MOST_WON
from drawpoker.common.rules.cards import CODES
from drawpoker.common.rules.ranking import Category, category_of, fast_strength
from drawpoker.common.rules.score import ReportedScore
from drawpoker.common.rules.words import describe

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


def own_hand(cards: tuple[Card, ...]) -> Hand:
    """Name cards that the dealer did not show, after a fold."""
    if not cards:
        return Hand((), None, "not shown")
    value = fast_strength(cards)
    return Hand(cards, category_of(value), describe(value))


def score_for(seat: int, reported: ReportedScore) -> Score:
    return Score(
        reported.wins[seat - 1], reported.wins[2 - seat], reported.ties, reported.chips[seat - 1]
    )


def read_drew(value: Any, has_drawn: bool | None = None) -> int | None:
    if has_drawn is not None and has_drawn == (value is None):
        raise ValueError
    return None if value is None else read_whole(value, 0, 5)


def read_action(value: Any) -> str:
    if value not in ACTIONS.values():
        raise ValueError
    return str(value)


def read_bet_turn(hand: int, seat: int, score: Score, fields: Fields) -> BetTurn:
    if not (spot := read_spot(fields["betting"])).player:
        raise ValueError
    return BetTurn(
        hand,
        spot.betting,
        five_cards(fields["cards"]),
        read_whole(fields["first"], 1, 2),
        read_whole(fields["pot"]),
        read_whole(fields["to_call"]),
        tuple(map(read_action, fields["legal"][:3])),
        read_drew(fields["opponent_drew"], spot.after_draw),
        read_seconds(fields.get("seconds")),
        seat,
        read_drew(fields["drew"], spot.after_draw),
        score,
    )


def read_acted(hand: int, fields: Fields) -> Acted:
    if not fields["betting"]:
        raise ValueError
    return Acted(
        hand,
        read_whole(fields["seat"], 1, 2),
        read_action(fields["action"]),
        read_spot(fields["betting"]).betting,
        read_whole(fields["pot"]),
        fields.get("timed_out") is True,
    )


def read_turn(hand: int, score: Score, fields: Fields, has_bets: bool) -> Turn:
    betting, pot = "", 0
    if has_bets:
        betting, pot = read_spot(fields["betting"]).betting, read_whole(fields["pot"])
        if not betting.endswith("/"):
            raise ValueError
    cards, seconds = five_cards(fields["cards"]), read_seconds(fields.get("seconds"))
    return Turn(hand, cards, read_drew(fields["opponent_drew"]), seconds, score, betting, pot)


def read_result(
    hand: int, seat: int, score: Score, held: tuple[Card, ...], fields: Fields, has_bets: bool
) -> Result:
    """`held` is our cards, which the dealer does not show again after a fold."""
    betting, won, showdown = "", 0, fields["showdown"]
    if has_bets:
        betting, won = (
            read_spot(fields["betting"]).betting,
            read_chips(fields["won"], MOST_WON)[seat - 1],
        )
    if betting.endswith("f"):
        mine, theirs = own_hand(held), own_hand(())
    else:
        mine, theirs = read_hand(showdown[seat - 1]), read_hand(showdown[2 - seat])
    return Result(hand, seat, read_whole(fields["winner"], 0, 2), mine, theirs, score, betting, won)
