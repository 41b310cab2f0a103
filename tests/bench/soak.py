"""A thousand tables of kit players who keep dropping, among peers who misbehave."""

import asyncio
import itertools
import random
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from drawpoker.client import Connection, Reconnected, Result, Turn
from drawpoker.common.opponents.textbook import textbook_discard
from tests.bench.harness import dealer
from tests.support.commands import run

TABLES, HANDS, DROP_CHANCE = 1000, 40, 0.01
NUISANCES, VISITS = 50, 200
NUISANCE = {
    "never joins": [b""],
    "dribbles": [bytes([byte]) for byte in b'{"type":"join","name":"' + b"x" * 200],
    "floods and never reads": [b'{"type":"ping"}\n' * 4096] * 20,
    "endless line": [b"x" * 65536] * 20,
    "rubbish": [random.Random(1).randbytes(4096)] * 20,
}


async def player(address, table, rng, counts):
    """The kit's audit recomputes every deck and winner, so "verified" means the right results."""
    results = []
    async with Connection(address) as connection:
        await connection.join("soak", table=str(table), hands=HANDS)
        async for message in connection:
            if isinstance(message, Turn):
                await connection.exchange(message, textbook_discard(message.cards))
            elif isinstance(message, Result):
                results.append((message.hand, message.winner))
            counts["drops"] += isinstance(message, Reconnected)
            if connection._reconnector.socket and rng.random() < DROP_CHANCE:
                connection._reconnector.socket.abort()
    return results, message.reason, message.deal


async def nuisance(port, chunks, counts):
    for _ in range(VISITS):
        _, writer = await asyncio.open_connection("127.0.0.1", port)
        counts["visits"] += 1
        try:
            with suppress(OSError):
                for chunk in chunks:
                    writer.write(chunk)
                    await writer.drain()
                    await asyncio.sleep(0.01)
            await asyncio.sleep(1)
        finally:
            writer.transport.abort()


async def _storm(server):
    rng, counts = random.Random(1), Counter()
    kinds = itertools.islice(itertools.cycle(NUISANCE.values()), NUISANCES)
    nuisances = [asyncio.create_task(nuisance(server.port, chunks, counts)) for chunks in kinds]
    players = (player(server.address, i // 2, rng, counts) for i in range(2 * TABLES))
    seats = await asyncio.wait_for(asyncio.gather(*players), 300)
    for task in nuisances:
        task.cancel()
    good = sum(
        one == two and len(one[0]) == HANDS and one[1:] == ("complete", "verified")
        for one, two in zip(seats[::2], seats[1::2], strict=True)
    )
    return good, counts


def storm():
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "log"), "w+") as log:
        history = Path(folder, "history")
        with dealer("--history", history, log=log) as server:
            good, counts = asyncio.run(_storm(server))
        recorded = f"Verified {TABLES:,} matches" in run("poker-replay", history, "--verify").stdout
        log.seek(0)
        calm = "Traceback" not in log.read()
    what = f"{TABLES:,} tables of {HANDS} hands, with drops and misbehaving peers"
    result = f"{good:,} right, through {counts['drops']:,} drops and {counts['visits']:,} bad peers"
    yield what, result
    assert good == TABLES, "a table went wrong"
    assert recorded, "the history does not verify"
    assert calm, "the dealer logged a traceback"
