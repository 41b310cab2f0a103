"""Two hundred tables whose dealer is killed again and again."""

import asyncio
import json
import random
import tempfile
from contextlib import ExitStack
from pathlib import Path

from drawpoker.client import BetTurn, Connection, Result, Turn
from tests.bench.harness import dealer
from tests.support.commands import run

TABLES, KILLS, HANDS = 200, 20, 100


async def _player(address, table, rng, seen):
    async with Connection(address) as connection:
        game = ("draw", "limit")[table % 2]
        await connection.join(f"table {table}", table=str(table), hands=HANDS, game=game)
        async for message in connection:
            if isinstance(message, Turn | BetTurn):
                await asyncio.sleep(rng.uniform(0, 0.3 if game == "draw" else 0.1))
            if isinstance(message, Turn):
                await connection.exchange(message, message.cards[rng.randint(0, 5) :])
            elif isinstance(message, BetTurn):
                await connection.bet(message, rng.choice(message.legal))
            elif isinstance(message, Result):
                seen.append((table, message.hand, message.winner, message.betting))
    return message.reason, message.deal


async def _killing(folder, seen):
    flags = "--state", Path(folder, "state"), "--history", Path(folder, "history")
    rng, kills = random.Random(1), 0
    with ExitStack() as stack:
        server = stack.enter_context(dealer(*flags, pin=False))
        players = [_player(server.address, i // 2, rng, seen) for i in range(2 * TABLES)]
        ends = asyncio.gather(*players)
        while kills < KILLS and not ends.done():
            await asyncio.wait([ends], timeout=rng.uniform(0.5, 2) + 2 * (not kills))
            server.process.kill()
            server.process.wait()
            kills += not ends.done()
            server = stack.enter_context(dealer(*flags, "--port", server.port, pin=False))
        return await asyncio.wait_for(ends, 300), kills


def kills():
    seen = []
    with tempfile.TemporaryDirectory() as folder:
        ends, count = asyncio.run(_killing(folder, seen))
        totals = json.loads(
            run("poker-replay", Path(folder, "history"), "--verify", "--json").stdout
        )
        hands = map(
            json.loads, run("poker-replay", Path(folder, "history"), "--json").stdout.splitlines()
        )
        kept = [
            (int(h["players"][0].split()[1]), h["hand"], h["winner"], h.get("betting", ""))
            for h in hands
        ]
    good = ends.count(("complete", "verified"))
    yield (
        f"{TABLES} tables of {HANDS} hands, both games, with `--state` and `kill -9`",
        f"{good} seats right and {totals['hands']:,} hands verified, through {count} kills",
    )
    assert (good, count, totals["verified"]) == (2 * TABLES, KILLS, TABLES)
    assert sorted(seen) == sorted(2 * kept), "the players saw other hands than the history has"
