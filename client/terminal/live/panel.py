"""Beside the table in a wide window: the past hands, and the talk."""

from collections.abc import Iterator, Sequence

from drawpoker.client import sentences
from drawpoker.client.screen.colour import BAND, BOLD, FAINT, GOLD, colour
from drawpoker.client.terminal.state import PastHand, TableState
from drawpoker.common.advice.review_text import move_text
from drawpoker.common.console.columns import clip, fit, wrap
from drawpoker.common.console.style import Style

GAP = 2
_NARROWEST_TABLE, _NARROWEST, _WIDEST = 80, 32, 64


def panel_width(window: int) -> int:
    """Return 0 if there is no room for it."""
    room = window - _NARROWEST_TABLE - GAP
    return min(room, max(40, room - 20), _WIDEST) if room >= _NARROWEST else 0


def panel_rows(
    state: TableState, talk: Sequence[str] | None, style: Style, width: int, height: int
) -> list[str]:
    """`talk` is None where nobody can talk."""
    below = []
    if talk is not None:
        room = max(3, height // 3 - 1)
        said = [row for line in list(talk)[-room:] for row in wrap(line, width - 1)][-room:]
        said = said or [colour("Type say and your words.", FAINT)]
        below = [_title("Talk", width), *(f" {row}" for row in said), *[""] * (room - len(said))]
    rows, room = [_title("Past hands", width)], height - len(below)
    if not state.past_hands:
        rows.append(colour(" None yet.", FAINT))
    for hand in state.past_hands:
        more = [f" {row}" for line in _lines(hand, state, style) for row in wrap(line, width - 1)]
        if len(rows) + len(more) > room:
            break
        rows += more
    return [clip(row, width) for row in (*rows, *[""] * (room - len(rows)), *below)]


def _title(text: str, width: int) -> str:
    return colour(fit(f" {colour(text, GOLD)}", width), BAND)


def _lines(hand: PastHand, state: TableState, style: Style) -> Iterator[str]:
    result = hand.result
    outcome = sentences.outcome_text(result, state.name, hand.opponent)
    yield f"{colour(f'{hand.number:<3}', BOLD)} {outcome}"
    if result.theirs.cards:
        for name, held in ((state.name, result.mine), (hand.opponent, result.theirs)):
            yield f"    {fit(name, 7)} {style.cards(held.cards, 3)}"
    else:
        yield colour(
            f"    {hand.opponent if result.winner == result.seat else state.name} folded", FAINT
        )
    for one in hand.moves if not state.is_shared else ():  # the other can see this too
        if one.is_costly:
            yield f"    {colour('A mistake:', BOLD)} {move_text(one.situation, one.move, style)}"
