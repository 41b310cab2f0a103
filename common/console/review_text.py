"""A review in words, and as JSON."""

from bisect import bisect

from drawpoker.common.console.style import Style
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.cards import codes
from drawpoker.common.rules.game import Move
from drawpoker.common.strategy.review import Judged, Review
from drawpoker.common.strategy.situation import Situation
from drawpoker.common.text import counted

MISTAKES_SHOWN = 3
# A loss per 100 hands below each limit gets that word.
_LEVELS = {"draw": (0.3, 1.5, 4, 10), "limit": (3, 10, 25, 60)}
_WORDS = ("close to best play", "strong", "sound, with some leaks", "loose", "beginner")


def unit_of(game: str) -> str:
    return "chips" if VARIANTS[game].has_bets else "wins"


def cost_text(cost: float, is_limit: bool) -> str:
    return f"{cost:.2f} chips" if is_limit else f"{cost:.1%} of a win"


def move_text(situation: Situation, move: Move, style: Style) -> str:
    """Return "raise", "keep all five" or "exchange 5♦ 2♥"."""
    if isinstance(move, str):
        return situation.spot.word_for(move)
    return f"exchange {style.cards(move)}" if move else "keep all five"


def setting_text(situation: Situation) -> str:
    drew = situation.opponent_drew
    parts = [] if drew is None else [f"the opponent drew {drew}"]
    if situation.is_bet:
        spot = situation.spot
        parts += [
            f"pot {spot.pot}",
            f"{spot.to_call} to call" if spot.to_call else "nothing to call",
        ]
    return ", ".join(parts)


def better_text(judged: Judged, style: Style) -> str:
    """Return "better to call than to fold, by 1.20 chips"."""
    made, best = (move_text(judged.situation, move, style) for move in (judged.move, judged.best))
    cost = cost_text(judged.cost, judged.situation.is_limit)
    return f"better to {best} than to {made}, by {cost}"


def mistake_lines(review: Review, style: Style) -> list[str]:
    lines = []
    for judged in review.mistakes[:MISTAKES_SHOWN]:
        setting = setting_text(judged.situation)
        head = f"  {judged.where.capitalize()}: {style.cards(judged.situation.cards)}"
        lines += [f"{head} ({setting})" if setting else head, f"    {better_text(judged, style)}"]
    return lines


def level_of(review: Review) -> str:
    return _WORDS[bisect(_LEVELS[review.game], review.loss)]


def review_text(review: Review, name: str, style: Style) -> str:
    unit, (low, high) = unit_of(review.game), review.estimate.interval
    sure = f"{low:.1f} to {high:.1f}" if review.hands >= 30 else "a rough figure, from so few"
    rows = [
        style.bold(f"Review of {counted(review.hands, 'hand')} of {review.game}, for {name}"),
        f"Lost against best play: {review.loss:.1f} {unit} per 100 hands ({sure}).",
        f"Level so far: {level_of(review)}.",
    ]
    if review.mistakes:
        rows += ["The costliest moves:", *mistake_lines(review, style)]
    luck = "Luck" if review.opponent_cost is not None else "Luck, with the opponent's mistakes,"
    return "\n".join([*rows, _result_text(review), f"{luck} gave {review.luck:+z.1f} of that."])


def _result_text(review: Review) -> str:
    if VARIANTS[review.game].has_bets:
        return f"Result: {review.result:+z,.0f} chips."
    won = f"{review.result + review.hands / 2:,.10g} of {counted(review.hands, 'hand')} won"
    more = "fewer" if review.result < 0 else "more"
    return f"Result: {won}, which is {abs(review.result):,.10g} {more} than half."


def mistake_json(judged: Judged) -> Fields:
    situation = judged.situation
    move, best = (m if isinstance(m, str) else codes(m) for m in (judged.move, judged.best))
    return {
        "where": judged.where,
        "phase": judged.phase,
        "cards": codes(situation.cards),
        "betting": situation.betting,
        "drew": situation.drew,
        "opponent_drew": situation.opponent_drew,
        "move": move,
        "best": best,
        "cost": round(judged.cost, 6),
    }


def review_json(review: Review, mistakes: int = MISTAKES_SHOWN) -> Fields:
    return {
        "hands": review.hands,
        "loss": review.loss,
        "interval": review.estimate.interval,
        "leaks": [leak._asdict() for leak in review.leaks],
        "mistakes": list(map(mistake_json, review.mistakes[:mistakes])),
    }
