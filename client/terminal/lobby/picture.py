"""The lobby as a picture, and as text for a log."""

from itertools import zip_longest

from drawpoker.client.net.club import ClubConnection
from drawpoker.client.screen.colour import BADGE, BAND, GOLD, PALE, colour, table_border
from drawpoker.client.sentences import GAME_TITLES
from drawpoker.client.terminal.lobby.words import Present, present_rows, terms_text
from drawpoker.client.watch.ranking import ranking_rows
from drawpoker.common.console.columns import clip, fit, spread
from drawpoker.common.console.style import Style
from drawpoker.common.opponents.built_in import DESCRIPTIONS
from drawpoker.common.protocol.framing import Fields

_HOUSE = "House bots: " + ", ".join(name for name in DESCRIPTIONS if name not in ("pat", "random"))
_SIDE_BY_SIDE = 76  # columns
_LEADERS = 8


class LobbyPicture:
    def __init__(self, club: ClubConnection, game: str) -> None:
        self.game = game
        self.players: list[Present] = []
        self.count = 0
        self._club = club
        self._leaders: list[str] = []

    def see_present(self, present: Fields) -> None:
        self.players, self.count = [*map(Present.of, present["players"])], int(present["count"])

    def see_ranking(self, ranking: Fields) -> None:
        self._leaders = ranking_rows(ranking["people"][:_LEADERS], 1, True, self._club.name)

    def text(self) -> str:
        here, ranking = self._here(_LEADERS + 2), self._ranking(_LEADERS + 3)
        parts = [[title, *(f"  {row}" for row in rows)] for title, *rows in (here, ranking)]
        parts += [[_HOUSE], self._challenges()]
        return "\n" + "\n".join(row for part in parts for row in part)

    def lines(self, width: int, height: int, style: Style) -> list[str]:
        inner = width - (6 if width >= 48 else 2)
        foot = [colour(_HOUSE, PALE)]
        challenges = [colour(clip(f" {row} ", inner), BADGE) for row in self._challenges()[:2]]
        foot = challenges + foot if height > 16 else challenges or foot
        room = min(height - 3 - len(foot) - height // 5, _LEADERS + 2)
        if width >= _SIDE_BY_SIDE:
            pairs = zip_longest(
                _titled(self._here(room)), _titled(self._ranking(room)), fillvalue=""
            )
            rows = [f"{fit(here, inner // 2 - 1)}  {ranked}" for here, ranked in pairs]
        else:
            here = self._here(max(room - 3, room - max(2, len(self._leaders))))
            title, *ranked = self._ranking(room)
            ranked = ranked[bool(self._leaders) :]  # there is no room for the columns' heads
            rows = (_titled(here) + _titled([title, *ranked]))[:room]
        rows = [fit(row, inner) for row in (*rows, *[""] * (room - len(rows)), *foot)]
        state = GAME_TITLES[self.game] if self._club.is_up else "Reconnecting..."
        title = f"{colour('♠ drawpoker', GOLD)}   " * (width >= 60) + self._club.name
        band = colour(f" {spread(title, colour(state, PALE), width - 2)} ", BAND)
        return [band, *table_border(rows, width, style)]

    def _here(self, room: int) -> list[str]:
        rows = present_rows(self.players[: room - 1], self._club.name)
        if self.count >= room:
            rows[room - 2 :] = [f"and {self.count - room + 2:,} more; type who"]
        return ["Here now", *rows]

    def _ranking(self, room: int) -> list[str]:
        return [f"Ranking in {self.game}", *(self._leaders or ["Play to be the first."])][:room]

    def _challenges(self) -> list[str]:
        standing = self._club.challenges.values()
        return [f"{one.name} challenges you: {terms_text(one)}" for one in standing]


def _titled(rows: list[str]) -> list[str]:
    return [colour(row, GOLD) for row in rows[:1]] + rows[1:]
