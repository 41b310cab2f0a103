"""Each player's one state, which decides what they may do and whether the idle limit runs.

    idle -> join -> Waiting -> paired -> Seated -> end -> idle
    idle -> challenge, or join for a rematch -> Challenging -> accepted -> Seated
    idle -> watch -> Watching -> end -> idle

A `leave` or a lost connection makes a player idle from any of them.
"""

from typing import NamedTuple

from drawpoker.server.clock import Timer
from drawpoker.server.play.requests import Join
from drawpoker.server.play.table import Table
from drawpoker.server.player import Player


class Waiting(NamedTuple):
    """For anyone who names the same table and game."""

    request: Join


class Challenging(NamedTuple):
    """Waiting for one opponent alone."""

    request: Join
    opponent: Player
    timer: Timer | None  # that ends it
    is_away: bool = False  # a rematch is held through a drop


class Seated(NamedTuple):
    table: Table
    seat: int


class Watching(NamedTuple):
    match: int


State = Waiting | Challenging | Seated | Watching
IN_WORDS: dict[type, str] = {
    Waiting: "waiting for an opponent",
    Challenging: "waiting for an opponent",
    Seated: "in a match",
    Watching: "watching a match",
}


class States:
    def __init__(self) -> None:
        self._states: dict[Player, State] = {}
        self.of = self._states.get  # None for one who is idle

    def enter(self, player: Player, state: State) -> None:
        self._states[player] = state
        player.set_idle(False)

    def make_idle(self, player: Player) -> None:
        self._states.pop(player, None)
        player.set_idle(True)
