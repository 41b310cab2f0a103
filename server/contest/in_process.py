"""--in-process: have worker processes play ranges of hands with no sockets.

The workers are the client's, since they load bots. Each takes every Nth block of hands, and
blocks are read in order, so the result is the same for any number of them.
"""

import io
import json
import os
import signal
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from math import ceil
from typing import IO, Any, cast

from drawpoker.common.console.children import detached_options, python_command
from drawpoker.common.console.exit import Failure
from drawpoker.common.console.progress import Progress
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import limit_spots
from drawpoker.server.contest.fixture import Bout, Fixture
from drawpoker.server.contest.process import last_lines
from drawpoker.server.contest.referee import Fault

BLOCK = 500
_SECONDS_TO_SAVE = 2


@contextmanager
def _workers(job: Fields, count: int) -> Iterator[list[IO[bytes]]]:
    command, started = python_command("client.bots.worker"), []
    options: Any = {"env": {"PYTHONHASHSEED": "0", **os.environ}, **detached_options()}
    patience = 0
    try:
        for place in range(count):
            share = json.dumps({**job, "block": BLOCK, "place": place, "workers": count})
            # Its input holds the seed, where no process list shows it, and stops it by closing.
            worker = subprocess.Popen(
                command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
            )
            started.append(worker)
            cast(IO[bytes], worker.stdin).write(f"{share}\n".encode())
        yield [io.BufferedReader(cast(io.RawIOBase, worker.stdout)) for worker in started]
        patience = _SECONDS_TO_SAVE
    finally:
        for worker in started:
            cast(IO[bytes], worker.stdout).close()
        for worker in started:
            with worker:
                with suppress(subprocess.TimeoutExpired):
                    worker.wait(patience)
                worker.kill()


def play_in_process(bouts: Iterable[Bout], hands: int, jobs: int) -> bool:
    """Return whether a signal cut them short."""
    progress, done = Progress(), 0
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for bout in bouts:
            for _ in _play_blocks(bout, jobs):
                progress.show(done + sum(len(leg.result.winners) for leg in bout.fixtures), hands)
            done += sum(leg.settings.hands for leg in bout.fixtures)
    except KeyboardInterrupt:
        return True
    finally:
        progress.clear()
    return False


def _play_blocks(bout: Bout, jobs: int) -> Iterator[None]:
    fixtures = bout.fixtures
    game, settings = fixtures[0].game, fixtures[0].settings
    legs = [
        {"bots": [one.bot for one in fixture.contestants], "match": fixture.settings.first_match}
        for fixture in fixtures
    ]
    job = {
        "game": game,
        "seed": settings.seed,
        "hands": settings.hands,
        "legs": legs,
        "moves": bool(bout.grade),
    }
    blocks = ceil(settings.hands / BLOCK)
    with _workers(job, min(jobs, blocks)) as outputs:
        for output in islice(cycle(outputs), blocks):
            if not (line := output.readline()):
                raise Failure("a bot ended the whole process; leave out --in-process to see which")
            for fixture, block in zip(fixtures, json.loads(line), strict=True):
                if not fixture.result.forfeited:
                    _take(fixture, block)
                    if bout.grade:
                        bout.grade.add_hands(settings, block["moves"])
            yield
            if bout.stopper and bout.stopper.is_clear():
                bout.stopper.trim()
                return
            if all(fixture.result.forfeited for fixture in fixtures):
                return


def _take(fixture: Fixture, block: Fields) -> None:
    result = fixture.result
    result.winners += bytes.fromhex(block["winners"])
    result.won.frombytes(bytes.fromhex(block["won"]))
    for fault in block["faults"]:
        # As the same fault shows on the wire.
        conduct = result.seats[fault["seat"] - 1]
        conduct.fault, conduct.detail = Fault.EXITED, 1
        conduct.output = last_lines(fault["output"])
        if fault["refusal"]:
            conduct.illegal, conduct.last_refusal = 1, fault["refusal"]
            conduct.first_illegal = (
                f"in hand {len(result.winners) + 1}, dealt {fault['dealt']}: {fault['refusal']}"
            )
    if faults := block["faults"]:
        winner = 3 - faults[0]["seat"] if len(faults) == 1 else 0
        spot = limit_spots().get(faults[0]["betting"]) if fixture.game != "draw" else None
        result.award(fixture.game, fixture.settings.hands, winner, spot)
