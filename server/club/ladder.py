"""Invite idle bots to play house bots and near equals by turns, at a bounded rate."""

from collections import Counter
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
FOR_A_VISIT = LADDER_MATCHES_THAT_COUNT, 6 * 3600  # which may bring a new version
FOR_A_NAME, FOR_THE_CLUB = (60, 3600), (200, 900)
_HOUSE = "expert", "rock", "regular", "station", "textbook", "maniac", "novice"


class Ladder:
    def __init__(self, presence: Presence, states: States, clock: Clock, seconds: float) -> None:
        """An invitation stands for `seconds`."""
        self._presence = presence
        self._states = states
        self._clock = clock
        self._seconds = seconds
        self._for_a_visit = Allowance(clock, *FOR_A_VISIT)
        self._for_a_name = Allowance(clock, *FOR_A_NAME)
        self._for_the_club = Allowance(clock, *FOR_THE_CLUB)
        self._last_asked: dict[tuple[str, str], float] = {}  # by member and game
        self._turns = Counter[tuple[str, str]]()  # only a match moves them on, so none is skipped

    def next_due(self) -> tuple[Member, str] | None:
        """Return the bot that has waited longest, and its game."""
        due = self._due() if self._for_the_club.has_room() else []
        return min(
            due, key=lambda one: self._last_asked.get((one[0].key, one[1]), -1), default=None
        )

    def invite(self, member: Member, game: str, figures: Mapping[str, float]) -> None:
        played = self._turns[member.key, game]
        equals = [
            other
            for other, its_game in self._due()
            if other is not member and its_game == game and self._turns[other.key, game] % 2
        ]
        bots, opponent = [member], _HOUSE[played % len(_HOUSE)]
        if played % 2 and equals:
            own = figures.get(member.key, 0)
            bots.append(min(equals, key=lambda other: abs(figures.get(other.key, 0) - own)))
            opponent = bots[1].name
            self._turns[bots[1].key, game] += 1
        for bot in bots:
            self._for_a_visit.take((bot, game))
            self._for_a_name.take(bot.key)
            self._last_asked[bot.key, game] = self._clock.time()
        request = Join(opponent, hands=HANDS, game=game, is_ladder=True)
        member.invitation = request, self._clock.time() + self._seconds
        member.player.send(request.challenged_line(self._seconds))

    def take_invitation(self, member: Member, name: str) -> Join | None:
        invitation = self._invitation_of(member)
        if not invitation or name_key(invitation.name) != name_key(name):
            return None
        member.invitation = None
        if not self._for_the_club.take():
            return None
        self._turns[member.key, invitation.game] += 1
        return invitation

    def _invitation_of(self, member: Member) -> Join | None:
        invitation, until = member.invitation or (None, 0)
        return invitation if self._clock.time() < until else None

    def _due(self) -> list[tuple[Member, str]]:
        return [
            (member, game)
            for member in self._presence.by_key.values()
            if member.is_bot and not (self._states.of(member.player) or self._invitation_of(member))
            for game in member.games or ["draw"]
            if self._for_a_visit.has_room((member, game)) and self._for_a_name.has_room(member.key)
        ]
