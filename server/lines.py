"""The messages of every hand, written from templates.

This keeps the JSON encoder off the hot path. It is safe because nothing here
comes from a player: only numbers, card codes and our own words.
"""

from collections.abc import Sequence
from functools import cache

from drawpoker.common.cards import CODES
from drawpoker.common.describe import CATEGORY_NAMES, describe
from drawpoker.common.protocol import ProtocolError, encode
from drawpoker.common.ranking import category_of, fast_strength, showdown_key

_QUOTED = tuple(f'"{code}"' for code in CODES)


@cache
def _words(value: int) -> tuple[str, str]:
    category = category_of(value)
    return f'"category":{category:d},"name":"{CATEGORY_NAMES[category]}"', describe(value)


class Holding:
    """Five cards, ranked and written once for all the messages that show them."""

    __slots__ = ("cards", "json", "strength")

    def __init__(self, cards: list[int]) -> None:
        self.strength = fast_strength(cards)
        self.cards = a, b, c, d, e = sorted(cards, key=showdown_key(self.strength))
        self.json = f"[{_QUOTED[a]},{_QUOTED[b]},{_QUOTED[c]},{_QUOTED[d]},{_QUOTED[e]}]"

    def entry(self) -> str:
        kind, description = _words(self.strength)
        return f'{{"cards":{self.json},{kind},"description":"{description}"}}'


def card_list(cards: Sequence[int]) -> str:
    return f"[{','.join([_QUOTED[card] for card in cards])}]" if cards else "[]"


def deal(hand: int, first: int, held: Holding) -> str:
    return f'{{"type":"deal","hand":{hand},"first":{first},"cards":{held.json}}}\n'


def turn(hand: int, held: Holding, opponent_drew: int | None, seconds: float | None) -> str:
    return (
        f'{{"type":"turn","hand":{hand},"cards":{held.json},'
        f'"opponent_drew":{"null" if opponent_drew is None else opponent_drew},'
        f'"seconds":{"null" if seconds is None else seconds}}}\n'
    )


def drawn(hand: int, seat: int, timed_out: bool, held: Holding, new: list[int]) -> tuple[str, str]:
    """Return the line for the seat that drew, and the line for its opponent."""
    public = (
        f'{{"type":"drawn","hand":{hand},"seat":{seat},"count":{len(new)},'
        f'"timed_out":{"true" if timed_out else "false"}'
    )
    private = f',"cards":{held.json},"new":{card_list(new)},{_words(held.strength)[0]}}}\n'
    return public + private, public + "}\n"


def outcome(hand: int, winner: int, one: Holding, two: Holding, wins: list[int], ties: int) -> str:
    """Return the fields that a `result` and a history record share."""
    return (
        f'"hand":{hand},"winner":{winner},"showdown":[{one.entry()},{two.entry()}],'
        f'"wins":[{wins[0]},{wins[1]}],"ties":{ties}'
    )


def result(fields: str) -> str:
    return f'{{"type":"result",{fields}}}\n'


def error(refusal: ProtocolError) -> str:
    return encode("error", code=refusal.code, message=str(refusal), fatal=refusal.fatal)
