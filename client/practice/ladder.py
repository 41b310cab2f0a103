"""The built-in bots by strength: which one a player is like, and whom to play next."""

from collections.abc import Sequence
from math import dist, sqrt

from drawpoker.common.advice.review import Review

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
LADDER = ("novice", "station", "maniac", "rock", "regular", "expert")  # weakest first
_HANDS_TO_JUDGE = 10


def most_like(game: str, losses: Sequence[float]) -> str:
    """Take a loss for each kind of move. By their roots, no one great loss hides the others."""
    mine, bots = [*map(sqrt, losses)], BOT_LOSSES[game]
    return min(bots, key=lambda name: dist(mine, [*map(sqrt, bots[name])]))


def next_opponent(opponent: str, review: Review) -> str:
    """Return the weakest other bot that plays better than the player, but one step up at most."""
    losses = {name: sum(parts) for name, parts in BOT_LOSSES[review.game].items()}
    others = [name for name in LADDER if name != opponent]
    step_up = next((name for name in others if losses[name] < losses[opponent]), others[-1])
    if review.hands < _HANDS_TO_JUDGE:
        return step_up
    return next(name for name in others if losses[name] < review.loss or name == step_up)
