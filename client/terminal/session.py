"""Match after match, in each of the three ways to play."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from drawpoker.client.connection import Connection
from drawpoker.client.kit import Bot, play_match
from drawpoker.client.messages import End
from drawpoker.client.terminal import game, hotseat
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.player import Player, Quit
from drawpoker.client.terminal.tasks import in_background, race


@dataclass(frozen=True)
class Session:
    console: Console
    connect: Callable[[], Connection]
    table: str | None
    hands: int | None

    async def remote(self, name: str) -> int:
        async with self.connect() as connection:
            player = Player(self.console, connection)

            async def match() -> End:
                await connection.join(name, table=self.table, hands=self.hands)
                return await game.play_match(player)

            return await _repeat(match, player)

    async def solo(self, name: str, bot_name: str, bot: Bot) -> int:
        async with self.connect() as connection:
            player = Player(self.console, connection)

            async def match() -> End:
                table = await self._sit_first(connection, name)
                # In a thread, so that a slow bot freezes neither the screen nor Ctrl-C.
                opponent = in_background(
                    partial(play_match, self.connect(), bot, bot_name, table, self.hands, None)
                )
                try:
                    end = await race(game.play_match(player), _crash_of(opponent))
                    if end.cause == "left" and end.winner == end.seat:
                        await opponent  # a bot leaves only on its way to raising
                    return end
                finally:
                    opponent.cancel()

            return await _repeat(match, player)

    async def hotseat(self, names: list[str]) -> int:
        async with self.connect() as first, self.connect() as second:
            one, two = Player(self.console, first, names[0]), Player(self.console, second, names[1])

            async def match() -> End:
                table = await self._sit_first(first, one.name)
                await second.join(two.name, table=table, hands=self.hands)
                return await hotseat.play_match(one, two)

            return await _repeat(match, one, two)

    async def _sit_first(self, connection: Connection, name: str) -> str:
        """Take seat 1 at a table that nobody else on a shared dealer knows, and return it."""
        table = os.urandom(16).hex()
        await connection.join(name, table=table, hands=self.hands)
        await connection.receive()
        return table


async def _crash_of(opponent: asyncio.Future[End]) -> End:
    """Raise what the bot raises. If it finishes well, the person's match ends by itself."""
    await asyncio.shield(opponent)
    return await asyncio.Future()


async def _repeat(match: Callable[[], Awaitable[End]], *players: Player) -> int:
    while True:
        try:
            status = players[0].show_end(await match())
        except Quit:
            status = 0
        if status or any(player.leaving for player in players):
            return status or int(any(player.input_ran_out for player in players))
        if not await players[0].wants_another():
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
