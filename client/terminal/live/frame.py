"""What surrounds the table: the score, the question, the line being typed, and pages of help."""

from collections.abc import Sequence

from drawpoker.client.messages import BetTurn, Turn
from drawpoker.client.screen.colour import BADGE, BAND, BOLD, FAINT, GOLD, PALE, colour
from drawpoker.client.terminal.help import HOW_TO_EXCHANGE
from drawpoker.client.terminal.prompt import read_action_word, read_discard
from drawpoker.client.terminal.state import TableState
from drawpoker.common.console.columns import clip, columns, fit, spread, wrap_sentences
from drawpoker.common.rules.betting import Spot, limit_spots
from drawpoker.common.rules.words import choice_text, score_text
from drawpoker.common.text import counted


def score_band(state: TableState, width: int) -> str:
    title = colour("♠ drawpoker", GOLD)
    if state.heading:
        left, right = state.heading
        left = f"{title}   {left}" if width >= 60 else left
        return colour(f" {spread(left, colour(right, BOLD), width - 2)} ", BAND)
    if not state.start or not state.hand:
        return colour(fit(f" {title}", width), BAND)
    start, is_wide = state.start, width >= 60
    if start.hands == 1:
        hand = f"Hand {state.played if state.result else state.played + 1}"
    else:
        hand = f"Hand {state.hand}{' of ' if is_wide else '/'}{start.hands}"
    names = [clip(name, 14 if is_wide else 6) for name in (state.name, state.opponent)]
    score = colour(score_text(names, state.total, state.game), BOLD)
    if is_wide:
        deal = "practice game" if start.seeded else "fair shuffle" if state.end else ""
        if state.end and state.end.mismatch:
            deal = ""
        hand = f"{title}   {hand}  {colour(deal, PALE)}"
        score = f"{colour('Chips' if state.has_bets else 'Hands won', PALE)}  {score}"
    elif start.seeded and columns(f"{hand}  practice  {score}") <= width - 2:
        hand = f"{hand}  {colour('practice', PALE)}"
    return colour(f" {spread(hand, score, width - 2)} ", BAND)


def event_rows(events: Sequence[str], width: int, room: int, fades: bool) -> list[str]:
    """Return `room` rows with the last events, of which the older ones may fade."""
    if room < 1:
        return []
    rows: list[str] = []
    for age, event in enumerate(reversed(events[-room:])):
        lines = wrap_sentences(event, width - 1, room)
        more = [f" {colour(row, FAINT) if fades and age > 1 else row}" for row in lines]
        if rows and len(rows) + len(more) > room:
            break
        rows = more + rows
    return ([""] * room + rows[:room])[-room:]


def hint_block(rows: Sequence[str], height: int) -> list[str]:
    """Fill the height, so that our own cards stay where they are."""
    block = [colour(rows[0], GOLD), *rows[1:], *[""] * (height - len(rows))]
    return [fit(row, max(map(columns, block))) for row in block]


def tips_text(state: TableState, is_turn: bool, has_talk: bool, is_wide: bool) -> str:
    tips = []
    if is_turn and not (state.heading or state.is_rated):
        tips.append("hint")
    elif is_wide and state.past_hands and not state.is_shared:
        tips.append("review (your play)")
    if is_wide and has_talk and state.start:
        tips.append("say hi")
    words = " · ".join([*tips, "? for help", "q to leave"])
    return f"You can type:  {words}" if is_wide else words


def entry_row(text: str, is_open: bool, tips: str, width: int) -> str:
    while columns(text) > width - 5:
        text = text[1:]
    typed = f" {colour('»', GOLD) if is_open else ' '} {text}█"
    has_room = columns(typed) + columns(tips) + 2 <= width
    return colour(spread(typed, colour(tips + " ", PALE) if has_room else "", width), BAND)


def move_question(turn: Turn | BetTurn, typed: str, is_wide: bool) -> str:
    if isinstance(turn, Turn):
        return _exchange_question(typed, turn.cards, is_wide)
    buttons = _bet_buttons(limit_spots()[turn.betting], typed)
    if not is_wide:
        return buttons
    return f"{colour('Your bet:', BOLD)} {buttons}  Type a first letter, or use arrows."


def _exchange_question(typed: str, cards: Sequence[int], is_wide: bool) -> str:
    """Ask for the exchange, and say what Enter would now do."""
    try:
        count = len(read_discard(typed.strip(), cards))
        does = (
            f"Enter exchanges {counted(count, 'card')}." if count else "Enter alone keeps all five."
        )
    except ValueError:
        does = ""
    question = "Exchange which cards?" if is_wide else "Exchange which?"
    return f"{colour(question, BOLD)} {HOW_TO_EXCHANGE} {does}"


def _bet_buttons(spot: Spot, typed: str) -> str:
    """Return the legal actions, with the one that Enter would now take marked."""
    try:
        chosen = read_action_word(typed, spot)
    except ValueError:
        chosen = ""
    labels = {action: choice_text(spot, action).capitalize() for action in spot.legal}
    return " ".join(
        colour(f"[{label}]", BADGE) if action == chosen else colour(f" {label} ", BAND)
        for action, label in labels.items()
    )
