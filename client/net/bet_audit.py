"""Follow one hand's betting from a seat, and notice what the rules or our answers do not give."""

from collections.abc import Iterator

from drawpoker.client.messages import Acted, BetTurn
from drawpoker.common.rules.betting import VARIANTS, steps_of


class BetAudit:
    """Each method yields what is wrong. A step that we missed while away may come unannounced."""

    def __init__(self, player: int) -> None:
        self.spot = VARIANTS["limit"].opening
        self._player = player
        self._offers: dict[str, BetTurn] = {}
        self._answers: dict[str, str] = {}

    def answered(self, betting: str, action: str) -> None:
        self._answers[betting] = action

    def stands_at(self, betting: str, pot: int) -> Iterator[str]:
        if (betting, pot) != (self.spot.betting, self.spot.pot):
            yield "the betting or the pot was misreported"

    def offered(self, turn: BetTurn) -> Iterator[str]:
        self._offers[turn.betting], spot = turn, self.spot
        yield from self.stands_at(turn.betting, turn.pot)
        if (self._player, turn.to_call, set(turn.legal)) != (
            spot.player,
            spot.to_call,
            set(spot.legal),
        ):
            yield "your choices were not those that the rules give"

    def acted(self, acted: Acted, player: int, was_away: bool) -> Iterator[str]:
        if player != self.spot.player or acted.action not in self.spot.following:
            yield "a bet was made out of turn, or against the rules"
        else:
            yield from self._step(acted.action, acted.timed_out, was_away)
            yield from self.stands_at(acted.betting, acted.pot)

    def ended(self, betting: str, was_away: bool) -> Iterator[str]:
        seen = self.spot.betting
        if betting != seen and not (was_away and betting.startswith(seen)):
            yield "the betting was misreported"
        else:
            for _, action in steps_of(betting)[len(steps_of(seen)) :]:
                yield from self._step(action, True, was_away)

    def _step(self, action: str, timed_out: bool, was_away: bool) -> Iterator[str]:
        spot, self.spot = self.spot, self.spot.following[action]
        if spot.player == self._player and action != self._answers.get(spot.betting):
            offer = self._offers.get(spot.betting)
            on_clock = offer.seconds is not None if offer else was_away
            if not (timed_out and on_clock and action == spot.passive_action):
                yield "your bet was not the one that you asked for"
