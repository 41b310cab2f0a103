"""One match as a spectator sees it."""

from collections import deque

from drawpoker.client.messages import Hand
from drawpoker.client.net.decoding import five_cards, read_acted, read_drawn, read_hand
from drawpoker.client.screen.cards import hand_rows
from drawpoker.client.screen.colour import BOLD, GOLD, PALE, colour, table_border
from drawpoker.client.watch.board import short_score
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.fields import read_text, read_whole
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.cards import code_line
from drawpoker.common.rules.words import bet_text, draw_text, ending_text, winner_text

_KEPT = 50  # lines of news


class MatchView:
    def __init__(self, number: int) -> None:
        self.is_over = False
        self._number = number
        self._recent: deque[str] = deque(maxlen=_KEPT)
        self._names = ["", ""]
        self._title = self._score = self._middle = ""
        self._hands = 0
        self._shown: list[Hand] = []  # a showdown stays up until the next hand's first move

    def request(self) -> Fields:
        return {"type": "watch", "match": self._number}

    def take(self, fields: Fields) -> str | None:
        """Return what has happened, in a line."""
        if line := self._line_for(fields["type"], fields):
            self._recent.append(line)
        return line

    def lines(self, width: int, height: int, style: Style) -> list[str]:
        rows = [colour(f"{self._title}   {self._score}", GOLD)]
        for i, name in enumerate(self._names):
            hand = self._shown[i] if self._shown else None
            if i == 1:
                rows.append(colour(self._middle, PALE))
            rows.append(colour(name, BOLD) + (f"   {hand.description}" if hand else ""))
            rows += hand_rows(hand.cards if hand else [None] * 5, style, tall=height >= 22)
        rows = table_border(rows, width, style)
        room = height - 1 - len(rows)
        return rows + [f" {line}" for line in list(self._recent)[-room:] if room > 0]

    def _line_for(self, kind: str, fields: Fields) -> str | None:
        if kind == "watching":
            one, two = self._names = [*map(read_text, fields["players"])]
            self._hands, self._score = read_whole(fields["hands"]), short_score(fields)
            return f"Match {self._number}: {one} against {two}."
        if kind == "deal":
            self._title = f"Hand {read_whole(fields['hand']):,} of {self._hands:,}"
            dealt = f" You are dealt {_cards_in(fields)}." if "cards" in fields else ""
            return f"{self._title}.{dealt}"
        if kind in ("acted", "drawn"):
            if self._shown:
                self._shown, self._middle = [], ""
            return self._move(kind, fields)
        if kind in ("result", "end"):
            self._score = short_score(fields)
            winner = read_whole(fields["winner"], 0, 2)
            return self._result(winner, fields) if kind == "result" else self._end(winner, fields)
        return None

    def _move(self, kind: str, fields: Fields) -> str:
        hand = read_whole(fields["hand"])
        if kind == "drawn":
            drawn = read_drawn(hand, fields, my_seat=None)
            held = f" You hold {_cards_in(fields)}." if "cards" in fields and drawn.count else ""
            return draw_text(self._names[drawn.seat - 1], drawn.count) + held
        acted = read_acted(hand, fields)
        self._middle = f"Pot {acted.pot}"
        return bet_text(self._names[acted.seat - 1], acted.betting)

    def _result(self, winner: int, fields: Fields) -> str:
        verdict = winner_text(self._names, winner)
        self._shown, self._middle = [], f"{verdict}."
        if not fields["showdown"]:
            return self._middle
        one, two = map(read_hand, fields["showdown"])
        self._shown = [one, two]
        hands = (f"{code_line(hand.cards)} ({hand.description})" for hand in self._shown)
        return f"{verdict}: {' against '.join([*hands][:: -1 if winner == 2 else 1])}."

    def _end(self, winner: int, fields: Fields) -> str:
        verdict = ending_text(self._names, fields["reason"], winner)
        self.is_over, self._middle = True, f"{verdict}."
        return self._middle if fields["reason"] == "forfeit" else f"{verdict}: {self._score}."


def _cards_in(fields: Fields) -> str:
    """Only the replay of one's own match has any."""
    return code_line(five_cards(fields["cards"]))
