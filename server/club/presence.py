"""The members who are signed in, and what `who` says of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.common.protocol.limits import name_key
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.server.club.members import Account
from drawpoker.server.play.lobby import Lobby
from drawpoker.server.play.requests import Join, read_flag, read_join
from drawpoker.server.play.states import Challenging, Seated, State, Waiting, Watching
from drawpoker.server.player import Player

PLAYERS_A_PAGE = 50  # so that the longest names still fit in a line
_WORDS: dict[type, str] = {
    Waiting: "waiting",
    Challenging: "waiting",
    type(None): "idle",
    Watching: "idle",
    Seated: "playing",
}
_ORDER = {kind: place for place, kind in enumerate(_WORDS)}


@dataclass(eq=False)
class Member:
    player: Player
    account: Account
    games: Sequence[str] | None  # the only ones that it plays, if it has said
    invitation: tuple[Join, float] | None = None  # to a match of the ladder, and until when

    def __post_init__(self) -> None:
        self.name, self.is_bot = self.account.name, self.account.is_bot
        self.key = name_key(self.name)

    def shuns(self, other: "Member") -> bool:
        """Has either blocked the other?"""
        return other.key in self.account.blocked or self.key in other.account.blocked

    def request(self, message: Fields) -> Join:
        """Read a `join`, a `challenge` or an `accept` as this member's."""
        return replace(
            read_join({**message, "name": self.name}),
            kind="bot" if self.is_bot else "person",
            is_bot=self.is_bot,
            is_rated=read_flag(message, "rated") is not False,
            blocked=self.account.blocked,
        )


class Presence:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self.by_player: dict[Player, Member] = {}
        self.by_key: dict[str, Member] = {}

    def add(self, member: Member) -> None:
        self.by_player[member.player] = self.by_key[member.key] = member

    def remove(self, player: Player) -> None:
        if member := self.by_player.pop(player, None):
            del self.by_key[member.key]

    def who(self, page: int, asker: Member | None) -> str:
        """People come before bots, and those who wait before those who are idle or play."""
        state_of = self._lobby.states.of
        members = sorted(
            self.by_key.values(), key=lambda one: (one.is_bot, _ORDER[type(state_of(one.player))])
        )
        waiters = [one.request for game in VARIANTS for one in self._lobby.queue.at(None, game)]
        guests = [
            {"name": one.name, "bot": one.is_bot, "guest": True, **_doing(Waiting(one))}
            for one in waiters
            if one.kind == "guest" and page == 1
        ]
        shown = members[PLAYERS_A_PAGE * (page - 1) : PLAYERS_A_PAGE * page]
        players = [_entry(one, state_of(one.player), asker) for one in shown]
        return encode(
            "present",
            players=guests + players,
            house=[*STRATEGIES],
            count=len(members),
            page=page,
            more=len(members) > PLAYERS_A_PAGE * page,
        )


def _entry(member: Member, state: State | None, asker: Member | None) -> Fields:
    fields = {"name": member.name, "bot": member.is_bot, **_doing(state)}
    if isinstance(state, Waiting) and asker and asker.shuns(member):
        fields.pop("game", None)  # they would not meet
    return fields | ({"games": member.games} if member.games else {})


def _doing(state: State | None) -> Fields:
    fields: Fields = {"state": _WORDS[type(state)]}
    if isinstance(state, Waiting) and state.request.table is None:
        fields["game"] = state.request.game
    elif isinstance(state, Seated):
        terms = state.table.match.terms
        opponent = terms.players[2 - state.seat]
        fields |= {"game": terms.game, "match": terms.number, "opponent": opponent}
    return fields
