"""A match as the log tells it: the news, and all that a live table would draw."""

from collections.abc import Iterator

from drawpoker.client.messages import Acted, Deal, Drawn, End, Message, Result, Start
from drawpoker.client.terminal import news
from drawpoker.client.terminal.state import TableState
from drawpoker.common.console.style import Style
from drawpoker.common.rules.betting import BIG_BLIND, SMALL_BLIND
from drawpoker.common.rules.words import score_text


def log_lines(state: TableState, message: Message, style: Style) -> Iterator[str]:
    """`state` has seen the message."""
    match message:
        case Start(resumed=True):
            yield news.seat_back_line(state, message)
        case Start():
            yield f"{state.opponent} is at the table. Waiting for the deal..."
        case Deal():
            yield f"\n{_deal_line(state, style)}\n\n{style.hand(message.cards)}\n"
            yield from _waiting(state)
        case Drawn() if message.seat == state.seat:
            yield f"\n{news.move_line(state, message)} Final hand:"
            yield style.hand(message.cards, message.new)
            if not state.is_shared and (state.is_first or state.has_bets):
                yield f"\nWaiting for {state.opponent} to {'draw' if state.is_first else 'bet'}..."
        case Drawn():
            yield news.move_line(state, message)
        case Acted():
            yield news.move_line(state, message)
            yield from _waiting(state)
        case Result():
            if theirs := message.theirs.cards:
                yield f"\n{style.showdown(state.names, [message.mine.cards, theirs])}\n"
            yield news.result_line(state, message, style)
            yield f"Score: {score_text(state.names, message.score, state.game)}."
        case End():
            yield f"\n{news.end_line(state, message, style)}"
            yield news.fairness_line(message, style)


def _deal_line(state: TableState, style: Style) -> str:
    assert state.start
    opponent = state.opponent
    order = "You draw first." if state.is_first else f"{opponent} draws first."
    if state.has_bets:
        mine, theirs = (BIG_BLIND, SMALL_BLIND) if state.is_first else (SMALL_BLIND, BIG_BLIND)
        order = f"Blinds: you {mine}, {opponent} {theirs}."
    return f"{style.bold(f'Hand {state.hand} of {state.start.hands}')} against {opponent}. {order}"


def _waiting(state: TableState) -> Iterator[str]:
    if state.my_move is False and not state.is_shared:
        yield f"Waiting for {state.opponent} to {'draw' if state.is_drawing else 'bet'}..."
