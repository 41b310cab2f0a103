"""What a bot's function returns, and what to say when that is no move."""

import reprlib
from collections.abc import Iterable
from itertools import islice
from typing import Any

from drawpoker.client.errors import IllegalMove
from drawpoker.client.messages import BetTurn, Turn
from drawpoker.common.protocol.framing import encode
from drawpoker.common.rules.cards import code_line, split_cards

MOST_ITEMS = 53  # read from an answer; a generator may never end


def listed_cards(answer: object) -> list[Any]:
    if type(answer) is list and len(answer) < MOST_ITEMS:
        return answer
    if not isinstance(answer, Iterable):
        raise ValueError("return a list of the cards to throw away; [] keeps all five")
    return [*islice(split_cards(answer) if isinstance(answer, str) else answer, MOST_ITEMS)]


def shown_answer(answer: object) -> str:
    try:
        return reprlib.repr(answer)
    except ValueError:  # a number too long to print
        return type(answer).__name__


def refused_line(turn: Turn | BetTurn, answer: object) -> str:
    """The dealer gets even an answer that is no move, since it is the one that counts those."""
    if isinstance(turn, BetTurn):
        return encode("bet", hand=turn.hand, betting=turn.betting, action=shown_answer(answer))
    return encode("exchange", hand=turn.hand, discard=shown_answer(answer))


def situation(turn: Turn | BetTurn) -> str:
    drew = "" if turn.opponent_drew is None else f", after the opponent drew {turn.opponent_drew}"
    betting = f', with the betting at "{turn.betting}"' if turn.pot else ""
    return f"hand {turn.hand}, holding {code_line(turn.cards)}{drew}{betting}"


def illegal_move(turn: Turn | BetTurn, answer: object, why: object) -> IllegalMove:
    if isinstance(answer, list) and answer and all(type(n) is int and n <= 5 for n in answer):
        why = f"{why} (a number means a card from 0 to 51, not a position)"
    function = "bet" if isinstance(turn, BetTurn) else "exchange"
    return IllegalMove(
        f"illegal move in {situation(turn)}: {function}() returned {shown_answer(answer)}: {why}"
    )
