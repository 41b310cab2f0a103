"""The rules of betting, as a small graph of spots that every hand walks through.

A spot is named by the betting so far: f, c and r for the actions, and / once the first round
has closed. Player 1 has the big blind.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from drawpoker.common.text import quoted

SMALL_BLIND, BIG_BLIND = 1, 2
BET_SIZES = (2, 4)  # before the draw, and after it
MOST_BETS = 4  # in a round; the big blind is the first round's first
MOST_WON = MOST_BETS * sum(BET_SIZES)
ACTIONS = {"f": "fold", "c": "call", "r": "raise"}


@dataclass(frozen=True, slots=True, eq=False)
class Spot:
    betting: str
    stakes: tuple[int, int]  # what each player has put in
    player: int  # who bets next, or 0 if nobody does
    after_draw: bool  # the first round has closed, so the draw comes before anything else
    folded: int  # the player who has, or 0
    following: dict[str, "Spot"]  # by action

    @property
    def legal(self) -> tuple[str, ...]:
        return tuple(self.following)

    @property
    def pot(self) -> int:
        return self.stakes[0] + self.stakes[1]

    @property
    def to_call(self) -> int:
        return abs(self.stakes[0] - self.stakes[1])

    @property
    def bet_size(self) -> int:
        return BET_SIZES[self.after_draw]

    @property
    def passive_action(self) -> str:
        """What a player does who is out of time."""
        return "fold" if self.to_call else "call"

    def fold_pays(self, player: int) -> int:
        """Return a player's net chips at a spot where someone has folded."""
        return self.stakes[self.folded - 1] * (-1 if self.folded == player else 1)

    def after(self, action: str) -> "Spot":
        """Return where an action leads, or raise ValueError if it is not legal here."""
        try:
            return self.following[action]
        except (KeyError, TypeError):
            shown = quoted(action) if isinstance(action, str) else repr(action)
            choices = " or ".join(self.legal)
            raise ValueError(f"{shown} is not allowed now; choose {choices}") from None

    def word_for(self, action: str) -> str:
        """Return what a player calls an action here: check, bet, call, raise or fold."""
        if action == "call" and not self.to_call:
            return "check"
        return "bet" if action == "raise" and self.after_draw and not self.to_call else action


def _open_spot(betting: str, stakes: tuple[int, int], player: int, bets: int) -> Spot:
    after_draw, level, following = "/" in betting, max(stakes), {}
    if stakes[0] != stakes[1]:
        following["fold"] = Spot(betting + "f", stakes, 0, after_draw, player, {})
    if betting[-1:] in ("", "/"):  # the round's first action, so the other has yet to speak
        following["call"] = _open_spot(betting + "c", (level, level), 3 - player, bets)
    elif after_draw:
        following["call"] = Spot(betting + "c", (level, level), 0, True, 0, {})
    else:
        following["call"] = _open_spot(betting + "c/", (level, level), 1, 0)
    if bets < MOST_BETS:
        raised = level + BET_SIZES[after_draw]
        stakes_then = (raised, level) if player == 1 else (level, raised)
        following["raise"] = _open_spot(betting + "r", stakes_then, 3 - player, bets + 1)
    return Spot(betting, stakes, player, after_draw, 0, following)


class Variant(NamedTuple):
    opening: Spot
    has_bets: bool
    forfeit_chips: int  # the least that each unfinished hand costs a player who forfeits


# With no betting, a hand starts where the first round has closed and the second has too.
VARIANTS = {
    "draw": Variant(Spot("", (0, 0), 0, True, 0, {}), False, 0),
    "limit": Variant(_open_spot("", (BIG_BLIND, SMALL_BLIND), 2, 1), True, BIG_BLIND),
}


def variant_of(game: object) -> Variant:
    if not isinstance(game, str) or game not in VARIANTS:
        raise ValueError(f"the game is {' or '.join(map(repr, VARIANTS))}, not {game!r}")
    return VARIANTS[game]


@cache
def limit_spots() -> dict[str, Spot]:
    """Return every spot of the limit game by its betting, each after those that lead to it."""
    spots = [VARIANTS["limit"].opening]
    for spot in spots:
        spots += spot.following.values()
    return {spot.betting: spot for spot in spots}


def steps_of(betting: str) -> list[tuple[Spot, str]]:
    """Return each action of a valid line, with the spot in which it was taken."""
    spot, steps = VARIANTS["limit"].opening, []
    for letter in betting.replace("/", ""):
        steps.append((spot, ACTIONS[letter]))
        spot = spot.following[ACTIONS[letter]]
    return steps
