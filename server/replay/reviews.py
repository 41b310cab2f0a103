"""poker-replay --review: what each player's moves cost."""

import unicodedata
from dataclasses import replace

from drawpoker.common.advice.judge import judge_hand
from drawpoker.common.advice.luck import hand_luck
from drawpoker.common.advice.review import Review, review_hand
from drawpoker.common.advice.review_text import review_json, review_text
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.framing import Fields
from drawpoker.server.replay.lines import HandLine
from drawpoker.server.replay.show import seat_names
from drawpoker.server.replay.verify import check_hand_line


class Reviews:
    def __init__(self, only: str | None) -> None:
        self._only = only and unicodedata.normalize("NFC", only)
        self._reviews: dict[tuple[str, str], Review] = {}  # by name and game

    def add(self, hand: HandLine) -> None:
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
        check_hand_line(hand)
        where = f"match {match.place}, hand {hand.hand}"
        for seat, name in wanted.items():
            so_far = self._reviews.get((name, match.game), Review(match.game))
            moves = judge_hand(match.game, hand.record, seat, match.players[2 - seat])
            review = review_hand(match.game, hand.record, seat, where, moves)
            luck = hand_luck(match.game, hand.record, seat)
            self._reviews[name, match.game] = so_far + replace(review, luck=luck)

    def __bool__(self) -> bool:
        return bool(self._reviews)

    def as_text(self, style: Style) -> str:
        texts = [
            review_text(review, name, style, saw_both=True) for name, review in self._best_first()
        ]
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
