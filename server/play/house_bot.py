"""A built-in bot in a seat. It is our own code, so it needs no process and no socket."""

import asyncio

from drawpoker.common.match.events import Terms
from drawpoker.common.match.match import Match
from drawpoker.common.opponents.built_in import STRATEGIES, Strategy
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.solution.situation import situation_due
from drawpoker.server.play.states import Seated, States
from drawpoker.server.play.table import Table

_HANDS_TO_WARM_UP = 40


class HouseBot:
    """A `Player` that reads no lines: whenever it is sent any, it looks whether it is to move."""

    def __init__(self, strategy: Strategy, states: States) -> None:
        self._strategy = strategy
        self._states = states

    def send(self, text: str) -> None:
        if self._table_to_move_at():  # not now: the table is in the middle of a step
            asyncio.get_running_loop().call_soon(self._move)

    def refuse(self, error: ProtocolError) -> None:
        raise error  # it sends no message that could be refused

    def set_idle(self, idle: bool) -> None:
        """It has no connection to close."""

    def _table_to_move_at(self) -> Table | None:
        state = self._states.of(self)
        if isinstance(state, Seated) and state.table.match.to_move == state.seat:
            return state.table
        return None

    def _move(self) -> None:
        if table := self._table_to_move_at():
            due = table.match.turn
            table.advance(table.match.play(self._strategy(situation_due(due), due.hand)))


def warm_up() -> None:
    """Load the tables that the built-in bots need, so that no match waits for that later."""
    for game in VARIANTS:
        match = Match(Terms(0, None, game, ("", ""), _HANDS_TO_WARM_UP, True, None, bytes(32)))
        match.start()
        while match.to_move:
            strategy = STRATEGIES[("expert", "novice")[match.to_move - 1]]
            match.play(strategy(situation_due(match.turn), match.hand))
