"""Who may ask for which match at a club, and the house bots, which always accept."""

from collections.abc import Hashable
from dataclasses import replace

from drawpoker.common.match.events import Terms
from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.protocol.limits import name_key
from drawpoker.server.allowance import Allowance
from drawpoker.server.clock import Clock
from drawpoker.server.club.ladder import Ladder
from drawpoker.server.club.presence import Member, Presence
from drawpoker.server.play.challenges import declined_line
from drawpoker.server.play.house_bot import HouseBot
from drawpoker.server.play.lobby import Lobby
from drawpoker.server.play.requests import Join, read_name
from drawpoker.server.play.states import Challenging, Seated, Waiting
from drawpoker.server.play.waiting import Waiter
from drawpoker.server.player import Player

# Challenges that lead to no match: so many at once, and then one in so many seconds.
TO_ONE_MEMBER, TO_ANYONE = (3, 300), (20, 15)
HANDS_A_DAY = 50_000  # that a bot, or one address's guests, may ask for; a loop would fill the disk


class ClubChallenges:
    def __init__(self, lobby: Lobby, presence: Presence, ladder: Ladder, clock: Clock) -> None:
        self._lobby = lobby
        self._presence = presence
        self._ladder = ladder
        self._to_one = Allowance(clock, *TO_ONE_MEMBER)
        self._to_anyone = Allowance(clock, *TO_ANYONE)
        self._hands = Allowance(clock, HANDS_A_DAY, 24 * 3600 / HANDS_A_DAY)

    def join(self, waiter: Waiter, who: Hashable) -> None:
        """Play whoever waits. The hands are counted against `who`."""
        if self._lobby.is_back(waiter):
            return
        if not self._take_hands(who, waiter.request):
            why = f"a bot, or the guests of one address, may ask for {HANDS_A_DAY:,} hands a day"
            raise ProtocolError("too_many_hands", why)
        self._lobby.join(waiter)

    def challenge(self, member: Member, message: Fields) -> None:
        request = replace(_request(member, message), opponent=read_name(message))
        if self._lobby.is_back(Waiter(member.player, request)):
            return
        if self._take_hands(member.key, request):
            self._challenge(member, replace(request, hands=self._lobby.hands_for(request)))
        else:
            member.player.send(declined_line(request.opponent, "too_many"))

    def accept(self, member: Member, message: Fields) -> None:
        player, name, request = member.player, read_name(message), _request(member, message)
        state = self._lobby.states.of(player)
        if not state and self._lobby.is_back(Waiter(player, request)):
            return
        if isinstance(state, Seated) and (member.is_bot or _opponents_kind(state) != "house"):
            raise ProtocolError("wrong_state", 'you are already in a match; "leave" first')
        challenger = self._challenger(member, name)
        asked = challenger.request if challenger else self._ladder.take_invitation(member, name)
        if not asked or not _is_as_seen(asked, message):
            player.send(declined_line(name, "withdrawn"))
            return
        if state:
            self._lobby.leave(player)
        request = replace(
            request, opponent=name, game=asked.game, hands=asked.hands, is_ladder=asked.is_ladder
        )
        if challenger:
            self._lobby.challenge(Waiter(player, request), challenger.player)
        else:  # the club's idea, of which the other has not heard yet
            self._challenge(member, request)

    def decline(self, member: Member, name: str) -> None:
        if challenger := self._challenger(member, name):
            self._lobby.challenges.decline(challenger.player, "declined")

    def withdraw(self, member: Member) -> None:
        """Unlike `leave`, it forfeits no match that has started meanwhile."""
        if isinstance(state := self._lobby.states.of(member.player), Waiting | Challenging):
            self._lobby.withdraw(member.player)
            member.player.send(declined_line(state.request.opponent or "", "withdrawn"))

    def decline_all(self, player: Player, cause: str) -> None:
        for challenger in self._lobby.challenges.challengers_of(player):
            if challenger in self._presence.by_player:
                self._lobby.challenges.decline(challenger, cause)

    def match_started(self, terms: Terms) -> None:
        keys = [*map(name_key, terms.players)]
        for key, other in (keys, keys[::-1]):
            if member := self._presence.by_key.get(key):
                self._to_one.forget((key, other))
                self._to_anyone.forget(key)
                if self._is_busy(member):
                    self.decline_all(member.player, "busy")

    def seat_house_bots(self) -> None:
        """Their matches have outlived a restart."""
        for terms in [table.match.terms for table in self._lobby.seating.tables()]:
            for place, kind in enumerate(terms.club.kinds if terms.club else ()):
                if kind == "house":
                    bot = HouseBot(STRATEGIES[terms.players[place]], self._lobby.states)
                    self._lobby.seating.resume(bot, terms.tokens[place])

    def _take_hands(self, who: Hashable, request: Join) -> bool:
        return request.kind == "person" or self._hands.take(who, self._lobby.hands_for(request))

    def _challenge(self, member: Member, request: Join) -> None:
        waiter, name = Waiter(member.player, request), request.opponent or ""
        if (key := name_key(name)) in STRATEGIES:
            bot = HouseBot(STRATEGIES[key], self._lobby.states)
            house = Join(key, game=request.game, kind="house")
            self._lobby.start_match(waiter, Waiter(bot, house))
        elif not (other := self._presence.by_key.get(key)) or other is member:
            member.player.send(declined_line(name, "absent"))
        elif cause := self._why_not(member, other, request):
            member.player.send(declined_line(name, cause))
        else:
            self._lobby.challenge(waiter, other.player)

    def _why_not(self, member: Member, other: Member, request: Join) -> str | None:
        if member.key in other.account.blocked:
            return "declined"  # so that nobody learns who has blocked them
        if other.games and request.game not in other.games:
            return "other_game"
        if self._is_busy(other):
            return "busy"
        if request.is_ladder or self._challenger(member, other.name):
            return None
        is_allowed = self._to_anyone.take(member.key) and self._to_one.take((member.key, other.key))
        return None if is_allowed else "too_many"

    def _is_busy(self, member: Member) -> bool:
        """A bot's match is soon over, and a house bot can be left."""
        state = self._lobby.states.of(member.player)
        return isinstance(state, Seated) and not member.is_bot and _opponents_kind(state) != "house"

    def _challenger(self, member: Member, name: str) -> Waiter | None:
        other = self._presence.by_key.get(name_key(name))
        challenge = other and self._lobby.challenges.of(other.player)
        if other and challenge and challenge.opponent is member.player:
            return Waiter(other.player, challenge.request)
        return None


def _request(member: Member, message: Fields) -> Join:
    return member.request({**message, "table": None, "rematch": None})


def _is_as_seen(asked: Join, accept: Fields) -> bool:
    """A challenge may have been replaced by another while its answer was on the way."""
    return all(accept.get(name) in (None, value) for name, value in asked.terms.items())


def _opponents_kind(state: Seated) -> str | None:
    club = state.table.match.terms.club
    return club.kinds[2 - state.seat] if club else None
