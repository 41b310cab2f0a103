"""A built-in bot in a seat. It is our own code, so it needs no process and no socket."""

import asyncio

from drawpoker.common.opponents.built_in import Strategy
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.solution.situation import situation_due
from drawpoker.server.play.states import Seated, States
from drawpoker.server.play.table import Table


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
