"""What surrounds the table: the score, the question, the line being typed, and pages of help."""

from collections.abc import Sequence

from drawpoker.client import sentences
from drawpoker.client.terminal.prompt import read_action_word
from drawpoker.client.terminal.screen.colour import (
    BADGE,
    BAND,
    BOLD,
    FAINT,
    GOLD,
    PALE,
    cells,
    clip,
    fit,
    ink,
    spread,
    wrap,
)
from drawpoker.client.terminal.state import Scene
from drawpoker.common.rules.betting import Spot
from drawpoker.common.rules.words import amount_text


def score_band(scene: Scene, width: int) -> str:
    title = ink("♠ drawpoker", GOLD)
    if not scene.start or not scene.hand:
        return ink(fit(f" {title}", width), BAND)
    start, is_wide = scene.start, width >= 60
    if start.hands == 1:
        hand = f"Hand {scene.played + (scene.result is None)}"
    else:
        hand = f"Hand {scene.hand}{' of ' if is_wide else '/'}{start.hands}"
    names = (clip(name, 14 if is_wide else 6) for name in (scene.name, scene.opponent))
    score = ink(sentences.score_line(scene.total, next(names), next(names), scene.game), BOLD)
    if is_wide:
        deal = "seeded" if start.seeded else "deal verified" if scene.end else ""
        deal *= not (scene.end and scene.end.mismatch)
        hand, score = f"{title}   {hand}  {ink(deal, PALE)}", f"{ink('Evening', PALE)}  {score}"
    return ink(f" {spread(hand, score, width - 2)} ", BAND)


def event_rows(events: Sequence[str], width: int, room: int, fades: bool) -> list[str]:
    """Return `room` rows with the last events, of which the older ones may fade."""
    rows: list[str] = []
    for age, event in enumerate(reversed(events[-room:])):
        more = [
            f" {ink(row, FAINT) if fades and age > 1 else row}" for row in wrap(event, width - 1)
        ]
        if rows and len(rows) + len(more) > room:
            break
        rows = more + rows
    return ([""] * room + rows[:room])[-room:] if room > 0 else []


def entry_row(text: str, is_open: bool, tips: str, width: int) -> str:
    while cells(text) > width - 5:
        text = text[1:]
    typed = f" {ink('»', GOLD) if is_open else ' '} {text}█"
    has_room = cells(typed) + cells(tips) + 2 <= width
    return ink(spread(typed, ink(tips + " ", PALE) if has_room else "", width), BAND)


def pages_of(parts: Sequence[str], width: int, height: int) -> list[list[str]]:
    """Fill pages with the parts, and break one only if it is longer than a page."""
    pages: list[list[str]] = [[]]
    for part in parts:
        rows = [f" {row}" for row in wrap(part, width - 2)]
        if pages[-1] and len(pages[-1]) + 1 + len(rows) > height:
            pages.append([])
        for row in [""] * bool(pages[-1]) + rows:
            if len(pages[-1]) >= height:
                pages.append([])
            pages[-1].append(row)
    return pages


def bet_buttons(spot: Spot, typed: str) -> str:
    """Return the legal actions, with the one that Enter would now take marked."""
    try:
        chosen = read_action_word(typed, spot)
    except ValueError:
        chosen = ""
    labels = {
        action: spot.word_for(action).capitalize() + amount_text(spot, action)
        for action in spot.legal
    }
    return " ".join(
        ink(f"[{label}]", BADGE) if action == chosen else ink(f" {label} ", BAND)
        for action, label in labels.items()
    )
