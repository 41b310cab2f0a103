"""poker-replay --review: what each player's moves cost."""

import unicodedata

from drawpoker.common.console.review_text import review_json, review_text
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.game import Game
from drawpoker.common.rules.shuffle import seat_of
from drawpoker.common.strategy.replaying import judge_hand
from drawpoker.common.strategy.review import Review, hand_result
from drawpoker.server.history.records import HandRecord
from drawpoker.server.history.show import seat_names
from drawpoker.server.history.verify import check_hand_record


class Reviews:
    def __init__(self, only: str | None) -> None:
        self._only = only and unicodedata.normalize("NFC", only)
        self._reviews: dict[tuple[str, str], Review] = {}  # by name and game

    def add(self, hand: HandRecord) -> None:
        """Raise Mismatch for a hand that breaks the rules."""
        match = hand.match
        names = zip(seat_names(match), match.players, strict=True)
        wanted = {
            seat: name
            for seat, (name, bare) in enumerate(names, 1)
            if self._only in (None, *(unicodedata.normalize("NFC", text) for text in (name, bare)))
        }
        if not wanted:
            return
        check_hand_record(hand)
        game, where = Game(hand.deck(), match.game), f"match {match.place}, hand {hand.hand}"
        judged = judge_hand(game, hand.spot.betting, hand.by_player(hand.discards), where)
        for seat, name in wanted.items():
            player = seat_of(seat, hand.hand)
            result = hand_result(match.game, seat, hand.winner, hand.won[seat - 1])
            if (name, match.game) not in self._reviews:
                self._reviews[name, match.game] = Review(match.game)
            theirs = sum(move.cost for move in judged[3 - player])
            self._reviews[name, match.game].add_hand(judged[player], player, result, theirs)

    def __bool__(self) -> bool:
        return bool(self._reviews)

    def as_text(self, style: Style) -> str:
        texts = [review_text(review, name, style) for name, review in self._best_first()]
        return "\n\n".join(texts) or "No hands are recorded."

    def as_json(self) -> list[Fields]:
        return [
            {
                "player": name,
                "game": review.game,
                **review_json(review),
                "result": review.result,
                "luck": review.luck,
            }
            for name, review in self._best_first()
        ]

    def _best_first(self) -> list[tuple[str, Review]]:
        reviews = [(name, review) for (name, _), review in self._reviews.items()]
        return sorted(reviews, key=lambda item: (item[1].game, item[1].loss))
