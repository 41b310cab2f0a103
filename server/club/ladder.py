"""Invite idle bots to play house bots and near equals by turns, at a bounded rate."""

from collections.abc import Mapping

from drawpoker.common.protocol.limits import name_key
from drawpoker.server.allowance import Allowance
from drawpoker.server.clock import Clock
from drawpoker.server.club.presence import Member, Presence
from drawpoker.server.club.ratings import LADDER_MATCHES_THAT_COUNT
from drawpoker.server.play.requests import Join
from drawpoker.server.play.states import States

SECONDS_BETWEEN_INVITATIONS = 2
HANDS = 200
# Matches: so many at once, and then one in so many seconds.
FOR_A_BOT, FOR_THE_CLUB = (LADDER_MATCHES_THAT_COUNT, 6 * 3600), (200, 900)
_HOUSE = "expert", "rock", "regular", "station", "textbook", "maniac", "novice"


class Ladder:
    def __init__(self, presence: Presence, states: States, clock: Clock, seconds: float) -> None:
        """An invitation stands for `seconds`."""
        self._presence = presence
        self._states = states
        self._clock = clock
        self._seconds = seconds
        self._for_a_bot = Allowance(clock, *FOR_A_BOT)  # afresh at each sign-in, for a new version
        self._for_the_club = Allowance(clock, *FOR_THE_CLUB)
        self._last_asked: dict[tuple[str, str], float] = {}  # by member and game

    def next_due(self) -> tuple[Member, str] | None:
        """Return the bot that has waited longest, and its game."""
        due = self._due() if self._for_the_club.has_room() else []
        return min(
            due, key=lambda one: self._last_asked.get((one[0].key, one[1]), -1), default=None
        )

    def invite(self, member: Member, game: str, figures: Mapping[str, float]) -> None:
        played = member.ladder_matches[game]
        equals = [
            other
            for other, its_game in self._due()
            if other is not member and its_game == game and other.ladder_matches[game] % 2
        ]
        bots, opponent = [member], _HOUSE[played % len(_HOUSE)]
        if played % 2 and equals:
            own = figures.get(member.key, 0)
            bots.append(min(equals, key=lambda other: abs(figures.get(other.key, 0) - own)))
            opponent = bots[1].name
        for bot in bots:
            bot.ladder_matches[game] += 1
            self._for_a_bot.take((bot, game))
            self._last_asked[bot.key, game] = self._clock.time()
        request = Join(opponent, hands=HANDS, game=game, is_ladder=True)
        member.invitation = request, self._clock.time() + self._seconds
        member.player.send(request.challenged_line(opponent, self._seconds))

    def take_invitation(self, member: Member, name: str) -> Join | None:
        invitation = self._invitation_of(member)
        if not invitation or name_key(invitation.name) != name_key(name):
            return None
        member.invitation = None
        return invitation if self._for_the_club.take() else None

    def _invitation_of(self, member: Member) -> Join | None:
        invitation, until = member.invitation or (None, 0)
        return invitation if self._clock.time() < until else None

    def _due(self) -> list[tuple[Member, str]]:
        return [
            (member, game)
            for member in self._presence.by_key.values()
            if member.is_bot and not (self._states.of(member.player) or self._invitation_of(member))
            for game in member.games or ["draw"]
            if self._for_a_bot.has_room((member, game))
        ]
