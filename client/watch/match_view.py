"""One match as a spectator sees it."""

from collections import deque

from drawpoker.client.messages import Hand
from drawpoker.client.net.decoding import read_hand
from drawpoker.client.terminal.screen.cards import hand_rows
from drawpoker.client.terminal.screen.colour import BOLD, GOLD, PALE, colour, table_border
from drawpoker.client.watch.board import short_score
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.fields import read_spot, read_text, read_whole
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import steps_of
from drawpoker.common.rules.cards import code_line
from drawpoker.common.rules.words import action_text
from drawpoker.common.text import counted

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
            rows += [colour(self._middle, PALE)] * i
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
            return f"{self._title}."
        if kind in ("acted", "drawn"):
            self._shown, self._middle = [], "" if self._shown else self._middle
            return self._move(kind, self._names[read_whole(fields["seat"], 1, 2) - 1], fields)
        if kind not in ("result", "end"):
            return None
        self._score, winner = short_score(fields), read_whole(fields["winner"], 0, 2)
        verdict = f"{self._names[winner - 1]} wins" if winner else "Tie"
        if kind == "end":
            self.is_over = True
            how = {"forfeit": " by forfeit", "complete": " the match" * bool(winner)}
            verdict = (
                verdict + how[fields["reason"]] if fields["reason"] in how else "The dealer stopped"
            )
            self._middle = f"{verdict}."
            return f"{verdict}: {self._score}."
        self._shown, self._middle = [*map(read_hand, fields["showdown"] or ())], f"{verdict}."
        if len(self._shown) not in (0, 2):
            raise ValueError
        hands = " against ".join(
            f"{code_line(hand.cards)} ({hand.description})" for hand in self._shown
        )
        return f"{verdict}: {hands}." if hands else self._middle

    def _move(self, kind: str, name: str, fields: Fields) -> str:
        if kind == "drawn":
            count = read_whole(fields["count"], 0, 5)
            return f"{name} took {counted(count, 'card')}." if count else f"{name} kept all five."
        spot = read_spot(fields["betting"])
        self._middle = f"Pot {spot.pot}"
        return f"{action_text(name, *steps_of(spot.betting)[-1])}."
