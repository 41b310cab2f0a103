"""Take each player's messages to the right place, and start matches."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from drawpoker.common.match.events import Observer, Terms
from drawpoker.common.match.match import Match
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.common.rules.shuffle import new_secret
from drawpoker.server.clock import Clock
from drawpoker.server.play import requests
from drawpoker.server.play.rematches import Rematches
from drawpoker.server.play.requests import Join, Resume
from drawpoker.server.play.seating import Key, Seating
from drawpoker.server.play.spectators import Spectators
from drawpoker.server.play.states import IN_WORDS, Seated, States, Watching
from drawpoker.server.play.table import Table
from drawpoker.server.play.talk import Talk
from drawpoker.server.play.waiting import Queue, Waiter
from drawpoker.server.player import Player
from drawpoker.server.settings import Settings

_PONG = encode("pong")


class Snapshot(NamedTuple):
    """All that must outlive a restart."""

    next_match: int
    matches: Sequence[Match]
    endings: Mapping[Key, str]  # what a late `resume` gets, for matches that have just ended
    may_have_lost_moves: bool  # as after a power cut


class Lobby:
    def __init__(
        self, settings: Settings, clock: Clock, observers: Sequence[Observer] = ()
    ) -> None:
        self.finished = asyncio.Event()  # set once `settings.matches` have ended
        self.states = states = States()
        self._settings = settings
        self._queue = Queue(states)
        self._rematches = Rematches(states, clock, settings.grace_seconds)
        self._talk = Talk(settings, clock)
        self._spectators = Spectators(states)
        if settings.spectators:
            observers = [*observers, self._spectators.observe]
        self.seating = Seating(states, settings, clock, observers, self._match_ended)
        self._matches = 0
        self._next_number = 1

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
                if not isinstance(self.states.of(player), Watching):
                    self._check_free(player)
                spectators.watch(player, number)
                self._rematches.part(player)

    def refused(self, player: Player, error: ProtocolError) -> None:
        if error.fatal:
            self.seating.dismiss(player)
            self._withdraw(player, "shutdown" if error.code == "shutting_down" else "dismissed")

    def lost(self, player: Player) -> None:
        self.seating.drop(player)
        if not self._rematches.hold_offer(player):
            self._withdraw(player, "dropped")

    def has_table(self, player: Player) -> bool:
        return isinstance(self.states.of(player), Seated) or self._rematches.is_pausing(player)

    def snapshot(self) -> Snapshot:
        tables = self.seating.tables()
        matches, in_doubt = [table.match for table in tables], any(t.is_in_doubt for t in tables)
        return Snapshot(self._next_number, matches, self.seating.endings(), in_doubt)

    def reopen(self, snapshot: Snapshot) -> None:
        """Go on from before a restart."""
        self._next_number, self._matches = snapshot.next_match, len(snapshot.matches)
        for match in snapshot.matches:
            self.seating.reopen_table(match, snapshot.may_have_lost_moves)
            for event in match.catch_up(1, None) if self._settings.spectators else ():
                self._spectators.observe(match.terms, event)
        self.seating.reopen_endings(snapshot.endings)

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
        if rematch is None:
            return True
        if isinstance(state := self.states.of(player), Seated):
            state.table.memories[state.seat - 1].is_told_of_leaving = True  # no journal keeps that
        else:  # the match has ended meanwhile, and its players have parted
            self._rematches.decline(player)
        return True

    def _join(self, player: Player, request: Join) -> None:
        if request.ticket and self._take_back(player, request.ticket, request.rematch):
            return
        waiter = Waiter(player, request)
        pair = self._rematches.meet(waiter)
        if not pair and not request.rematch:
            pair = self._queue.meet(waiter)
        if pair is None:
            player.send(encode("waiting", table=request.table, game=request.game))
            (self._rematches.offer if request.rematch else self._queue.add)(waiter)
        elif self._has_had_enough():
            raise ProtocolError("shutting_down", "the dealer starts no more matches")
        else:
            (one, first), (two, second) = pair
            self._queue.withdraw(one)
            self._queue.withdraw(two)
            memories = self._rematches.seated(*pair)
            self.seating.open_table(self._next_terms(first, second), (one, two), memories)

    def _next_terms(self, first: Join, second: Join) -> Terms:
        settings = self._settings
        seeded = settings.seed is not None
        number, self._next_number = self._next_number, self._next_number + 1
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
            tickets=(first.ticket, second.ticket),
        )

    def _place_of(self, player: Player) -> Seated:
        if isinstance(state := self.states.of(player), Seated):
            return state
        raise ProtocolError("wrong_state", 'you are not in a match; "join" and wait for "start"')

    def _check_free(self, player: Player) -> None:
        if state := self.states.of(player):
            doing = IN_WORDS[type(state)]
            raise ProtocolError("wrong_state", f'you are already {doing}; "leave" first')

    def _leave(self, player: Player) -> None:
        match self.states.of(player):
            case Seated(table, seat):
                table.advance(table.match.forfeit(seat, "left"))
            case None if not self._rematches.is_pausing(player):
                raise ProtocolError("wrong_state", "you are neither waiting nor in a match")
            case _:
                self._withdraw(player)

    def _say(self, player: Player, text: str) -> None:
        last = self._rematches.last_match(player)
        if isinstance(state := self.states.of(player), Seated):
            table, seat = state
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
        if not self.states.of(player):
            player.set_idle(True)

    def _withdraw(self, player: Player, cause: str = "left") -> None:
        """Make idle one who has no seat, and part them from their last opponent."""
        self._rematches.part(player, cause)
        self._queue.withdraw(player)
        self._spectators.leave(player)

    def _has_had_enough(self) -> bool:
        return self._settings.matches is not None and self._matches >= self._settings.matches

    def _match_ended(self, table: Table, one: Player | None, two: Player | None) -> None:
        self._rematches.match_ended(table, one, two)
        if self.is_done:
            self.finished.set()
