"""A review in words, and as JSON."""

from bisect import bisect
from collections.abc import Iterator

from drawpoker.common.advice.advice_text import cost_figure, range_text, reasons_for, story_text
from drawpoker.common.advice.judge import Mistake
from drawpoker.common.advice.review import LEAKS_SHOWN, LEAST_HANDS, Review
from drawpoker.common.advice.storing import move_fields
from drawpoker.common.console.columns import fill, tabulate
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.cards import codes
from drawpoker.common.rules.game import Move
from drawpoker.common.rules.ranking import fast_strength
from drawpoker.common.rules.words import describe, mid_sentence
from drawpoker.common.solution.situation import Situation
from drawpoker.common.text import counted

MISTAKES_SHOWN = 3
_WIDTH = 80
# A loss per 100 hands below each limit gets that word.
_LEVELS = {"draw": (0.3, 1.5, 4, 10), "limit": (3, 10, 25, 60)}
_WORDS = ("close to best play", "strong", "sound, with some leaks", "casual", "beginner")
_WHEN = {"first bets": " before the draw", "draw": "", "last bets": " after the draw"}


def unit_of(game: str) -> str:
    return "chips" if VARIANTS[game].has_bets else "wins"


def loss_text(game: str, hands: int, loss: float, interval: tuple[float, float]) -> str:
    low, high = interval
    sure = f"{low:.1f} to {high:.1f}" if hands >= LEAST_HANDS else "a rough figure, from so few"
    return f"Lost against best play: {loss:.1f} {unit_of(game)} per 100 hands ({sure})."


def cost_text(mistake: Mistake) -> str:
    cost, _, situation, move = mistake
    return f"{cost_figure(situation, move, cost)} {'chips' if situation.is_limit else 'of a win'}"


def move_text(situation: Situation, move: Move, style: Style) -> str:
    """Return "raise", "keep all five" or "exchange 5♦ 2♥"."""
    if isinstance(move, str):
        return situation.spot.word_for(move)
    return f"exchange {style.cards(move)}" if move else "keep all five"


def better_text(mistake: Mistake, style: Style) -> str:
    """Return "to call than to fold, by 1.20 chips"."""
    situation = mistake.situation
    made, best = (move_text(situation, move, style) for move in (mistake.move, mistake.best))
    return f"to {best} than to {made}, by {cost_text(mistake)}"


def why_text(mistake: Mistake) -> str:
    reasons = reasons_for(mistake.situation, mistake.best, mistake.move)
    return " ".join([*reasons, range_text(mistake.situation)])


def coach_text(hand: Review, style: Style) -> str:
    """Point out a hand's worst move, if it is worth breaking into the game for."""
    return mistake_text(worst, style) if (worst := hand.costly_mistake) else ""


def mistake_text(mistake: Mistake, style: Style) -> str:
    when = _WHEN[mistake.situation.phase]
    head = f"A mistake{when}: better {better_text(mistake, style)}."
    return " ".join([head, *reasons_for(mistake.situation, mistake.best, mistake.move)])


def faults_text(review: Review, name: str, style: Style) -> str:
    """Return the greatest leaks, and the costliest mistakes. `name` may be YOU."""
    return fill(_faults(review, name, style), _WIDTH)


def _faults(review: Review, name: str, style: Style) -> Iterator[str]:
    if review.hands >= LEAST_HANDS:  # or one slip would pass for a habit
        leaks = [[f"{loss:.2f}", leak] for leak, loss in review.leaks[:LEAKS_SHOWN]]
        rows = [f"  {line}" for line in tabulate(leaks, left=[1]).splitlines()]
        yield "\n".join([f"The greatest leaks, in {unit_of(review.game)} per 100 hands:", *rows])
    for place, mistake in enumerate(review.mistakes[:MISTAKES_SHOWN]):
        cards = mistake.situation.cards
        hand = f"{style.cards(cards)} ({describe(fast_strength(cards))})"
        lines = [
            f"  {mistake.where.capitalize()}: {hand}",
            f"    {story_text(mistake.situation, name)}",
            f"    {style.bold('Better')} {better_text(mistake, style)}.",
            f"    {why_text(mistake)}",
        ]
        yield "\n".join(lines if place else ["The costliest moves:", *lines])


def review_parts(review: Review, name: str, style: Style, *, saw_both: bool) -> list[str]:
    """Return the loss, each fault and the result. `saw_both`: its luck counts both hands."""
    hands = counted(review.hands, "hand")
    rows = [
        style.bold(f"Review of {hands} of {review.game}, for {mid_sentence(name)}"),
        loss_text(review.game, review.hands, review.loss, review.estimate.interval),
    ]
    if review.hands >= LEAST_HANDS:
        rows.append(f"Level so far: {_WORDS[bisect(_LEVELS[review.game], review.loss)]}.")
    luck = f"{review.luck:+z,.1f} {unit_of(review.game)}"
    if saw_both:
        luck = f"Luck of both players' deals and draws: {luck}."
    else:
        luck = f"Luck of own deals and draws: {luck}. The opponent's cannot be known."
    faults = _faults(review, name, style) if review.mistakes else ()
    return ["\n".join(rows), *faults, f"{_result_text(review)}\n{luck}"]


def review_text(review: Review, name: str, style: Style, *, saw_both: bool) -> str:
    return fill(review_parts(review, name, style, saw_both=saw_both), _WIDTH)


def _result_text(review: Review) -> str:
    if VARIANTS[review.game].has_bets:
        return f"Result: {review.result:+z,.0f} {'chip' if abs(review.result) == 1 else 'chips'}."
    won = f"{review.result + review.hands / 2:,.10g} of {counted(review.hands, 'hand')} won"
    if not review.result:
        return f"Result: {won}, which is just half."
    more = "fewer" if review.result < 0 else "more"
    return f"Result: {won}, which is {abs(review.result):,.10g} {more} than half."


def mistake_json(mistake: Mistake) -> Fields:
    best = mistake.best
    return {
        "where": mistake.where,
        "phase": mistake.situation.phase,
        **move_fields(mistake.situation, mistake.move),
        "best": best if isinstance(best, str) else codes(best),
        "cost": round(mistake.cost, 6),
    }


def review_json(review: Review, mistakes: int = MISTAKES_SHOWN) -> Fields:
    return {
        "hands": review.hands,
        "loss": review.loss,
        "interval": review.estimate.interval,
        "leaks": [
            {"phase": phase, "kind": kind, "loss": loss} for (phase, kind), loss in review.places
        ],
        "named_leaks": [{"name": leak.name, "loss": leak.loss} for leak in review.leaks],
        "mistakes": list(map(mistake_json, review.mistakes[:mistakes])),
    }
