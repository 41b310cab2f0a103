"""Take the seats for each match, in each of the three ways to play."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any

from drawpoker.client.bots.bot import Bot
from drawpoker.client.bots.remote import JoinRequest, play_as_bot
from drawpoker.client.messages import End, Message, Waiting
from drawpoker.client.net.club import ClubConnection
from drawpoker.client.net.connection import Connection
from drawpoker.client.practice.recorder import Recorder
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.matches import play_hotseat, play_match
from drawpoker.client.terminal.prompter import Quit
from drawpoker.client.terminal.seated import SeatedPerson
from drawpoker.client.terminal.series import MatchSeries
from drawpoker.common.process.children import SECONDS_TO_EXIT
from drawpoker.common.tasks import in_background, race

# Plays one match, and calls its second argument if it has to wait for the person.
SoloOpponent = Callable[[JoinRequest, Callable[[], None]], Coroutine[Any, Any, None]]


@dataclass(frozen=True)
class Modes:
    console: Console
    connect: Callable[[], ClubConnection]
    request: JoinRequest
    recorder: Recorder

    async def remote(self, name: str, visit: Callable[[ClubConnection], Awaitable[int]]) -> int:
        console, request = self.console, self.request
        async with self.connect() as connection:
            if "club" in connection.features:
                return await visit(connection)
            person = SeatedPerson(console, connection, request.game, recorder=self.recorder)
            connection.keeps_notes = console.interactive
            person.has_rematches = console.interactive
            console.has_talk = True

            async def match() -> End:
                again = None
                if person.has_rematches:
                    again = bool(person.state.end) and not person.opponent_has_gone
                if again:
                    console.wait_with(f"Waiting for {person.state.opponent} to play on...")
                person.opponent_has_gone, person.awaits_rematch = False, bool(again)
                await connection.join(
                    name, table=request.table, hands=request.hands, game=request.game, rematch=again
                )
                return await play_match(person)

            return await MatchSeries(person).play_until_stopped(match)

    def python_opponent(self, name: str, bot: Bot) -> SoloOpponent:
        async def play(request: JoinRequest, on_waiting: Callable[[], None]) -> None:
            loop = asyncio.get_running_loop()

            def hear(message: Message) -> None:
                if isinstance(message, Waiting) and not loop.is_closed():
                    loop.call_soon_threadsafe(on_waiting)

            # In a thread, so that a slow bot freezes neither the screen nor Ctrl-C.
            await in_background(partial(play_as_bot, self.connect(), bot, name, request, hear))

        return play

    async def solo(
        self, name: str, play_opponent: SoloOpponent, built_in: str | None = None
    ) -> int:
        async with self.connect() as connection:
            person = SeatedPerson(
                self.console, connection, self.request.game, recorder=self.recorder
            )
            person.built_in, person.state.is_solo, matches = built_in, True, count()

            async def match() -> End:
                table, bot_waits = _own_table(), asyncio.Event()
                bot_is_first = self._swaps(next(matches))
                if not bot_is_first:
                    await self._sit_first(connection, name, table)
                request = replace(self.request, table=table)
                opponent = asyncio.create_task(play_opponent(request, bot_waits.set))
                try:
                    if bot_is_first:
                        await race(bot_waits.wait(), _crash_of(opponent))
                        await self._join(connection, name, table)
                    end = await race(play_match(person, True), _crash_of(opponent))
                    if end.cause == "left" and end.winner == end.seat:
                        await opponent  # a Python bot leaves only on its way to raising
                    await asyncio.wait([opponent], timeout=SECONDS_TO_EXIT)  # it may save its work
                    return end
                finally:
                    opponent.cancel()

            return await MatchSeries(person).play_until_stopped(match)

    async def hotseat(self, names: list[str]) -> int:
        async with self.connect() as first, self.connect() as second:
            one, two = (
                SeatedPerson(self.console, connection, self.request.game, name)
                for connection, name in zip((first, second), names, strict=True)
            )
            one.state.opponent, two.state.opponent = two.name, one.name
            one.state.is_shared = two.state.is_shared = True
            matches = count()

            async def match() -> End:
                table = _own_table()
                early, late = (two, one) if self._swaps(next(matches)) else (one, two)
                await self._sit_first(early.connection, early.name, table)
                await self._join(late.connection, late.name, table)
                return await play_hotseat(one, two)

            return await MatchSeries(one, two).play_until_stopped(match)

    def _swaps(self, matches: int) -> bool:
        """Piped play keeps its seats, and with them the cards that a seed deals."""
        return self.console.interactive and matches % 2 == 1

    async def _join(self, connection: Connection, name: str, table: str | None) -> None:
        await connection.join(name, table=table, hands=self.request.hands, game=self.request.game)

    async def _sit_first(self, connection: Connection, name: str, table: str) -> None:
        await self._join(connection, name, table)
        while not isinstance(await connection.receive(), Waiting):
            pass


def _own_table() -> str:
    """Return a table that nobody else on a shared dealer knows."""
    return os.urandom(16).hex()


async def _crash_of(opponent: asyncio.Future[None]) -> Any:
    """Raise what the bot raises. If it finishes well, the person's match ends by itself."""
    await asyncio.shield(opponent)
    return await asyncio.Future()


async def ask_seed(console: Console) -> int | None:
    while True:
        answer = await console.ask("Seed for the shuffle (Enter = random) > ")
        if answer is None or answer.lower() == "q":
            raise Quit
        if not answer:
            return None
        if answer.isascii() and answer.isdigit():
            return int(answer)
        console.say("A seed is a whole number, 0 or more.")
