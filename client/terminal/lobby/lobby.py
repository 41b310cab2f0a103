"""A member's visit: from the lobby to a match and back, until they leave."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, NoReturn

from drawpoker.client.bots.remote import JoinRequest
from drawpoker.client.errors import Declined, Refused
from drawpoker.client.net.club import ClubConnection
from drawpoker.client.practice.recorder import Recorder
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.lobby import commands, words
from drawpoker.client.terminal.lobby.commands import Wish
from drawpoker.client.terminal.lobby.lists import Lists, understood
from drawpoker.client.terminal.lobby.match import SeatedMember
from drawpoker.client.terminal.lobby.news import News
from drawpoker.client.terminal.lobby.picture import LobbyPicture
from drawpoker.client.terminal.prompt import LEAVING
from drawpoker.client.terminal.prompter import Quit
from drawpoker.client.terminal.state import TableState
from drawpoker.client.watch.match_view import MatchView
from drawpoker.common.protocol.framing import encode
from drawpoker.common.protocol.limits import MAX_TALK, check_label, name_key
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.words import YOU
from drawpoker.common.tasks import race
from drawpoker.common.text import sentence

SECONDS_BETWEEN_LOOKS = 2  # and more in a crowd
_LOOKS_FOR_A_RANKING = 5
_SECONDS_FOR_A_BOT = 0.3  # to accept, before we speak of waiting
_HANDS = {"draw": 10, "limit": 20}
_LISTS = "who", "top", "games", "replay", "more"
_ENDS_A_WAIT = "", "play", "challenge", "again", "accept", "watch", "game", *LEAVING


class Lobby:
    def __init__(
        self, console: Console, club: ClubConnection, request: JoinRequest, recorder: Recorder
    ) -> None:
        self._console = console
        self._club = club
        self._request = request
        self._recorder = recorder
        self._picture = LobbyPicture(club, request.game)
        self._news = News(console, club)
        self._lists = Lists(console, club)
        self._seated: SeatedMember | None = None  # in the last match
        self._is_unfair = False
        self._ahead: str | None = None  # a command that has ended a wait or a match
        console.exit_parts = lambda: [self._news.rating, recorder.news]

    async def run(self, welcome: str) -> int:
        with suppress(Quit):
            await race(self._visit(welcome), self._keep_looking())
        return int(self._is_unfair)

    async def _visit(self, welcome: str) -> NoReturn:
        if game := await self._club.take_seat_back():
            await self._play(game)
        else:
            await self._show([welcome])
        while True:
            command, self._ahead = self._ahead, None
            await self._obey(await self._ask(self._prompt) if command is None else command)

    def _prompt(self) -> str:
        waiter = self._waiter()
        does = f"plays {waiter.name} at {waiter.game}" if waiter else "waits for an opponent"
        return f"Enter {does}. Or type play and a name, top, games or ?."

    async def _ask(self, prompt: Callable[[], str]) -> str:
        console, failure = self._console, self._club.until_it_fails()
        answer = await race(console.ask_in_scene(prompt), console.next_command(), failure)
        return "q" if answer is None else answer

    async def _obey(self, command: str) -> None:
        word, _, rest = command.partition(" ")
        word, rest = word.lower(), rest.strip()
        try:
            if word in LEAVING:
                raise Quit
            await (self._do if word in _ENDS_A_WAIT else self._do_aside)(word, rest)
        except (ValueError, Refused) as error:
            self._console.complain(sentence(error))

    async def _do(self, word: str, rest: str) -> None:
        club, picture = self._club, self._picture
        match word:
            case "":
                await self._look()
                game = ((waiter := self._waiter()) and waiter.game) or picture.game
                hands = self._request.hands or _HANDS[game]
                await self._seek(club.meet_anyone(self._request.table, game, hands), game, "")
            case "play" | "challenge":
                await self._look()
                names = [one.name for one in picture.players]
                await self._challenge(commands.read_wish(rest, names))
            case "again":
                last = self._last_seat().state.start
                assert last, "a match has started before it ends"
                await self._challenge(Wish(last.opponent, last.game, last.hands, last.rated))
            case "accept":
                challenge = self._news.find_challenge(rest)
                await self._seek(club.accept(challenge), challenge.game, challenge.name)
            case "watch":
                await self._watch(rest)
            case "game":
                picture.game = commands.read_game(rest)
                await self._show([])

    async def _do_aside(self, word: str, rest: str) -> None:
        """These leave a wait or a watch as it is."""
        club, console = self._club, self._console
        if word in _LISTS:
            await self._lists.show(word, rest, self._picture.game)
        elif word == "say":
            if not 0 < len(rest) <= MAX_TALK:
                raise ValueError(f"type say and up to {MAX_TALK} characters, like: say hello")
            if not club.is_up:
                raise ValueError("not sent: the connection is down")
            club.send_line(encode("chat", text=check_label(rest, MAX_TALK)))
        elif word == "decline":
            self._news.decline(rest)
        elif word in ("block", "unblock"):
            await club.ask(word, name=commands.checked_name(rest, word))
            console.say(f"{rest} is {word}ed.")
        elif word in ("review", "last"):
            await self._last_seat().run_command(word, None)
        elif word == "key":
            console.open_page("Your key", words.key_parts(club.address, club.name, club.key))
        elif word == "rules":
            console.teach(VARIANTS[self._picture.game].has_bets)
        elif word in ("?", "help"):
            console.open_page("In the lobby", commands.HELP.split("\n\n"))
        else:
            raise ValueError("that does nothing here. Type ? to see what does")

    async def _challenge(self, wish: Wish) -> None:
        other, game = self._find(wish.name), wish.game or self._picture.game
        if not wish.game and other and other.games and game not in other.games:
            game = commands.read_game(other.games[0])
        name = other.name if other else wish.name
        if name_key(name) == name_key(self._club.name):
            raise ValueError("you cannot play yourself")
        hands = wish.hands or self._request.hands or _HANDS[game]
        pairing = self._club.challenge(name, game=game, hands=hands, rated=wish.is_rated)
        await self._seek(pairing, game, name)

    async def _seek(self, pairing: Coroutine[Any, Any, None], game: str, name: str) -> None:
        """Wait for the match with `name`, or with anyone, and play it."""
        paired, console = asyncio.create_task(pairing), self._console
        prompt = f"Waiting for {name}... Enter withdraws the challenge."
        if not name:
            prompt = "Waiting for an opponent... Enter stops; play novice plays a bot instead."
        try:
            seconds = _SECONDS_FOR_A_BOT if console.interactive else None
            _, has_to_wait = await asyncio.wait([paired], timeout=seconds)
            await self._until(paired, prompt)
            if not paired.done():
                self._club.withdraw()
            await paired
        except Declined as declined:
            if name:
                console.say(words.declined_text(name, declined.cause))
            return
        finally:
            paired.cancel()
        self._ahead = None
        if has_to_wait:
            console.ring()
        await self._play(game)

    async def _until(self, done: asyncio.Future[Any], prompt: str) -> None:
        """Take commands until that is done, or one of them needs it to stop."""

        async def no_command() -> None:
            await asyncio.wait([done])

        while not done.done() and (command := await race(no_command(), self._ask(lambda: prompt))):
            if command.split()[0].lower() in _ENDS_A_WAIT:
                self._ahead = command
                return
            await self._obey(command)

    async def _play(self, game: str) -> None:
        console, news = self._console, self._news
        member = SeatedMember(console, self._club, game, self._recorder, news)
        news.is_playing = True
        news.hold_ratings()
        end, start = await member.play(), member.state.start
        news.is_playing = False
        self._seated = member
        if not end:
            await self._show(["Your match ended while you were cut off."])
            return
        self._is_unfair |= bool(end.mismatch)
        if member.accepted:
            self._ahead = f"accept {member.accepted.name}"
        elif not member.leaving:
            await self._pause("Enter goes to the lobby; again asks for a rematch.")
        has_skill = member.review.moves or news.rating  # or no rating need come
        rated_match = start.match if start and start.rated and has_skill else None
        await self._show(member.summary(end), rated_match)

    async def _pause(self, prompt: str) -> None:
        await self._console.hold(lambda: self._until(asyncio.Future(), prompt))

    async def _watch(self, whom: str) -> None:
        await self._look()
        other, news = self._find(whom), self._news
        number = other.match if other else commands.read_number(whom) if whom.isdecimal() else None
        if not number:
            raise ValueError("type watch and the name of someone who is playing")
        news.watched = MatchView(number)
        news.has_ended.clear()
        has_ended = asyncio.create_task(news.has_ended.wait())
        try:
            await self._club.ask("watch", match=number)
            await asyncio.wait([has_ended], timeout=0 if self._console.interactive else None)
            await self._until(has_ended, "Enter stops watching.")
            if has_ended.done():
                await self._pause("Enter goes to the lobby.")
            else:
                self._club.send_line(encode("leave"))
        finally:
            news.watched = None
            has_ended.cancel()
        await self._show([])

    async def _show(self, lines: list[str], rated_match: int | None = None) -> None:
        console, ratings = self._console, await self._news.held_ratings(rated_match)
        self._news.hold_ratings()  # or one that comes now would be cleared away
        await self._look(with_ranking=True)
        lines = [*lines, *ratings, *await self._news.held_ratings(None)]
        console.has_talk = False
        console.show_for(TableState(self._picture.game, YOU))
        console.clear_news()
        console.show_scene(self._picture.lines, self._picture.text())
        for line in lines:
            console.say_prose(line)

    async def _look(self, with_ranking: bool = False) -> None:
        with suppress(Refused):  # the picture stays as it was
            understood(self._picture.see_present, await self._club.ask("who"))
            if with_ranking:
                ranking = await self._club.ask("top", game=self._picture.game)
                understood(self._picture.see_ranking, ranking)

    async def _keep_looking(self) -> NoReturn:
        looks = 0
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS + self._picture.count / 100)
            if not self._news.is_playing:
                await self._look((looks := looks + 1) % _LOOKS_FOR_A_RANKING == 0)

    def _last_seat(self) -> SeatedMember:
        if not self._seated:
            raise ValueError("you have not played yet")
        return self._seated

    def _find(self, name: str) -> words.Present | None:
        players = self._picture.players
        return next((one for one in players if name_key(one.name) == name_key(name)), None)

    def _waiter(self) -> words.Present | None:
        """Return a person whom Enter would meet, and rather one who wants our game."""
        waiters = [
            one
            for one in self._picture.players
            if one.state == "waiting" and one.game in VARIANTS and not one.is_bot
            if one.name != self._club.name and not self._request.table
        ]
        return min(waiters, key=lambda one: one.game != self._picture.game, default=None)
