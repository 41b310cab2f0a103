"""Read the dealer's fields without trusting them. A bad one raises one of `fields.MALFORMED`."""

from collections.abc import Mapping
from typing import Any

from drawpoker.client.messages import (
    Acted,
    BetTurn,
    Card,
    Drawn,
    Hand,
    Result,
    Turn,
    checked_action,
    hand_of,
)
from drawpoker.common.protocol.fields import (
    read_chips,
    read_seconds,
    read_spot,
    read_text,
    read_whole,
)
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import MOST_WON
from drawpoker.common.rules.cards import CODES
from drawpoker.common.rules.ranking import Category
from drawpoker.common.rules.score import Score
from drawpoker.common.rules.shuffle import seat_of

_CARDS = {code: Card(card) for card, code in enumerate(CODES)}
_CATEGORIES = {int(category): category for category in Category}


def some_cards(codes: Any) -> tuple[Card, ...]:
    return tuple([_CARDS[code] for code in codes[:5]])


def five_cards(codes: Any) -> tuple[Card, ...]:
    if not len(codes) == len(set(codes)) == 5:
        raise ValueError
    return some_cards(codes)


def read_hand(entry: Fields) -> Hand:
    return Hand(
        five_cards(entry["cards"]), _CATEGORIES[entry["category"]], read_text(entry["description"])
    )


def read_drew(value: Any, has_drawn: bool | None = None) -> int | None:
    if has_drawn is not None and has_drawn == (value is None):
        raise ValueError
    return None if value is None else read_whole(value, 0, 5)


def read_bet_turn(hand: int, seat: int, score: Score, fields: Fields) -> BetTurn:
    if not (spot := read_spot(fields["betting"])).player:
        raise ValueError
    return BetTurn(
        hand=hand,
        betting=spot.betting,
        cards=five_cards(fields["cards"]),
        first=read_whole(fields["first"], 1, 2),
        pot=read_whole(fields["pot"]),
        to_call=read_whole(fields["to_call"]),
        legal=tuple(map(checked_action, fields["legal"][:3])),
        opponent_drew=read_drew(fields["opponent_drew"], spot.after_draw),
        seconds=read_seconds(fields.get("seconds")),
        seat=seat,
        drew=read_drew(fields["drew"], spot.after_draw),
        score=score,
    )


def read_drawn(hand: int, fields: Fields, my_seat: int | None) -> Drawn:
    seat = read_whole(fields["seat"], 1, 2)
    return Drawn(
        hand,
        seat,
        count=read_whole(fields["count"], 0, 5),
        timed_out=fields.get("timed_out") is True,
        cards=five_cards(fields["cards"]) if seat == my_seat else (),
        new=some_cards(fields["new"]) if seat == my_seat else (),
    )


def read_acted(hand: int, fields: Fields) -> Acted:
    if not fields["betting"]:
        raise ValueError
    return Acted(
        hand,
        read_whole(fields["seat"], 1, 2),
        checked_action(fields["action"]),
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
    hand: int,
    seat: int,
    score: Score,
    held: tuple[Card, ...],
    drew: Mapping[int, int],
    fields: Fields,
    has_bets: bool,
) -> Result:
    """The dealer does not repeat what each seat `drew`, nor after a fold what we `held`."""
    betting, won, showdown = "", 0, fields["showdown"]
    if has_bets:
        betting = read_spot(fields["betting"]).betting
        won = read_chips(fields["won"], MOST_WON)[seat - 1]
    if betting.endswith("f"):
        mine, theirs = hand_of(held), hand_of(())
    else:
        mine, theirs = read_hand(showdown[seat - 1]), read_hand(showdown[2 - seat])
    return Result(
        hand=hand,
        seat=seat,
        winner=read_whole(fields["winner"], 0, 2),
        mine=mine,
        theirs=theirs,
        score=score,
        betting=betting,
        won=won,
        first=seat_of(1, hand),
        drew=drew.get(seat),
        opponent_drew=drew.get(3 - seat),
    )
