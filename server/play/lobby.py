"""Take each player's messages to the right place, and start matches."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from drawpoker.common.match.events import ClubTerms, Observer, Terms
from drawpoker.common.match.match import Match
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.common.rules.shuffle import new_secret
from drawpoker.server.allowance import Allowance
from drawpoker.server.clock import Clock
from drawpoker.server.play import requests
from drawpoker.server.play.challenges import Challenges
from drawpoker.server.play.house_bot import HouseBot
from drawpoker.server.play.rematches import Rematches
from drawpoker.server.play.requests import Join, Resume
from drawpoker.server.play.seating import Key, Seating
from drawpoker.server.play.spectators import Spectators
from drawpoker.server.play.states import IN_WORDS, Seated, States, Watching
from drawpoker.server.play.table import SeatMemory, Table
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
        self.queue = Queue(states)
        self.challenges = Challenges(states, clock)
        self.rematches = Rematches(states, self.challenges, clock, settings.grace_seconds)
        self._talk = Allowance(clock, settings.talk_burst, settings.talk_seconds)
        self._spectators = Spectators(states, keeps_standings=not settings.is_club)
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
                self.join(Waiter(player, requests.read_join(message)))
            case "entropy":
                value = requests.read_bytes(message, "value")
                table, seat = self._place_of(player)
                table.advance(table.match.give_entropy(seat, value))
            case "leave":
                self.leave(player)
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
                self.rematches.part(player)

    def refused(self, player: Player, error: ProtocolError) -> None:
        if error.fatal:
            self.seating.dismiss(player)
            self.withdraw(player, "shutdown" if error.code == "shutting_down" else "dismissed")

    def lost(self, player: Player) -> None:
        self.seating.drop(player)
        if not self.rematches.hold_offer(player):
            self.withdraw(player, "dropped")

    def has_table(self, player: Player) -> bool:
        return isinstance(self.states.of(player), Seated) or self.rematches.is_pausing(player)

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
        self.rematches.part(player)
        if rematch is None:
            return True
        if isinstance(state := self.states.of(player), Seated):
            state.table.memories[state.seat - 1].is_told_of_leaving = True  # no journal keeps that
        else:  # the match has ended meanwhile, and its players have parted
            self.rematches.decline(player)
        return True

    def is_back(self, waiter: Waiter) -> bool:
        """Refuse one who is not idle. Return whether their ticket has found an earlier seat."""
        player, request = waiter
        self._check_free(player)
        return bool(request.ticket and self._take_back(player, request.ticket, request.rematch))

    def join(self, waiter: Waiter) -> None:
        if self.is_back(waiter):
            return
        player, request = waiter
        if (last := self.rematches.note_join(waiter)) and self._settle(waiter, last):
            return
        if not request.rematch and (pair := self.queue.meet(waiter)):
            self.start_match(*pair)
        else:
            player.send(encode("waiting", table=request.table, game=request.game))
            (self.rematches.offer if request.rematch else self.queue.add)(waiter)

    def challenge(self, waiter: Waiter, opponent: Player) -> None:
        if self._settle(waiter, opponent):
            return
        player = waiter.player
        if (last := self.rematches.last_match(player)) and last.opponent is not opponent:
            self.rematches.part(player)
        self.challenges.make(waiter, opponent, self._settings.challenge_seconds)

    def _settle(self, waiter: Waiter, opponent: Player) -> bool:
        """Start the match, if the opponent has asked for it too."""
        if theirs := self.challenges.crossing(waiter, opponent):
            self.start_match(*self.rematches.seats(theirs, waiter))
        return bool(theirs)

    def start_match(self, *pair: Waiter) -> None:
        if self._has_had_enough():
            raise ProtocolError("shutting_down", "the dealer starts no more matches")
        (one, first), (two, second) = pair
        for player in (one, two):
            self.queue.withdraw(player)
            self.challenges.take(player)
        memories = self.rematches.seated(*pair)
        self.seating.open_table(self._next_terms(first, second), (one, two), memories)

    def hands_for(self, *requests: Join) -> int:
        wishes = [one.hands for one in requests if one.is_ladder]
        if not wishes and not self._settings.fixed_hands:
            wishes = [one.hands for one in requests]
        return min(filter(None, wishes), default=self._settings.hands)

    def _next_terms(self, first: Join, second: Join) -> Terms:
        settings = self._settings
        seeded = settings.seed is not None
        number, self._next_number = self._next_number, self._next_number + 1
        self._matches += 1
        kinds, is_ladder = (first.kind, second.kind), first.is_ladder or second.is_ladder
        is_rated = is_ladder or ("guest" not in kinds and first.is_rated and second.is_rated)
        return Terms(
            number=number,
            table=first.table,
            game=first.game,
            players=(first.name, second.name),
            hands=self.hands_for(first, second),
            seeded=seeded,
            turn_seconds=settings.turn_seconds or None,
            secret=new_secret(settings.seed, number),
            entropy_hashes=(None, None) if seeded else (first.entropy_hash, second.entropy_hash),
            tickets=(first.ticket, second.ticket),
            club=ClubTerms(kinds, is_rated, is_ladder) if settings.is_club else None,
        )

    def _place_of(self, player: Player) -> Seated:
        if isinstance(state := self.states.of(player), Seated):
            return state
        raise ProtocolError("wrong_state", 'you are not in a match; "join" and wait for "start"')

    def _check_free(self, player: Player) -> None:
        if state := self.states.of(player):
            doing = IN_WORDS[type(state)]
            raise ProtocolError("wrong_state", f'you are already {doing}; "leave" first')

    def leave(self, player: Player) -> None:
        match self.states.of(player):
            case Seated(table, seat):
                table.advance(table.match.forfeit(seat, "left"))
            case None if not self.rematches.is_pausing(player):
                raise ProtocolError("wrong_state", "you are neither waiting nor in a match")
            case _:
                self.withdraw(player)

    def _say(self, player: Player, text: str) -> None:
        last = self.rematches.last_match(player)
        if isinstance(state := self.states.of(player), Seated):
            table, seat = state
            self._pass_on(seat, table.memories[seat - 1], text, (player, table.player(3 - seat)))
        elif last and not self.rematches.is_away(last.opponent):
            self._pass_on(last.seat, last.memory, text, (player, last.opponent))
            self._restart_idling(player)
            self._restart_idling(last.opponent)
        else:
            raise ProtocolError("nobody_listens", "there is nobody at your table")

    def _pass_on(self, seat: int, who: SeatMemory, text: str, to: Iterable[Player | None]) -> None:
        """Talk is never logged or recorded."""
        if not self._talk.take(who):
            each = self._settings.talk_seconds
            raise ProtocolError("too_much_talk", f"wait {each:g} s before you say more")
        for listener in filter(None, to):
            listener.send(encode("said", seat=seat, text=text))

    def _allowed_spectators(self) -> Spectators:
        if not self._settings.spectators:
            raise ProtocolError("no_spectators", "this dealer was not started with --spectators")
        return self._spectators

    def _restart_idling(self, player: Player) -> None:
        if not self.states.of(player):
            player.set_idle(True)

    def withdraw(self, player: Player, cause: str = "left") -> None:
        """Make idle one who has no seat, and part them from their last opponent."""
        self.rematches.part(player, cause)
        self.queue.withdraw(player)
        self.challenges.withdraw(player)
        self._spectators.leave(player)

    def _has_had_enough(self) -> bool:
        return self._settings.matches is not None and self._matches >= self._settings.matches

    def _match_ended(self, table: Table, one: Player | None, two: Player | None) -> None:
        one, two = (None if isinstance(player, HouseBot) else player for player in (one, two))
        self.rematches.match_ended(table, one, two)
        if self.is_done:
            self.finished.set()
