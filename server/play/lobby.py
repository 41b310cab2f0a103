"""Take each player's messages to the right place, and start matches."""

import asyncio
import os
from collections.abc import Sequence

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.common.rules.shuffle import new_secret
from drawpoker.common.text import quoted
from drawpoker.server.play import requests
from drawpoker.server.play.clock import Clock
from drawpoker.server.play.events import Observer, Terms
from drawpoker.server.play.pairing import PairingPolicy, Waiter
from drawpoker.server.play.player import Player
from drawpoker.server.play.requests import Join
from drawpoker.server.play.seating import Place, Seating
from drawpoker.server.settings import Settings

_PONG = encode("pong")


class Lobby:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        policy: PairingPolicy,
        observers: Sequence[Observer] = (),
    ) -> None:
        self.finished = asyncio.Event()  # set once `settings.matches` have ended
        self._settings = settings
        self._policy = policy
        self._seating = Seating(settings, clock, observers, self._all_ended)
        self._matches = 0

    def handle(self, player: Player, message: Fields) -> None:
        """Act on a message, or raise ProtocolError and change nothing."""
        match message["type"]:
            case "exchange":
                hand, discard = requests.read_exchange(message)
                table, seat = self._place_of(player)
                table.advance(table.match.exchange(seat, hand, discard))
            case "bet":
                hand, betting, action = requests.read_bet(message)
                table, seat = self._place_of(player)
                table.advance(table.match.bet(seat, hand, betting, action))
            case "ping":
                player.send(_PONG)
            case "join":
                request = requests.read_join(message)
                self._check_free(player)
                self._join(player, request)
            case "entropy":
                value = requests.read_bytes(message, "value")
                table, seat = self._place_of(player)
                table.advance(table.match.give_entropy(seat, value))
            case "leave":
                self._leave(player)
            case "resume":
                token = requests.read_token(message)
                self._check_free(player)
                if not self._seating.resume(player, token):
                    raise ProtocolError(
                        "bad_token", 'no seat is held for this token; "join" a new match'
                    )
            case kind:
                raise ProtocolError(
                    "unknown_type",
                    f"{quoted(kind)} is not a message type; "
                    "send join, exchange, bet, leave, ping, entropy or resume",
                )

    def refused(self, player: Player, error: ProtocolError) -> None:
        if error.fatal:
            self._seating.dismiss(player)
            self._policy.withdraw(player)

    def lost(self, player: Player) -> None:
        self._seating.drop(player)
        self._policy.withdraw(player)

    def forfeit_all(self, seat: int) -> None:
        """End every match under way as if this seat had dropped."""
        for table in self._seating.tables():
            table.advance(table.match.forfeit(seat, "dropped"))

    def abandon_all(self) -> None:
        for table in self._seating.tables():
            table.advance(table.match.abandon())

    def _join(self, player: Player, request: Join) -> None:
        if request.ticket and self._seating.resume(player, request.ticket):
            return
        pair = self._policy.meet(Waiter(player, request))
        if pair is None:
            player.set_idle(False)
            player.send(encode("waiting", table=request.table, game=request.game))
        elif self._matches == self._settings.matches:
            raise ProtocolError("shutting_down", "the dealer starts no more matches")
        else:
            (one, first), (two, second) = pair
            self._policy.withdraw(one)
            self._policy.withdraw(two)
            terms = self._next_terms(first, second)
            self._seating.open_table(terms, (one, two), (first.ticket, second.ticket))

    def _next_terms(self, first: Join, second: Join) -> Terms:
        settings = self._settings
        seeded = settings.seed is not None
        number = settings.first_match + self._matches
        self._matches += 1
        wishes = () if settings.fixed_hands else (first.hands, second.hands)
        return Terms(
            number=number,
            table=first.table,
            game=first.game,
            players=(first.name, second.name),
            hands=min(filter(None, wishes), default=settings.hands),
            seeded=seeded,
            turn_seconds=settings.turn_seconds or None,
            secret=new_secret(settings.seed, number),
            entropy_hashes=(None, None) if seeded else (first.entropy_hash, second.entropy_hash),
            tokens=(os.urandom(16).hex(), os.urandom(16).hex()),
        )

    def _place_of(self, player: Player) -> Place:
        if place := self._seating.place_of(player):
            return place
        raise ProtocolError("wrong_state", 'you are not in a match; "join" and wait for "start"')

    def _check_free(self, player: Player) -> None:
        if self._seating.place_of(player):
            raise ProtocolError("wrong_state", 'you are already in a match; "leave" first')
        if self._policy.is_waiting(player):
            raise ProtocolError(
                "wrong_state", 'you are already waiting for an opponent; "leave" first'
            )

    def _leave(self, player: Player) -> None:
        if place := self._seating.place_of(player):
            table, seat = place
            table.advance(table.match.forfeit(seat, "left"))
        elif self._policy.is_waiting(player):
            self._policy.withdraw(player)
            player.set_idle(True)
        else:
            raise ProtocolError("wrong_state", "you are neither waiting nor in a match")

    def _all_ended(self) -> None:
        if self._matches == self._settings.matches:
            self.finished.set()
