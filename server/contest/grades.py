"""Grade each bot by what its moves cost, in one leg against `expert`."""

from collections.abc import Iterable
from math import hypot

from drawpoker.common.match.events import (
    BetDue,
    BetMade,
    CardsDrawn,
    Event,
    HandEnded,
    MatchStarted,
    Terms,
    TurnDue,
)
from drawpoker.common.rules.game import Game
from drawpoker.common.rules.shuffle import cards_in_play, match_key, new_secret, seat_of
from drawpoker.common.strategy.replaying import judge_hand
from drawpoker.common.strategy.review import Judged, Review, hand_result, judge
from drawpoker.common.strategy.situation import Situation
from drawpoker.server.contest.referee import Conduct, LegResult
from drawpoker.server.settings import Settings

GRADED_SEAT = 1
MOST_MISTAKES = 5


class Grade:
    """Watches a bot's leg. It judges a move by what the bot was told, never by hidden cards."""

    _situation: Situation

    def __init__(self, player: str, game: str) -> None:
        self.player = player
        self.leg = LegResult()
        self.review = Review(game, MOST_MISTAKES)
        self._moves: list[Judged] = []

    @property
    def conduct(self) -> Conduct:
        return self.leg.seats[GRADED_SEAT - 1]

    @property
    def forfeit(self) -> str | None:
        return self.conduct.reason() if self.conduct.fault else None

    def observe(self, terms: Terms, event: Event) -> None:
        if type(event) is MatchStarted:  # perhaps for the second time, after a pause
            self.review, self._moves = Review(terms.game, MOST_MISTAKES), []
        elif type(event) is HandEnded:
            hand = event.deal.hand
            result = hand_result(terms.game, GRADED_SEAT, event.winner, event.won)
            self.review.add_hand(self._moves, seat_of(GRADED_SEAT, hand), result, 0)
            self._moves = []
        elif isinstance(event, TurnDue) and event.seat == GRADED_SEAT:
            drew = event.drew if type(event) is BetDue else None
            self._situation = Situation(
                event.cards, type(event) is BetDue, event.spot.betting, drew, event.opponent_drew
            )
        elif isinstance(event, BetMade | CardsDrawn) and event.seat == GRADED_SEAT:
            move = event.action if isinstance(event, BetMade) else tuple(event.discard)
            self._moves.append(judge(self._situation, move, f"hand {event.hand}"))

    def add_hands(self, settings: Settings, moves: Iterable[tuple[str, list[list[int]]]]) -> None:
        """Judge the leg's next hands, from each one's betting and discards."""
        key, review = (
            match_key(new_secret(settings.seed, settings.first_match), (None, None)),
            self.review,
        )
        for betting, discards in moves:
            hand = review.hands + 1
            game, player = Game(cards_in_play(key, hand), review.game), seat_of(GRADED_SEAT, hand)
            judged = judge_hand(game, betting, discards, f"hand {hand}", [player])[player]
            result = hand_result(review.game, player, game.winner or 0, self.leg.won[hand - 1])
            review.add_hand(judged, player, result, 0)


def tiers_of(estimates: Iterable[tuple[float, float]]) -> list[int]:
    """Take values and margins, best first. A tier holds all that cannot be told from its best."""
    tiers: list[int] = []
    top = 0.0, 0.0
    for value, margin in estimates:
        if tiers and abs(value - top[0]) <= hypot(margin, top[1]):
            tiers.append(tiers[-1])
        else:
            tiers.append(tiers[-1] + 1 if tiers else 1)
            top = value, margin
    return tiers


def in_tiers(grades: Iterable[Grade]) -> list[tuple[int, Grade]]:
    """Return the grades best first. Those who forfeit share the last tier, whatever they lost."""
    order = sorted(grades, key=lambda grade: (not grade.review.hands, grade.review.loss))
    sound = [grade for grade in order if not grade.forfeit]
    tiers = tiers_of((grade.review.loss, grade.review.margin) for grade in sound)
    last = max(tiers, default=0) + 1
    return [*zip(tiers, sound, strict=True), *((last, grade) for grade in order if grade.forfeit)]
