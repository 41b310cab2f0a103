"""Who sits where, and how a player who has dropped finds the seat again."""

import os
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from drawpoker.common.match.events import MatchEnded, Observer, Terms
from drawpoker.common.match.match import Match
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.server.clock import Clock
from drawpoker.server.log import log_end, log_lost_moves, log_start
from drawpoker.server.play.states import Seated, States
from drawpoker.server.play.table import SeatMemory, Table
from drawpoker.server.play.views import views_of
from drawpoker.server.player import Player
from drawpoker.server.settings import Settings

# A token from `start` is text and a ticket from `join` is bytes, so neither passes for the
# other: only `join` asks for the password.
Key = str | bytes

REPLACED = ProtocolError("replaced", "another connection has taken this seat")


def keys_of(terms: Terms) -> dict[Key, int]:
    """Return the seat that each key finds."""
    pairs = terms.tokens, terms.tickets
    return {key: seat for seat in (2, 1) for pair in pairs if (key := pair[seat - 1])}


def ending_lines(match: Match) -> dict[int, str]:
    return {seat: views_of(match.catch_up(seat, None))[seat] for seat in (1, 2)}


class Seating:
    def __init__(
        self,
        states: States,
        settings: Settings,
        clock: Clock,
        observers: Sequence[Observer],
        on_end: Callable[[Table, Player | None, Player | None], None],
    ) -> None:
        self._states = states
        self._settings = settings
        self._clock = clock
        self._observers = observers
        self._on_end = on_end
        self._keys: dict[Table, list[Key]] = {}
        self._held: dict[Key, Seated] = {}
        self._deserted: OrderedDict[Table, None] = OrderedDict()
        self._endings: OrderedDict[Key, tuple[float, str]] = OrderedDict()  # until when, and what

    def __len__(self) -> int:
        return len(self._keys)

    def tables(self) -> list[Table]:
        return list(self._keys)

    def open_table(
        self, terms: Terms, players: Sequence[Player], memories: Sequence[SeatMemory]
    ) -> Table:
        """Start a match. It gets its tokens and its time here."""
        terms = replace(
            terms,
            tokens=(os.urandom(16).hex(), os.urandom(16).hex()),
            time=datetime.now(UTC).isoformat(timespec="microseconds"),
        )
        table = self._new_table(Match(terms), players, memories)
        for seat, player in enumerate(players, 1):
            self._states.enter(player, Seated(table, seat))
        log_start(terms)
        table.advance(table.match.start())
        return table

    def reopen_table(self, match: Match, may_have_lost_moves: bool) -> None:
        """Hold both seats of a match from before a restart."""
        table = self._new_table(match, (None, None), (SeatMemory(), SeatMemory()))
        table.may_have_lost_moves = may_have_lost_moves
        for seat in (1, 2):
            table.hold(seat, self._settings.grace_seconds)

    def endings(self) -> dict[Key, str]:
        """Return what a late `resume` gets, for matches that have just ended."""
        self._forget_endings()
        return {key: text for key, (_, text) in self._endings.items()}

    def reopen_endings(self, endings: Mapping[Key, str]) -> None:
        until = self._clock.time() + self._settings.grace_seconds
        self._endings.update((key, (until, text)) for key, text in endings.items())

    def suspend(self) -> None:
        """Let go of every match as it stands."""
        for table in self._keys:
            self._clear(table)
            table.stop_clocks()
        self._keys.clear()
        self._held.clear()

    def dismiss(self, player: Player) -> None:
        """A player who is sent away has no seat to come back to."""
        if place := self._unseat(player):
            table, seat = place
            table.advance(table.match.forfeit(seat, "dismissed"))

    def drop(self, player: Player) -> None:
        if place := self._unseat(player):
            table, seat = place
            table.hold(seat, self._settings.grace_seconds)
            if not table.player(3 - seat) and not table.match.ending:
                # These hold no connection, so they need a limit of their own.
                self._deserted[table] = None
                if 2 * len(self._deserted) > self._settings.max_connections:
                    next(iter(self._deserted)).end_grace()

    def end_if_moves_are_lost(self, key: Key, seen: tuple[int, int]) -> None:
        """A power cut can take the journal's last moves. They must not be played again."""
        if (place := self._held.get(key)) and place.table.has_lost_moves(place.seat, seen):
            table, keys = place.table, self._keys[place.table]
            log_lost_moves(table.match.terms)
            table.advance(table.match.abandon())
            for forgotten in keys:  # to one who has seen more, that ending would be a lie
                self._endings.pop(forgotten, None)

    def resume(self, player: Player, key: Key) -> bool:
        """Return whether the key found a seat, or the end of its match."""
        self._forget_endings()
        if key in self._endings:
            player.send(self._endings[key][1])
        elif key in self._held:
            table, seat = self._held[key]
            if old := table.player(seat):
                self._unseat(old)  # first, so that it does not forfeit the seat that it gives up
                old.refuse(REPLACED)
            self._deserted.pop(table, None)
            self._states.enter(player, Seated(table, seat))
            if table.resume(seat, player) > (limit := self._settings.max_returns):
                player.refuse(ProtocolError("flooding", f"more than {limit} returns in one turn"))
        else:
            return False
        return True

    def _new_table(
        self, match: Match, players: Sequence[Player | None], memories: Sequence[SeatMemory]
    ) -> Table:
        table = Table(match, players, memories, self._clock, self._observers, self._ended)
        fresh = {key: seat for key, seat in keys_of(match.terms).items() if key not in self._held}
        self._held.update((key, Seated(table, seat)) for key, seat in fresh.items())
        self._keys[table] = list(fresh)
        return table

    def _unseat(self, player: Player) -> Seated | None:
        if not isinstance(place := self._states.of(player), Seated):
            return None
        place.table.vacate(place.seat)
        self._states.make_idle(player)
        return place

    def _clear(self, table: Table) -> None:
        for player in filter(None, (table.player(1), table.player(2))):
            self._unseat(player)

    def _ended(self, table: Table, end: MatchEnded) -> None:
        log_end(end)
        # `end` may die with a connection, so even a player who seems present may come back.
        until = self._clock.time() + self._settings.grace_seconds
        texts = ending_lines(table.match)
        for key in self._keys.pop(table):
            self._endings[key] = until, texts[self._held.pop(key).seat]
        self._forget_endings()
        self._deserted.pop(table, None)
        one, two = table.player(1), table.player(2)
        self._clear(table)
        self._on_end(table, one, two)

    def _forget_endings(self) -> None:
        endings, now = self._endings, self._clock.time()
        while endings and (
            len(endings) > self._settings.max_endings or next(iter(endings.values()))[0] <= now
        ):
            endings.popitem(last=False)
