"""A match as the log tells it: the news, and all that a live table would draw."""

from collections.abc import Iterator

from drawpoker.client.messages import Acted, Deal, Drawn, End, Message, Result, Start
from drawpoker.client.terminal import news
from drawpoker.client.terminal.state import TableState
from drawpoker.common.console.style import Style
from drawpoker.common.rules.betting import BIG_BLIND, SMALL_BLIND
from drawpoker.common.rules.words import score_text


def log_lines(state: TableState, message: Message, style: Style, plays_on: bool) -> Iterator[str]:
    """`state` has seen the message. To one who `plays_on`, a match of one hand is just a hand."""
    is_lone_hand = plays_on and state.start is not None and state.start.hands == 1
    match message:
        case Start(resumed=True):
            yield news.seat_back_line(state, message)
        case Start() if not (plays_on and state.played):
            yield news.arrival_line(state)
        case Deal():
            yield f"\n{_deal_line(state, style, is_lone_hand)}\n\n{style.hand(message.cards)}\n"
            yield from _waiting(state)
        case Drawn() if message.seat == state.seat:
            yield f"\n{news.move_line(state, message)} The cards are now:"
            yield style.hand(message.cards, message.new)
            if not state.is_shared and (state.is_first or state.has_bets):
                verb = "exchange" if state.is_first else "bet"
                yield f"\nWaiting for {state.opponent} to {verb}..."
        case Drawn():
            yield news.move_line(state, message)
        case Acted():
            yield news.move_line(state, message)
            yield from _waiting(state)
        case Result():
            if theirs := message.theirs.cards:
                yield f"\n{style.showdown(state.names, [message.mine.cards, theirs])}\n"
            yield news.result_line(state, message, style)
            if not is_lone_hand:
                yield f"Score: {score_text(state.names, message.score, state.game)}."
        case End():
            if not (is_lone_hand and state.result):
                yield f"\n{news.end_line(state, message, style)}"
            if message.deal != "seeded":  # which was said at the start
                yield news.fairness_line(message, style)


def _deal_line(state: TableState, style: Style, is_lone_hand: bool) -> str:
    assert state.start
    opponent = state.opponent
    order = "You go first." if state.is_first else f"{opponent} goes first."
    if state.has_bets:
        mine, theirs = (BIG_BLIND, SMALL_BLIND) if state.is_first else (SMALL_BLIND, BIG_BLIND)
        order = f"Forced bets (the blinds): you {mine}, {opponent} {theirs}."
    number = state.played + 1 if is_lone_hand else f"{state.hand} of {state.start.hands}"
    return f"{style.bold(f'Hand {number}')} against {opponent}. {order}"


def _waiting(state: TableState) -> Iterator[str]:
    if state.my_move is False and not state.is_shared:
        yield f"Waiting for {state.opponent} to {'exchange' if state.is_drawing else 'bet'}..."
