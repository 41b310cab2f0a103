"""Let members in under their own names, keep guests out of those, and enforce the host's word."""

import hmac
from collections.abc import Callable, Mapping

from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.common.protocol.limits import name_key
from drawpoker.common.protocol.tcp import is_loopback
from drawpoker.common.text import quoted
from drawpoker.server.allowance import Allowance
from drawpoker.server.club import members
from drawpoker.server.club.members import Account, Change
from drawpoker.server.club.office import Desk
from drawpoker.server.club.presence import Member, Presence
from drawpoker.server.log import log
from drawpoker.server.play import requests
from drawpoker.server.play.lobby import Lobby
from drawpoker.server.play.states import Seated
from drawpoker.server.play.table import Table
from drawpoker.server.player import Player, Visitor

_BANNED = ProtocolError("banned", "the host has banned this name from the club")
_RESET = ProtocolError("replaced", "the host has given this name a new key")
_ELSEWHERE = ProtocolError("replaced", "you have signed in somewhere else")


def _taken(name: str, owner: str = "a member") -> ProtocolError:
    return ProtocolError("name_taken", f"the name {quoted(name)} belongs to {owner}")


def no_such_member(name: str) -> ProtocolError:
    return ProtocolError("no_such_member", f"the club has no member {quoted(name)}")


class Door:
    def __init__(
        self,
        lobby: Lobby,
        presence: Presence,
        desks: tuple[Desk, Desk],
        new_names: Allowance,
        lose: Callable[[Player], None],
    ) -> None:
        """`lose` treats a player as one who has dropped."""
        self._lobby = lobby
        self._presence = presence
        self._reader, self._writer = desks
        self._new_names = new_names
        self._lose = lose
        self._revision = 0

    async def sign_in(self, player: Visitor, message: Fields) -> None:
        if not player.is_private:
            raise ProtocolError("encryption_required", 'send "encrypt" before a key')
        if player in self._presence.by_player:
            raise ProtocolError("wrong_state", "you have signed in already")
        name, key = requests.read_name(message).strip(), requests.read_bytes(message, "key")
        is_bot, games = requests.read_flag(message, "bot"), requests.read_games(message)
        may_claim, may_replace = (
            requests.read_flag(message, flag) for flag in ("claim", "replace")
        )
        account = await self._reader.ask(members.find, name)
        if is_new := account is None:
            if may_claim is False:
                raise no_such_member(name)
            account = await self._claim(player, name, key, bool(is_bot))
        if not account or not hmac.compare_digest(account.key_hash, members.hash_of(key)):
            raise _taken(name)
        if account.is_banned:
            raise _BANNED
        if is_bot not in (None, account.is_bot):
            raise _taken(name, "a bot" if account.is_bot else "a person")
        member = Member(player, account, games)
        if earlier := self._presence.by_key.get(member.key):
            if may_replace is False and isinstance(self._lobby.states.of(earlier.player), Seated):
                why = f"{member.name} is in a match somewhere else; finish or leave that first"
                raise ProtocolError("playing_elsewhere", why)
            self._lose(earlier.player)  # first, so that any seat is held
            earlier.player.refuse(_ELSEWHERE)
        self._presence.add(member)
        player.send(encode("member", name=member.name, new=is_new, bot=member.is_bot))

    async def _claim(self, player: Visitor, name: str, key: bytes, is_bot: bool) -> Account | None:
        if name_key(name) in STRATEGIES:
            raise _taken(name, "a built-in bot")
        if not name_key(name):
            raise ProtocolError("bad_message", '"name" must have something that can be seen')
        if not (is_loopback(player.network) or self._new_names.take(player.network)):
            raise ProtocolError("too_many_names", "your address has claimed too many names today")
        account = await self._writer.ask(members.claim, name, key, is_bot)
        log.info("club: %s has joined, from %s", quoted(name), player.network)
        return account

    async def check_guests_name(self, name: str, is_bot: bool) -> None:
        if name_key(name) in STRATEGIES and not is_bot:
            raise _taken(name, "a built-in bot")
        if await self._reader.ask(members.find, name):
            raise _taken(name)

    async def obey_the_host(self) -> None:
        changes = await self._reader.ask(members.changes_after, self._revision)
        for key, change in changes.items():
            self._revision = max(self._revision, change.revision)
            member = self._presence.by_key.get(key)
            if member and (change.is_banned or change.key_hash != member.account.key_hash):
                member.player.refuse(_BANNED if change.is_banned else _RESET)
        for table in self._lobby.seating.tables() if changes else ():
            self._check_seats(table, changes)

    def _check_seats(self, table: Table, changes: Mapping[str, Change]) -> None:
        """A token finds a seat with no sign-in."""
        terms = table.match.terms
        for seat, kind in enumerate(terms.club.kinds if terms.club else (), 1):
            change = changes.get(name_key(terms.players[seat - 1]))
            if kind != "guest" and change and (change.is_banned or terms.time < change.key_time):
                if player := table.player(seat):
                    player.refuse(_BANNED if change.is_banned else _RESET)
                if not table.match.ending:
                    table.advance(table.match.forfeit(seat, "dismissed"))
