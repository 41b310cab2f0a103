"""The dealer's board of matches and standings, as lines."""

from collections.abc import Callable

from drawpoker.client.screen.colour import GOLD, colour, table_border
from drawpoker.client.watch.ranking import ranking_rows
from drawpoker.common.console.columns import clip, columns, fit, tabulate
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.fields import read_chips, read_count, read_text, read_whole
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.score import Score
from drawpoker.common.rules.words import signed
from drawpoker.common.text import counted

_LONGEST_NAME = 20
_LEADERS = 20


class Board:
    def __init__(self) -> None:
        self.is_over = False
        self._text = ""
        self._matches: list[list[str]] = []
        self._standings: list[list[str]] = []
        self._playing = 0
        self._rankings: dict[str, list[str]] = {}  # a club's, by game

    def request(self) -> Fields:
        return {"type": "list"}

    def take(self, fields: Fields) -> str | None:
        """Return the board as text, if it has changed."""
        if fields["type"] == "ranking":
            game = read_text(fields["game"])
            for kind in ("people", "bots"):
                title = f"{kind.capitalize()}, in {game}"
                self._rankings[title] = ranking_rows(fields[kind][:_LEADERS])
        if fields["type"] != "board":
            return None
        self._matches = [*map(_match_row, fields["matches"])]
        self._standings = [_standing_row(*row) for row in enumerate(fields["standings"], 1)]
        self._playing = read_whole(fields["playing"])
        before, self._text = self._text, "\n".join([*self._tables(len(self._matches), None), ""])
        return None if self._text == before else self._text

    def lines(self, width: int, height: int, style: Style) -> list[str]:
        room = max(2, height - 10)
        ranked = len(self._standings) + sum(
            len(rows) + 2 for rows in self._rankings.values() if rows
        )
        standings = min(ranked, max(room // 2, room - len(self._matches)))
        rows = self._tables(room - standings, standings, lambda title: colour(title, GOLD))
        widest = max(map(columns, rows))
        rows = [fit(row, widest) for row in rows]
        spare = max(0, height - 3 - len(rows))
        return table_border(
            [*[""] * (spare // 3), *rows, *[""] * (spare - spare // 3)], width, style
        )

    def _tables(
        self, matches: int, standings: int | None, title: Callable[[str], str] = str
    ) -> list[str]:
        rows = [title(f"Playing now: {counted(self._playing, 'match', 'matches')}")]
        if self._matches:
            heads = ["No.", "", "Score", "", "Game", "Hand"]
            rows += tabulate([heads, *self._matches[:matches]], left=(3, 4)).split("\n")
        if rankings := {name: ranked for name, ranked in self._rankings.items() if ranked}:
            each = None if standings is None else max(2, standings // len(rankings) - 2)
            for name, ranked in rankings.items():
                rows += ["", title(name), *ranked[:each]]
            return rows
        rows += ["", title("Standings")]
        if not self._standings:
            return [*rows, "No match has ended yet."]
        heads = ["", "Player", "Game", "Won", "Played", "Score"]
        return rows + tabulate([heads, *self._standings[:standings]], left=(1, 2)).split("\n")


def short_score(fields: Fields) -> str:
    if "chips" in fields:
        return " : ".join(map(signed, read_chips(fields["chips"])))
    one, two = map(read_whole, fields["wins"])
    return f"{one:,} : {two:,}"


def _name(value: object) -> str:
    return clip(read_text(value), _LONGEST_NAME)


def _match_row(match: Fields) -> list[str]:
    one, two = map(_name, match["players"])
    hand = f"{read_whole(match['hand']):,} of {read_whole(match['hands']):,}"
    number = str(read_count(match["match"]))
    return [number, one, short_score(match), two, _name(match["game"]), hand]


def _standing_row(place: int, row: Fields) -> list[str]:
    won, played, wins, losses, ties = (
        read_count(row[name]) for name in ("matches_won", "matches", "wins", "losses", "ties")
    )
    score = f"{Score(wins, losses, ties).share:.1%}"
    if row["game"] != "draw":
        score = signed(read_whole(row["chips"], -(2**63), 2**63))
    return [str(place), _name(row["player"]), _name(row["game"]), f"{won:,}", f"{played:,}", score]
