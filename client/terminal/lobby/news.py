"""Tell a member what the club says unasked: challenges, talk, ratings and a watched match."""

import asyncio

from drawpoker.client.net.club import Challenge, ClubConnection
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.lobby.words import rating_text, terms_text
from drawpoker.client.watch.match_view import MatchView
from drawpoker.common.protocol.fields import read_text
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.protocol.limits import name_key
from drawpoker.common.tasks import wait_at_most
from drawpoker.common.text import listed, sentence

_SECONDS_FOR_A_RATING, _SECONDS_FOR_A_SCRIPT = 1, 10


class News:
    def __init__(self, console: Console, club: ClubConnection) -> None:
        self.is_playing = False
        self.watched: MatchView | None = None
        self.has_ended = asyncio.Event()  # the match that is watched
        self.rating = ""  # the latest
        self._held: dict[int, str] | None = None  # ratings by match, while the lobby is not shown
        self._is_rated = asyncio.Event()
        self._console = console
        self._club = club
        club.on_news = self._hear

    def find_challenge(self, name: str) -> Challenge:
        standing = self._club.challenges.values()
        found = [one for one in standing if name_key(name) in ("", name_key(one.name))]
        if len(found) > 1:
            raise ValueError(f"add a name: {listed((one.name for one in found), 'or')}")
        if not found:
            raise ValueError(f"there is no challenge{f' from {name}' if name else ''}")
        return found[0]

    def decline(self, name: str) -> None:
        self._club.decline(challenge := self.find_challenge(name))
        self._console.say(f"You have declined to play {challenge.name}.")

    def hold_ratings(self) -> None:
        self._held = {}

    async def held_ratings(self, awaited: int | None) -> list[str]:
        """Return them, after a moment's wait for that of one match. Later ones show at once."""
        self._is_rated.clear()
        if awaited is not None and awaited not in (self._held or {}):
            seconds = _SECONDS_FOR_A_RATING if self._console.interactive else _SECONDS_FOR_A_SCRIPT
            await wait_at_most(self._is_rated, seconds)
        held, self._held = self._held or {}, None
        return [*held.values()]

    def _hear(self, fields: Fields) -> None:
        console, bold = self._console, self._console.style.bold
        match fields["type"]:
            case "challenged" if one := self._club.challenges.get(read_text(fields["name"])):
                news = bold(f"{one.name} challenges you to {terms_text(one)}:")
                console.alert(f"{news} accept{' (ends this match)' * self.is_playing} or decline.")
            case "withdrawn" if (name := read_text(fields["name"])) in self._club.challenges:
                console.say(f"The challenge from {name} is over.")
            case "chat":
                name, text = read_text(fields["name"]), read_text(fields["text"])
                head = "You say:" if name == self._club.name else f"{name} says:"
                console.say(f'{bold(head)} "{text}"')
            case "member":
                console.say("Reconnected." + " To go on, watch it again." * bool(self.watched))
                self.has_ended.set()
            case "said":
                console.say(f'{bold("Your last opponent says:")} "{read_text(fields["text"])}"')
            case "error":
                console.say(sentence(fields["message"]))
            case "rating":
                self.rating = rating_text(fields)
                self._is_rated.set()
                if self._held is None:
                    console.say_prose(self.rating)
                else:
                    self._held[fields["match"]] = self.rating
            case _ if self.watched and (line := self.watched.take(fields)):
                console.show_scene(self.watched.lines, line)
                if self.watched.is_over:
                    self.has_ended.set()
