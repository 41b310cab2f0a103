"""Take each player's messages to the right place, and start matches."""

import asyncio
import os
from collections.abc import Sequence
from datetime import UTC, datetime

from drawpoker.common.match.events import Observer, Terms
from drawpoker.common.match.match import Match
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.shuffle import new_secret
from drawpoker.server.clock import Clock
from drawpoker.server.play import requests
from drawpoker.server.play.rematches import Rematches, decline
from drawpoker.server.play.requests import Join, Resume
from drawpoker.server.play.seating import Key, Place, Seating
from drawpoker.server.play.spectators import Spectators
from drawpoker.server.play.table import Table
from drawpoker.server.play.talk import Talk
from drawpoker.server.play.waiting import PairingPolicy, Waiter
from drawpoker.server.player import Player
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
        self._rematches = Rematches(clock, settings.grace_seconds)
        self._talk = Talk(settings, clock)
        self._spectators = Spectators()
        if settings.spectators:
            observers = [*observers, self._spectators.observe]
        self.seating = Seating(settings, clock, observers, self._match_ended)
        self._matches = 0
        self.next_number = settings.first_match

    @property
    def is_done(self) -> bool:
        """Have all of `settings.matches` ended?"""
        return self._has_had_enough() and not self.seating

    def handle(self, player: Player, message: Fields) -> None:
        """Act on a message, or raise ProtocolError and change nothing."""
        match message["type"]:
            case "exchange" | "bet":
                make_move = requests.read_move(message)
                table, seat = self._place_of(player)
                table.advance(make_move(table.match, seat))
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
                self._resume(player, requests.read_resume(message))
            case "say":
                self._say(player, requests.read_talk(message))
            case "list":
                player.send(self._allowed_spectators().board())
                self._restart_idling(player)  # so that a board can stay up all day
            case "watch":
                spectators, number = self._allowed_spectators(), requests.read_match_number(message)
                if not spectators.is_watching(player):
                    self._check_free(player)
                spectators.watch(player, number)
                self._rematches.part(player)

    def refused(self, player: Player, error: ProtocolError) -> None:
        if error.fatal:
            self.seating.dismiss(player)
            self._forget(player)

    def lost(self, player: Player) -> None:
        self.seating.drop(player)
        self._rematches.drop(player)
        self._withdraw(player)

    def reopen(self, match: Match) -> None:
        """Take up a match from before a restart."""
        self.seating.reopen_table(match)
        self._matches += 1
        for event in match.catch_up(1, None) if self._settings.spectators else ():
            self._spectators.observe(match.terms, event)

    def forfeit_all(self, seat: int) -> None:
        """End every match under way as if this seat had dropped."""
        for table in self.seating.tables():
            table.advance(table.match.forfeit(seat, "dropped"))

    def abandon_all(self) -> None:
        for table in self.seating.tables():
            table.advance(table.match.abandon())

    def _resume(self, player: Player, request: Resume) -> None:
        self._check_free(player)
        self.seating.end_if_moves_are_lost(request.token, request.seen)
        if not self._take_back(player, request.token, request.rematch):
            raise ProtocolError("bad_token", 'no seat is held for this token; "join" a new match')

    def _take_back(self, player: Player, key: Key, rematch: bool | None) -> bool:
        if not self.seating.resume(player, key):
            return False
        self._rematches.part(player)
        if rematch is not None:
            if place := self.seating.place_of(player):
                table, seat = place
                table.memories[seat - 1].is_told_of_leaving = True  # no journal keeps that
            else:  # the match has ended meanwhile, and its players have parted
                decline(player)
        return True

    def _join(self, player: Player, request: Join) -> None:
        if request.ticket and self._take_back(player, request.ticket, request.rematch):
            return
        pair = self._rematches.meet(Waiter(player, request))
        if not pair and not request.rematch:
            pair = self._policy.meet(Waiter(player, request))
        if pair is None:
            player.set_idle(False)
            player.send(encode("waiting", table=request.table, game=request.game))
            if request.rematch:
                self._rematches.offer(player)
            elif request.table is not None:
                self._tell_of_other_games(player, request.table, request.game)
        elif self._has_had_enough():
            raise ProtocolError("shutting_down", "the dealer starts no more matches")
        else:
            (one, first), (two, second) = pair
            self._policy.withdraw(one)
            self._policy.withdraw(two)
            memories = self._rematches.seated(*pair)
            self.seating.open_table(self._next_terms(first, second), (one, two), memories)

    def _tell_of_other_games(self, player: Player, table: str, game: str) -> None:
        """Friends who ask for different games would wait for each other for ever."""
        for other_game in VARIANTS.keys() - {game}:
            if other := self._policy.waiting_at(table, other_game):
                player.send(encode("other_game", game=other_game))
                other.send(encode("other_game", game=game))

    def _next_terms(self, first: Join, second: Join) -> Terms:
        settings = self._settings
        seeded = settings.seed is not None
        number, self.next_number = self.next_number, self.next_number + 1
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
            tickets=(first.ticket, second.ticket),
            time=datetime.now(UTC).isoformat(timespec="microseconds"),
        )

    def _place_of(self, player: Player) -> Place:
        if place := self.seating.place_of(player):
            return place
        raise ProtocolError("wrong_state", 'you are not in a match; "join" and wait for "start"')

    def _occupation(self, player: Player) -> str | None:
        if self.seating.place_of(player):
            return "in a match"
        if self._policy.is_waiting(player) or self._rematches.is_waiting(player):
            return "waiting for an opponent"
        return "watching a match" if self._spectators.is_watching(player) else None

    def _check_free(self, player: Player) -> None:
        if occupation := self._occupation(player):
            raise ProtocolError("wrong_state", f'you are already {occupation}; "leave" first')

    def _leave(self, player: Player) -> None:
        if place := self.seating.place_of(player):
            table, seat = place
            table.advance(table.match.forfeit(seat, "left"))
        elif self._occupation(player):
            self._forget(player)
            player.set_idle(True)
        else:
            raise ProtocolError("wrong_state", "you are neither waiting nor in a match")

    def _say(self, player: Player, text: str) -> None:
        last = self._rematches.last_match(player)
        if place := self.seating.place_of(player):
            table, seat = place
            self._talk.say(seat, table.memories[seat - 1], text, (player, table.player(3 - seat)))
        elif last and not self._rematches.is_away(last.opponent):
            self._talk.say(last.seat, last.memory, text, (player, last.opponent))
            self._restart_idling(player)
            self._restart_idling(last.opponent)
        else:
            raise ProtocolError("nobody_listens", "there is nobody at your table")

    def _allowed_spectators(self) -> Spectators:
        if not self._settings.spectators:
            raise ProtocolError("no_spectators", "this dealer was not started with --spectators")
        return self._spectators

    def _restart_idling(self, player: Player) -> None:
        if not self._occupation(player):
            player.set_idle(True)

    def _forget(self, player: Player) -> None:
        self._rematches.part(player)
        self._withdraw(player)

    def _withdraw(self, player: Player) -> None:
        self._policy.withdraw(player)
        self._spectators.leave(player)

    def _has_had_enough(self) -> bool:
        return self._settings.matches is not None and self._matches >= self._settings.matches

    def _match_ended(self, table: Table, one: Player | None, two: Player | None) -> None:
        self._rematches.match_ended(table, one, two)
        if self.is_done:
            self.finished.set()
