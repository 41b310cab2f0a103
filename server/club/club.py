"""Take a club's own messages to the right place, and leave the games to the lobby."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from drawpoker.common.match.events import Event, MatchEnded, MatchStarted, Observer, Terms
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.common.protocol.limits import name_key
from drawpoker.server.allowance import Allowance
from drawpoker.server.clock import Clock
from drawpoker.server.club import lists, members
from drawpoker.server.club.challenges import ClubChallenges
from drawpoker.server.club.database import DATABASE
from drawpoker.server.club.door import Door, no_such_member
from drawpoker.server.club.folder import free_room
from drawpoker.server.club.ladder import SECONDS_BETWEEN_INVITATIONS, Ladder
from drawpoker.server.club.office import ClerkProcess, Desk
from drawpoker.server.club.presence import Member, Presence
from drawpoker.server.play import requests
from drawpoker.server.play.house_bot import warm_up
from drawpoker.server.play.lobby import Lobby, Snapshot
from drawpoker.server.play.states import Seated
from drawpoker.server.play.waiting import Waiter
from drawpoker.server.player import Player, Visitor, Work
from drawpoker.server.settings import Settings

SECONDS_TO_OBEY_THE_HOST = 0.5
_ALL_CHAT = 20, 0.2  # lines at once, and seconds for each more; every line goes to everyone
_FOR_MEMBERS = "challenge", "accept", "decline", "withdraw", "block", "unblock", "chat"


class Club:
    def __init__(
        self, folder: Path, settings: Settings, clock: Clock, observers: Sequence[Observer]
    ) -> None:
        self.lobby = lobby = Lobby(settings, clock, [*observers, self._observe])
        self._folder = folder
        self._clock = clock
        self._reader, self._writer = desks = Desk(folder / DATABASE), Desk(folder / DATABASE)
        self._clerk = ClerkProcess(folder, self._tell_rating)
        self._presence = presence = Presence(lobby)
        self._ladder = Ladder(presence, lobby.states, clock, settings.challenge_seconds)
        self._challenges = ClubChallenges(lobby, presence, self._ladder, clock)
        new_names = Allowance(clock, settings.max_new_names, 24 * 3600 / settings.max_new_names)
        self._door = Door(lobby, presence, desks, new_names, self.lost)
        self._own_chat = Allowance(clock, settings.talk_burst, settings.talk_seconds)
        self._all_chat = Allowance(clock, *_ALL_CHAT)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        with closing(self._reader), closing(self._writer):
            tasks = [
                asyncio.create_task(work)
                for work in (
                    self._clerk.keep_running(),
                    self._every(SECONDS_TO_OBEY_THE_HOST, self._door.obey_the_host),
                    self._every(SECONDS_BETWEEN_INVITATIONS, self._invite_a_bot),
                )
            ]
            try:
                yield
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)
                await self._clerk.finish()

    def prepare_to_stop(self) -> None:
        free_room(self._folder)

    def reopen(self, snapshot: Snapshot) -> None:
        warm_up()
        self.lobby.reopen(snapshot)
        self._challenges.seat_house_bots()

    def handle(self, player: Visitor, message: Fields) -> Work | None:
        kind, member = message["type"], self._presence.by_player.get(player)
        if kind in _FOR_MEMBERS:
            if not member:
                raise ProtocolError("not_signed_in", f'"{kind}" is for members; "sign_in" first')
            return self._handle_member(member, message)
        if member and kind in ("join", "say"):
            self._part_if_blocked(member)
        match kind:
            case "sign_in":
                return partial(self._door.sign_in, player, message)
            case "join" if member:
                self._challenges.join(Waiter(player, member.request(message)), member.key)
            case "join":
                return partial(self._join_as_guest, player, message)
            case "who":
                player.send(self._presence.who(requests.read_page(message), member))
            case "top" | "games" | "replay":
                return partial(self._answer, player, member.key if member else "", message)
            case _:
                self.lobby.handle(player, message)
        return None

    def refused(self, player: Player, error: ProtocolError) -> None:
        self.lobby.refused(player, error)
        if error.fatal:
            self._forget(player)

    def lost(self, player: Player) -> None:
        self.lobby.lost(player)
        self._forget(player)

    def abandon_all(self) -> None:
        self.lobby.abandon_all()

    def has_table(self, player: Player) -> bool:
        """A member may sit in the lobby all day."""
        return player in self._presence.by_player or self.lobby.has_table(player)

    def _handle_member(self, member: Member, message: Fields) -> Work | None:
        match message["type"]:
            case "challenge":
                self._challenges.challenge(member, message)
            case "accept":
                self._challenges.accept(member, message)
            case "decline":
                self._challenges.decline(member, requests.read_name(message))
            case "withdraw":
                self._challenges.withdraw(member)
            case "chat":
                self._chat(member, requests.read_talk(message))
            case kind:
                return partial(self._block, member, requests.read_name(message), kind == "block")
        return None

    async def _join_as_guest(self, player: Visitor, message: Fields) -> None:
        is_bot = bool(requests.read_flag(message, "bot"))
        waiter = Waiter(player, replace(requests.read_join(message), is_bot=is_bot))
        if not self.lobby.is_back(waiter):
            await self._door.check_guests_name(waiter.request.name, is_bot)
            self._challenges.join(waiter, ("guests", player.network))

    async def _answer(self, player: Player, member: str, message: Fields) -> None:
        ask, page = self._reader.ask, requests.read_page(message)
        if message["type"] == "top":
            answer = await ask(lists.ranking, requests.read_game(message.get("game")), page)
        elif message["type"] == "replay":
            answer = await ask(lists.replayed, requests.read_match_number(message), member, page)
        else:
            named = message.get("name") is not None and name_key(requests.read_name(message))
            answer = await ask(lists.past, named or member, page)
        player.send(answer)

    async def _block(self, member: Member, name: str, is_blocked: bool) -> None:
        blocked, key = member.account.blocked, name_key(name)
        if not await self._reader.ask(members.find, name):
            raise no_such_member(name)
        await self._writer.ask(members.set_block, member.key, key, is_blocked)
        if is_blocked:
            blocked.add(key)
            self._challenges.decline(member, name)
        else:
            blocked.discard(key)
        member.player.send(encode("blocked", name=name, blocked=is_blocked))

    def _part_if_blocked(self, member: Member) -> None:
        """Or the last opponent could still talk, and ask for a rematch."""
        last = self.lobby.rematches.last_match(member.player)
        if last and (other := self._presence.by_player.get(last.opponent)) and member.shuns(other):
            self.lobby.rematches.part(member.player)

    def _chat(self, member: Member, text: str) -> None:
        if not (self._own_chat.take(member.key) and self._all_chat.take()):
            raise ProtocolError("too_much_talk", "wait a moment before you say more")
        line = encode("chat", name=member.name, text=text)
        for other in self._presence.by_key.values():
            is_seated = isinstance(self.lobby.states.of(other.player), Seated)
            is_deaf = other.is_bot or is_seated or member.key in other.account.blocked
            if other is member or not is_deaf:
                other.player.send(line)

    def _forget(self, player: Player) -> None:
        self._presence.remove(player)
        self._challenges.decline_all(player, "left")

    def _observe(self, terms: Terms, event: Event) -> None:
        if isinstance(event, MatchStarted):
            self._challenges.match_started(terms)
        elif isinstance(event, MatchEnded):
            self._clerk.wake()

    def _tell_rating(self, key: str, rating: Fields) -> None:
        if member := self._presence.by_key.get(key):
            member.player.send(encode("rating", **rating))

    async def _invite_a_bot(self) -> None:
        # On a full disk, what memory can hold of the history is for people's matches.
        if not self._clerk.is_in_trouble and (due := self._ladder.next_due()):
            self._ladder.invite(*due, await self._reader.ask(lists.figures, due[1]))

    async def _every(self, seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
        while True:
            is_due = asyncio.Event()
            self._clock.call_later(seconds, is_due.set)
            with suppress(ProtocolError):  # the desk has logged it
                await chore()
            await is_due.wait()
