"""Match after match, in each of the three ways to play."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from drawpoker.client.connection import Connection
from drawpoker.client.kit import Bot, run_bot
from drawpoker.client.messages import End
from drawpoker.client.terminal import game, hotseat
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.player import Player, Quit, race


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
                async with self.connect() as other:
                    await self._pair(connection, name, other, bot_name)
                    return await race(game.play_match(player), _oppose(other, bot))

            return await _repeat(match, player)

    async def hotseat(self, names: list[str]) -> int:
        async with self.connect() as first, self.connect() as second:
            one, two = Player(self.console, first, names[0]), Player(self.console, second, names[1])

            async def match() -> End:
                await self._pair(first, one.name, second, two.name)
                return await hotseat.play_match(one, two)

            return await _repeat(match, one, two)

    async def _pair(self, one: Connection, name: str, two: Connection, other_name: str) -> None:
        table = os.urandom(16).hex()  # so that nobody else on a shared dealer sits down
        await one.join(name, table=table, hands=self.hands)
        await one.receive()  # once it is waiting, it has seat 1
        await two.join(other_name, table=table, hands=self.hands)


async def _oppose(connection: Connection, bot: Bot) -> End:
    """Return never, so that only the bot's failure ends the person's match early."""
    await run_bot(connection, bot)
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
