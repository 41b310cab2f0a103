"""What has happened at the table, in the words that the log and the live table share."""

from drawpoker.client import sentences
from drawpoker.client.messages import Acted, Drawn, End, Result, Start
from drawpoker.client.terminal.state import TableState
from drawpoker.common.console.style import Style
from drawpoker.common.rules.words import bet_text, draw_text, explain, score_text
from drawpoker.common.text import counted


def seat_back_line(state: TableState, start: Start) -> str:
    return f"You have your seat back: {score_text(state.names, start.score, state.game)}."


def arrival_line(state: TableState) -> str:
    return f"{state.opponent}{', a computer player,' if state.is_solo else ''} is at the table."


def move_line(state: TableState, move: Drawn | Acted) -> str:
    name = state.name if move.seat == state.seat else state.opponent
    if isinstance(move, Drawn):
        return draw_text(name, move.count, move.timed_out)
    return bet_text(name, move.betting, move.timed_out)


def result_line(state: TableState, result: Result, style: Style) -> str:
    why = f": {explain(result.mine.cards, result.theirs.cards)}" if result.theirs.cards else ""
    return f"{style.bold(sentences.outcome_text(result, *state.names))}{why}."


def end_line(state: TableState, end: End, style: Style) -> str:
    return style.bold(sentences.end_line(end, *state.names))


def fairness_line(end: End, style: Style) -> str:
    line = sentences.fairness_line(end)
    return style.bold(line) if end.mismatch else line


def total_lines(state: TableState, style: Style, *, with_past: bool) -> list[str]:
    """Return the score against this opponent, and `with_past` against those before."""
    totals = [*(state.past if with_past else ()), (state.opponent, state.total)]
    return [
        style.bold(
            f"Score after {counted(total.hands, 'hand')}: "
            f"{score_text((state.name, opponent), total, state.game)}."
        )
        for opponent, total in totals
        if total.hands
    ]
