"""A review in words, and as JSON."""

from collections.abc import Iterator

from drawpoker.common.advice.advice_text import (
    aim_text,
    chances_of,
    cost_figure,
    percent,
    range_text,
    reasons_for,
    story_text,
)
from drawpoker.common.advice.judge import Mistake
from drawpoker.common.advice.review import LEAKS_SHOWN, LEAST_HANDS, Review, is_enough
from drawpoker.common.advice.skill import skill_text
from drawpoker.common.advice.storing import move_fields
from drawpoker.common.console.columns import fill, tabulate
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.cards import codes
from drawpoker.common.rules.game import Move
from drawpoker.common.rules.ranking import fast_strength
from drawpoker.common.rules.words import describe, mid_sentence, possessive
from drawpoker.common.solution.situation import Situation
from drawpoker.common.stats import Estimate
from drawpoker.common.text import counted

MISTAKES_SHOWN = 3
_WIDTH = 80
_WHEN = {"first bets": " before the draw", "draw": "", "last bets": " after the draw"}


def unit_of(game: str) -> str:
    return "chips" if VARIANTS[game].has_bets else "wins"


def game_text(game: str) -> str:
    """The game with no betting needs no name, and "draw" would sound like a tie."""
    return f" of {game}" if VARIANTS[game].has_bets else ""


def skill_line(hands: int, moves: int, skill: Estimate | None) -> str:
    if skill and is_enough(hands, moves):
        return skill_text(skill)
    return f"Skill, from 0 to 100, is shown after {LEAST_HANDS} hands of your own play."


def loss_text(game: str, loss: float) -> str:
    """`loss` is per 100 hands."""
    if loss < 0.05:
        return "No other moves would have done noticeably better."
    more = f"{loss:,.{0 if loss >= 10 else 1}f} more"
    gain = f"{more} hands in 100"
    if VARIANTS[game].has_bets:
        gain = f"{more} chips in 100 hands against a strong opponent"
    return f"At this rate, the best moves would win about {gain}."


def cost_text(mistake: Mistake) -> str:
    cost, _, situation, move = mistake
    return f"{cost_figure(situation, move, cost)} {'chips' if situation.is_limit else 'of a win'}"


def move_text(situation: Situation, move: Move, style: Style) -> str:
    """Return "raise", "keep all five" or "exchange 5♦ 2♥"."""
    if isinstance(move, str):
        return situation.spot.word_for(move)
    if len(move) in (0, 5):
        return f"{'exchange' if move else 'keep'} all five"
    return f"exchange {style.cards(move)}"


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


def lesson_text(mistake: Mistake, name: str, style: Style) -> str:
    """Tell a mistake in few words, for someone who may never have played."""
    _, where, situation, move = mistake
    made, best = (move_text(situation, one, style) for one in (move, mistake.best))
    held = f"A tip from {where}: {mid_sentence(name)} held {style.cards(situation.cards)}."
    if situation.is_limit:
        aim = aim_text(situation, mistake.best, move)
        return f"{held} It was better to {best} than to {made}. {aim}".rstrip()
    better, own = (percent(chances_of(situation)[one]) for one in (mistake.best, move))
    return f"{held} To {best} wins about {better} of the time; to {made}, only {own}."


def faults_text(review: Review, name: str, style: Style) -> str:
    """Return the greatest leaks, and the costliest mistakes. `name` may be YOU."""
    return fill(_faults(review, name, style), _WIDTH)


def _faults(review: Review, name: str, style: Style) -> Iterator[str]:
    if review.hands >= LEAST_HANDS:  # or one slip would pass for a habit
        leaks = [[f"{loss:.2f}", leak] for leak, loss in review.leaks[:LEAKS_SHOWN]]
        rows = [f"  {line}" for line in tabulate(leaks, left=[1]).splitlines()]
        yield "\n".join(
            [f"The greatest leaks (costly habits), in {unit_of(review.game)} per 100 hands:", *rows]
        )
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
    """Return the skill and the loss, each fault, and the luck. `saw_both`: of both hands."""
    hands = counted(review.hands, "hand") + game_text(review.game)
    rows = [
        style.bold(f"Review of {hands}, for {mid_sentence(name)}"),
        skill_line(review.hands, review.moves, review.skill),
        loss_text(review.game, review.loss),
    ]
    faults = _faults(review, name, style) if review.mistakes else ()
    return [
        "\n".join(rows),
        *faults,
        f"{_result_text(review)} {_luck_text(review, name, saw_both)}",
    ]


def review_text(review: Review, name: str, style: Style, *, saw_both: bool) -> str:
    return fill(review_parts(review, name, style, saw_both=saw_both), _WIDTH)


def _result_text(review: Review) -> str:
    if VARIANTS[review.game].has_bets:
        return f"Result: {review.result:+z,.0f} {'chip' if abs(review.result) == 1 else 'chips'}."
    won = review.result + review.hands / 2
    ties = ", with a tie as half" if won % 1 else ""
    return f"Result: {won:,.10g} of {counted(review.hands, 'hand')} won{ties}."


def _luck_text(review: Review, name: str, saw_both: bool) -> str:
    rival, size = "the opponent's" if saw_both else "average", abs(review.luck)
    cards = f"{possessive(name)} cards were"
    if size < 0.05:
        return f"{cards} no luckier or unluckier than {rival}."
    unit = "chips" if VARIANTS[review.game].has_bets else "hands"
    if review.luck > 0:
        return f"{cards} luckier than {rival}, which tends to win {size:,.1f} more {unit}."
    return f"{cards} unluckier than {rival}, which tends to cost {size:,.1f} {unit}."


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
