"""What a bot is, and the one place that asks it for a move and checks the answer."""

import reprlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

from drawpoker.client.errors import BotCrashed, IllegalMove
from drawpoker.client.messages import (
    BetTurn,
    End,
    Result,
    Start,
    Turn,
    checked_action,
    checked_cards,
)
from drawpoker.client.sentences import turn_text
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import ACTIONS, limit_spots
from drawpoker.common.rules.cards import CODES, codes, split_cards
from drawpoker.common.rules.game import Move, cards_kept

Exchange = Callable[[Turn], Iterable[int | str]]
Bet = Callable[[BetTurn], str]

_MOST_ITEMS = 53  # read from an answer; a generator may never end


@dataclass(frozen=True)
class Bot:
    exchange: Exchange
    bet: Bet | None = None
    on_result: Callable[[Result], object] | None = None
    on_end: Callable[[End], object] | None = None
    on_start: Callable[[Start], object] | None = None


def ask(bot: Bot, turn: Turn | BetTurn) -> Move:
    """Return a legal move. Raise IllegalMove, or whatever the bot raises."""
    try:
        if isinstance(turn, Turn):
            answer = as_list(bot.exchange(turn))
        else:
            assert bot.bet, "a bot that cannot bet is refused before it is seated"
            answer = bot.bet(turn)
    except Exception as error:
        if not isinstance(error, BotCrashed):
            error.add_note(f"That was in {turn_text(turn)}.")
        raise
    try:
        return _discard(turn, answer) if isinstance(turn, Turn) else _action(turn, answer)
    except ValueError as why:
        raise _illegal_move(turn, answer, why) from None


def as_list(answer: object) -> object:
    """Read a collection or a generator into a list. Anything else stays as it is."""
    if isinstance(answer, list):
        return answer[:_MOST_ITEMS]
    if not isinstance(answer, str) and isinstance(answer, Iterable):
        return list(islice(answer, _MOST_ITEMS))
    return answer


def _action(turn: BetTurn, answer: object) -> str:
    if type(answer) is str and answer in turn.legal:
        return answer
    action = checked_action(answer)
    if action not in turn.legal:
        limit_spots()[turn.betting].after(action)  # it says what is allowed
    return action


def _cards_in(answer: object) -> list[int]:
    if isinstance(answer, list):
        return checked_cards(answer)
    if isinstance(answer, str):
        return checked_cards(split_cards(answer))
    raise ValueError("return a list of the cards to throw away; [] keeps all five")


def _discard(turn: Turn, answer: object) -> Move:
    cards = _cards_in(answer)
    if len(set(cards).intersection(turn.cards)) < len(cards):
        if twice := [card for card in cards if cards.count(card) > 1]:
            raise ValueError(f"{CODES[twice[0]]} is listed twice; list it once")
        cards_kept(turn.cards, cards)  # it says which is not held
    return tuple(cards)


def _illegal_move(turn: Turn | BetTurn, answer: object, why: object) -> IllegalMove:
    if isinstance(answer, list) and answer and all(type(n) is int and n <= 5 for n in answer):
        why = f"{why} (a number means a card from 0 to 51, not a position)"
    request = _as_request(turn, answer)
    error = IllegalMove(
        f"illegal move in {turn_text(turn)}: {request['type']}() returned {_shown(answer)}: {why}"
    )
    error.request = request
    return error


def _as_request(turn: Turn | BetTurn, answer: object) -> Fields:
    """The dealer gets even an answer that is no move, since it is the one that counts those."""
    if isinstance(turn, BetTurn):
        is_action = isinstance(answer, str) and answer in ACTIONS.values()
        action = answer if is_action else _shown(answer)
        return {"type": "bet", "hand": turn.hand, "betting": turn.betting, "action": action}
    try:
        discard: object = codes(_cards_in(answer))
    except ValueError:
        discard = _shown(answer)
    return {"type": "exchange", "hand": turn.hand, "discard": discard}


def _shown(answer: object) -> str:
    try:
        return reprlib.repr(answer)
    except ValueError:  # a number too long to print
        return type(answer).__name__
