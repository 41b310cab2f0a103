"""Match after match, in each of the three ways to play."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from drawpoker.client.bots.bot import Bot
from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.bots.kit import Wish, play_as_bot
from drawpoker.client.messages import End
from drawpoker.client.net.connection import Connection
from drawpoker.client.terminal.coach import Coach
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.hotseat import play_hotseat
from drawpoker.client.terminal.one_seat import play_one_seat
from drawpoker.client.terminal.person import Person, Quit
from drawpoker.client.terminal.tasks import in_background, race
from drawpoker.common.console.review_text import review_text


@dataclass(frozen=True)
class Session:
    console: Console
    connect: Callable[[], Connection]
    wish: Wish

    async def remote(self, name: str) -> int:
        async with self.connect() as connection:
            person = Person(self.console, connection, Coach(self.wish.game))

            async def match() -> End:
                await self._join(connection, name, self.wish.table)
                return await play_one_seat(person)

            return await _repeat(match, person)

    async def solo(self, name: str, bot_name: str, bot: Bot) -> int:
        async with self.connect() as connection:
            person = Person(self.console, connection, Coach(self.wish.game, bot is BOTS["expert"]))

            async def match() -> End:
                table = await self._sit_first(connection, name)
                # In a thread, so that a slow bot freezes neither the screen nor Ctrl-C.
                opponent = in_background(
                    partial(
                        play_as_bot,
                        self.connect(),
                        bot,
                        bot_name,
                        replace(self.wish, table=table),
                        None,
                    )
                )
                try:
                    end = await race(play_one_seat(person, True), _crash_of(opponent))
                    if end.cause == "left" and end.winner == end.seat:
                        await opponent  # a bot leaves only on its way to raising
                    return end
                finally:
                    opponent.cancel()

            return await _repeat(match, person)

    async def hotseat(self, names: list[str]) -> int:
        async with self.connect() as first, self.connect() as second:
            one, two = (
                Person(self.console, connection, Coach(self.wish.game), name)
                for connection, name in zip((first, second), names, strict=True)
            )

            async def match() -> End:
                table = await self._sit_first(first, one.name)
                await self._join(second, two.name, table)
                return await play_hotseat(one, two)

            return await _repeat(match, one, two)

    async def _join(self, connection: Connection, name: str, table: str | None) -> None:
        await connection.join(name, table=table, hands=self.wish.hands, game=self.wish.game)

    async def _sit_first(self, connection: Connection, name: str) -> str:
        """Take seat 1 at a table that nobody else on a shared dealer knows, and return it."""
        table = os.urandom(16).hex()
        await self._join(connection, name, table)
        await connection.receive()
        return table


async def _crash_of(opponent: asyncio.Future[End]) -> End:
    """Raise what the bot raises. If it finishes well, the person's match ends by itself."""
    await asyncio.shield(opponent)
    return await asyncio.Future()


async def _repeat(match: Callable[[], Awaitable[End]], *people: Person) -> int:
    try:
        return await _play_on(match, *people)
    finally:
        for person in people:
            if (review := person.coach.review).hands:
                name = "you" if person.name == "You" else person.name
                person.console.say(f"\n{review_text(review, name, person.console.style)}")


async def _play_on(match: Callable[[], Awaitable[End]], *people: Person) -> int:
    while True:
        try:
            status = people[0].show_end(await match())
        except Quit:
            status = 0
        for person in people:
            person.coach.match_ended()
        if status or any(person.leaving for person in people):
            return status or int(any(person.input_ran_out for person in people))
        if not await people[0].wants_another():
            return 0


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
