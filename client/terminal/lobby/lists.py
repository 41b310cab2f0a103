"""The commands of the lobby that only fetch something and show it."""

from collections.abc import Callable
from typing import TypeVar

from drawpoker.client.errors import ConnectionFailed
from drawpoker.client.net.club import ClubConnection
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.lobby import words
from drawpoker.client.terminal.lobby.commands import checked_name, read_game, read_number
from drawpoker.common.protocol.fields import MALFORMED
from drawpoker.common.protocol.framing import Fields

T = TypeVar("T")
_NARROW = 64  # columns


class Lists:
    def __init__(self, console: Console, club: ClubConnection) -> None:
        self._console = console
        self._club = club
        self._next: Fields | None = None  # the request for the page after the last one shown
        self._places = 0  # of the ranking, on its earlier pages

    async def show(self, command: str, rest: str, game: str) -> None:
        """Raise ValueError for what cannot be understood."""
        if command == "more":
            if not self._next:
                raise ValueError("there is no more")
            await self._fetch(self._next)
            return
        request: Fields = {"kind": command, "page": 1}
        if command == "top":
            request["game"], self._places = read_game(rest or game), 0
        elif command == "games" and rest:
            request["name"] = checked_name(rest, command)
        elif command == "replay":
            request["match"] = read_number(rest)
        await self._fetch(request)

    async def _fetch(self, request: Fields) -> None:
        answer = await self._club.ask(**request)
        self._next = {**request, "page": request["page"] + 1} if answer.get("more") else None
        title, parts = understood(self._page, answer)
        self._console.open_page(title, parts + ["Type more for the next page."] * bool(self._next))

    def _page(self, answer: Fields) -> tuple[str, list[str]]:
        own, is_narrow = self._club.name, self._console.width < _NARROW
        match answer["type"]:
            case "present":
                players = [*map(words.Present.of, answer["players"])]
                return "Here now", ["\n".join(words.present_rows(players, own))]
            case "ranking":
                parts = words.ranking_parts(answer, self._places + 1, is_narrow, own)
                self._places += max(len(answer["people"]), len(answer["bots"]))
                return f"The ranking in {read_game(answer['game'])}", parts
            case "past":
                return "Past matches", words.past_parts(answer, is_narrow)
        return "A past match", words.replay_parts(answer)


def understood(read: Callable[[Fields], T], answer: Fields) -> T:
    try:
        return read(answer)
    except (*MALFORMED, AttributeError, OverflowError):
        raise ConnectionFailed("the club broke the protocol: its answer makes no sense") from None
