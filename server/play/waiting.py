"""Who plays whom."""

from typing import NamedTuple, Protocol

from drawpoker.server.play.requests import Join
from drawpoker.server.play.seating import REPLACED
from drawpoker.server.player import Player


class Waiter(NamedTuple):
    player: Player
    request: Join


class PairingPolicy(Protocol):
    """Keeps those who wait, and says when two of them meet."""

    def meet(self, waiter: Waiter) -> tuple[Waiter, Waiter] | None:
        """Return the two seats of a match that can start, or keep the newcomer waiting."""

    def is_waiting(self, player: Player) -> bool: ...

    def waiting_at(self, table: str, game: str) -> Player | None: ...

    def withdraw(self, player: Player) -> None:
        """Forget a player, who may not be waiting."""


class FirstCome:
    """Pairs those who name the same table and game, in order of arrival."""

    def __init__(self) -> None:
        self._by_table: dict[tuple[str | None, str], Waiter] = {}
        self._tables: dict[Player, tuple[str | None, str]] = {}

    def meet(self, waiter: Waiter) -> tuple[Waiter, Waiter] | None:
        player, request = waiter
        table = request.table, request.game
        if earlier := self._by_table.get(table):
            if not request.ticket or earlier.request.ticket != request.ticket:
                return earlier, waiter
            self.withdraw(earlier.player)
            earlier.player.refuse(REPLACED)
        self._by_table[table] = waiter
        self._tables[player] = table
        return None

    def is_waiting(self, player: Player) -> bool:
        return player in self._tables

    def waiting_at(self, table: str, game: str) -> Player | None:
        waiter = self._by_table.get((table, game))
        return waiter.player if waiter else None

    def withdraw(self, player: Player) -> None:
        if player in self._tables:
            del self._by_table[self._tables.pop(player)]
