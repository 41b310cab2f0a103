"""Who plays whom: pairing, finding a seat again, and routing each message."""

from __future__ import annotations

import asyncio
import os
from collections import OrderedDict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from drawpoker.common.protocol import Fields, ProtocolError, encode
from drawpoker.common.shuffle import new_secret
from drawpoker.common.text import quoted
from drawpoker.server import requests
from drawpoker.server.clock import Clock
from drawpoker.server.log import log
from drawpoker.server.match import Observer, Terms
from drawpoker.server.requests import Join
from drawpoker.server.settings import Settings
from drawpoker.server.table import Table

if TYPE_CHECKING:
    from drawpoker.server.connection import Connection

_PONG = encode("pong")


class Lobby:
    def __init__(
        self, settings: Settings, clock: Clock, observers: Sequence[Observer] = ()
    ) -> None:
        self.settings = settings
        self.clock = clock
        self.finished = asyncio.Event()  # set once `settings.matches` have ended
        self._observers = observers
        self._matches = 0
        self._waiting: dict[str | None, tuple[Connection, Join]] = {}
        # A key is a token from `start` or a ticket from `join`; either finds the seat.
        self._tables: dict[Table, list[str]] = {}
        self._seats: dict[str, tuple[Table, int]] = {}
        self._deserted: OrderedDict[Table, None] = OrderedDict()
        self._endings: OrderedDict[str, tuple[float, str]] = OrderedDict()

    def handle(self, player: Connection, message: Fields) -> None:
        """Act on a message, or raise ProtocolError and change nothing."""
        match message["type"]:
            case "exchange":
                hand, discard = requests.read_exchange(message)
                table = player.table or self._no_table()
                table.advance(table.match.exchange(player.seat, hand, discard))
            case "ping":
                player.send(_PONG)
            case "join":
                request = requests.read_join(message)
                self._check_free(player)
                self.join(player, request)
            case "entropy":
                value = requests.read_bytes(message, "value")
                table = player.table or self._no_table()
                table.advance(table.match.give_entropy(player.seat, value))
            case "leave":
                self._leave(player)
            case "resume":
                token = requests.read_token(message)
                self._check_free(player)
                if not self._resume(player, token):
                    raise ProtocolError(
                        "bad_token", 'no seat is held for this token; "join" a new match'
                    )
            case kind:
                raise ProtocolError(
                    "unknown_type",
                    f"{quoted(kind)} is not a message type; "
                    "send join, exchange, leave, ping, entropy or resume",
                )

    def refused(self, player: Connection, error: ProtocolError) -> None:
        """Note a refusal. A player who is dismissed for one has no seat to come back to."""
        if error.fatal:
            if error.code not in ("shutting_down", "replaced"):
                log.info("closed a connection from %s: %s", player.address, error.code)
            if table := player.table:
                player.table = table.players[player.seat - 1] = None
                table.advance(table.match.forfeit(player.seat, "dismissed"))
            self.stop_waiting(player)

    def lost(self, player: Connection) -> None:
        if table := player.table:
            player.table = None
            table.drop(player.seat)
            if not any(table.players) and not table.match.ending:
                # These hold no connection, so they need a limit of their own.
                self._deserted[table] = None
                if 2 * len(self._deserted) > self.settings.max_connections:
                    next(iter(self._deserted)).end_grace()
        self.stop_waiting(player)

    def abandon_all(self) -> None:
        for table in list(self._tables):
            table.advance(table.match.abandon())

    def join(self, player: Connection, request: Join) -> None:
        if request.ticket and self._resume(player, request.ticket):
            return
        earlier = self._waiting.get(request.table)
        if earlier and request.ticket and earlier[1].ticket == request.ticket:
            self.stop_waiting(earlier[0])
            _replace(earlier[0])
            earlier = None
        if earlier is None:
            self._waiting[request.table] = player, request
            self.wait(player, request)
        elif self._matches == self.settings.matches:
            raise ProtocolError("shutting_down", "the dealer starts no more matches")
        else:
            self.stop_waiting(earlier[0])
            self.pair(*earlier, player, request)

    def wait(self, player: Connection, request: Join) -> None:
        player.waiting = request
        player.set_idle(False)
        player.send(encode("waiting", table=request.table))

    def stop_waiting(self, player: Connection) -> None:
        if player.waiting:
            self._waiting.pop(player.waiting.table, None)
            player.waiting = None

    def pair(self, one: Connection, first: Join, two: Connection, second: Join) -> None:
        settings = self.settings
        seeded = settings.seed is not None
        number = settings.first_match + self._matches
        self._matches += 1
        terms = Terms(
            number=number,
            table=first.table,
            players=(first.name, second.name),
            hands=min(filter(None, (first.hands, second.hands)), default=settings.hands),
            seeded=seeded,
            turn_seconds=settings.turn_seconds or None,
            secret=new_secret(settings.seed, number),
            entropy_hashes=(None, None) if seeded else (first.entropy_hash, second.entropy_hash),
            tokens=(os.urandom(16).hex(), os.urandom(16).hex()),
        )
        table = Table(terms, settings.grace_seconds, self.clock, self._observers, self._ended)
        keys = self._tables[table] = []
        for seat, request in enumerate((first, second), 1):
            for key in (terms.tokens[seat - 1], request.ticket):
                if key and key not in self._seats:
                    self._seats[key] = table, seat
                    keys.append(key)
        table.start(one, two)

    def _no_table(self) -> Table:
        raise ProtocolError("wrong_state", 'you are not in a match; "join" and wait for "start"')

    def _check_free(self, player: Connection) -> None:
        if player.table or player.waiting:
            state = "in a match" if player.table else "waiting for an opponent"
            raise ProtocolError("wrong_state", f'you are already {state}; "leave" first')

    def _leave(self, player: Connection) -> None:
        if table := player.table:
            table.advance(table.match.forfeit(player.seat, "left"))
        elif player.waiting:
            self.stop_waiting(player)
            player.set_idle(True)
        else:
            raise ProtocolError("wrong_state", "you are neither waiting nor in a match")

    def _resume(self, player: Connection, key: str) -> bool:
        self._forget_endings()
        if key in self._endings:
            player.send(self._endings[key][1])
        elif key in self._seats:
            table, seat = self._seats[key]
            if old := table.players[seat - 1]:
                _replace(old)
            self._deserted.pop(table, None)
            table.resume(seat, player)
            if table.returns[seat - 1] > (limit := self.settings.max_returns):
                player.refuse(ProtocolError("flooding", f"more than {limit} returns in one turn"))
        else:
            return False
        return True

    def _ended(self, table: Table) -> None:
        # `end` may die with a connection, so even a player who seems present may come back.
        until = self.clock.time() + self.settings.grace_seconds
        texts = [table.match.catch_up(seat, None) for seat in (1, 2)]
        for key in self._tables.pop(table):
            self._endings[key] = until, texts[self._seats.pop(key)[1] - 1]
        self._forget_endings()
        self._deserted.pop(table, None)
        for player in filter(None, table.players):
            player.table = None
            player.set_idle(True)
        if self._matches == self.settings.matches and not self._tables:
            self.finished.set()

    def _forget_endings(self) -> None:
        endings, now = self._endings, self.clock.time()
        while endings and (
            len(endings) > self.settings.max_endings or next(iter(endings.values()))[0] <= now
        ):
            endings.popitem(last=False)


def _replace(old: Connection) -> None:
    old.table = None  # so that it does not forfeit the seat that it gives up
    old.refuse(ProtocolError("replaced", "another connection has taken this seat"))
