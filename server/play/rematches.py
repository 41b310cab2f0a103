"""Remember each player's last opponent, for a rematch and for talk."""

from dataclasses import dataclass, replace
from functools import partial

from drawpoker.server.clock import Clock
from drawpoker.server.play.challenges import Challenges, declined_line
from drawpoker.server.play.seating import REPLACED
from drawpoker.server.play.states import Challenging, States, Waiting
from drawpoker.server.play.table import SeatMemory, Table
from drawpoker.server.play.waiting import Waiter
from drawpoker.server.player import Player


@dataclass(slots=True)
class LastMatch:
    opponent: Player
    seat: int
    table: str | None
    memory: SeatMemory


class Rematches:
    def __init__(
        self, states: States, challenges: Challenges, clock: Clock, grace_seconds: float
    ) -> None:
        self._states = states
        self._challenges = challenges
        self._clock = clock
        self._grace_seconds = grace_seconds
        self._last: dict[Player, LastMatch] = {}
        self.last_match = self._last.get

    def match_ended(self, table: Table, one: Player | None, two: Player | None) -> None:
        for seat, player, opponent in ((1, one, two), (2, two, one)):
            memory = table.memories[seat - 1]
            if player and opponent:
                self._last[player] = LastMatch(opponent, seat, table.match.terms.table, memory)
            elif player and memory.is_told_of_leaving:
                was_sent_away = table.match.ending and table.match.ending.cause == "dismissed"
                player.send(declined_line(None, "dismissed" if was_sent_away else "dropped"))

    def note_join(self, waiter: Waiter) -> Player | None:
        """Return the last opponent, unless this `join` parts the two."""
        player, request = waiter
        if request.ticket and (old := self._challenges.holder_of(request.ticket)):
            self._hand_over(old, player)
        if not (last := self._last.get(player)):
            return None
        state = self._states.of(last.opponent)
        other_game = isinstance(state, Waiting | Challenging) and state.request.game != request.game
        if other_game or (not request.rematch and request.table != last.table):
            self.part(player)
            return None
        return last.opponent

    def seats(self, one: Waiter, two: Waiter) -> tuple[Waiter, Waiter]:
        """Two who have just played each other change seats, and a rematch keeps their table."""
        last = self._last.get(one.player)
        if not last or last.opponent is not two.player:
            return one, two
        if one.request.rematch or two.request.rematch:
            one, two = (Waiter(who, replace(wish, table=last.table)) for who, wish in (one, two))
        return (two, one) if last.seat == 1 else (one, two)

    def offer(self, waiter: Waiter) -> None:
        """Pass on a wish for a rematch that is not settled yet, or say that nobody is there."""
        if last := self._last.get(waiter.player):
            self._challenges.make(waiter, last.opponent)
        else:
            self.decline(waiter.player)

    def decline(self, player: Player) -> None:
        player.send(declined_line(None, None))
        self._states.make_idle(player)

    def is_away(self, player: Player) -> bool:
        return bool((offer := self._offer_of(player)) and offer.is_away)

    def seated(self, one: Waiter, two: Waiter) -> tuple[SeatMemory, SeatMemory]:
        """Return what the two seats of the new match start with."""
        memories = SeatMemory(), SeatMemory()
        if (last := self._last.get(one.player)) and last.opponent is two.player:
            memories = self._take(one.player).memory, self._take(two.player).memory
        for (player, request), memory in zip((one, two), memories, strict=True):
            memory.is_told_of_leaving |= request.rematch is not None
            self.part(player)
        return memories

    def is_pausing(self, player: Player) -> bool:
        """Are both still at the table, and has either shown that they may play on?"""
        if not (last := self._last.get(player)):
            return False
        both = player, last.opponent
        states = [self._states.of(one) for one in both]
        if any(isinstance(state, Waiting) for state in states):  # for anyone
            return False
        return any(states) or any(self._last[one].memory.is_told_of_leaving for one in both)

    def part(self, player: Player, cause: str = "left") -> None:
        if player in self._last:
            opponent = self._take(player).opponent
            is_idle, has_offered = not self._states.of(opponent), self._offer_of(opponent)
            memory = self._take(opponent).memory
            if has_offered or (is_idle and memory.is_told_of_leaving):
                opponent.send(declined_line(None, cause))
                self._states.make_idle(opponent)  # their time to idle starts now

    def hold_offer(self, player: Player) -> bool:
        """Keep an offer through a drop, if a ticket can take it back and the other is there."""
        if not (offer := self._offer_of(player)) or not offer.request.ticket:
            return False
        if self.is_away(self._last[player].opponent):
            return False
        grace = self._clock.call_later(self._grace_seconds, partial(self.part, player, "dropped"))
        self._states.enter(player, offer._replace(timer=grace, is_away=True))
        return True

    def _offer_of(self, player: Player) -> Challenging | None:
        challenge = self._challenges.of(player)
        return challenge if challenge and challenge.request.rematch else None

    def _take(self, player: Player) -> LastMatch:
        if self._offer_of(player):
            self._challenges.take(player)
        return self._last.pop(player)

    def _hand_over(self, old: Player, new: Player) -> None:
        """The same request has come on a new connection."""
        self.part(new)
        if self._offer_of(old):
            last = self._last[new] = self._take(old)
            self._last[last.opponent].opponent = new
            self._challenges.redirect(old, new)
            old.refuse(REPLACED)
