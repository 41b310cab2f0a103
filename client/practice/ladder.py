"""The built-in bots by strength: which one a player is like, has outplayed, or should play next."""

from collections.abc import Sequence
from math import dist, sqrt

from drawpoker.common.advice.review import LEAST_HANDS
from drawpoker.common.opponents.built_in import DESCRIPTIONS
from drawpoker.common.stats import Estimate

KINDS_OF_MOVE = ("fold", "call", "raise", "exchange")
# What each loses against expert in 100 hands, by kind of move. tests/bench/ladder.py measures it.
BOT_LOSSES: dict[str, dict[str, Sequence[float]]] = {
    "draw": {
        "random": (0, 0, 0, 19.4),
        "pat": (0, 0, 0, 19.2),
        "novice": (0, 0, 0, 5.2),
        "station": (0, 0, 0, 3.4),
        "maniac": (0, 0, 0, 2.3),
        "rock": (0, 0, 0, 1.4),
        "textbook": (0, 0, 0, 0.8),
        "regular": (0, 0, 0, 0.6),
        "expert": (0, 0, 0, 0),
    },
    "limit": {
        "random": (51, 23, 7.5, 87),
        "pat": (0, 82, 0, 130),
        "novice": (5.1, 23, 2.5, 29),
        "station": (0, 28, 0, 0.2),
        "maniac": (0.3, 2.3, 12, 9.6),
        "rock": (19, 1.8, 0.1, 0),
        "textbook": (0.2, 5.8, 2.1, 1.8),
        "regular": (0.1, 4.7, 0, 0.1),
        "expert": (0, 0, 0, 0.1),
    },
}
# The skill of those to practise with, in the same hands. The weakest come first.
BOT_SKILLS = {
    "draw": {"novice": 50, "station": 64, "maniac": 74, "rock": 83, "regular": 92, "expert": 100},
    "limit": {"novice": 48, "rock": 63, "station": 75, "maniac": 75, "regular": 94, "expert": 100},
}
_FEWEST_HANDS = 10


def most_like(game: str, losses: Sequence[float]) -> str:
    """Take a loss for each kind of move. By their roots, no one great loss hides the others."""
    mine, bots = [*map(sqrt, losses)], BOT_LOSSES[game]
    return min(bots, key=lambda name: dist(mine, [*map(sqrt, bots[name])]))


def next_opponent(game: str, hands: int, skill: Estimate | None) -> str | None:
    """Return the weakest bot that plays better, once the hands leave little doubt of that."""
    if not skill or hands < _FEWEST_HANDS:
        return None
    value, low, high = (
        next((name for name, its in BOT_SKILLS[game].items() if its > own), "expert")
        for own in skill
    )
    return value if hands >= LEAST_HANDS or low == high else None


def suggestion_text(game: str, name: str) -> str:
    if game == "draw":
        return f"A good opponent for you now: poker-client --solo {name}"
    return (
        f"A good opponent for you now is {name}, which {DESCRIPTIONS[name]}:\n"
        f"  poker-client --solo {name} --game limit"
    )
