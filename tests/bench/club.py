"""A club that is killed, starved of disk, and crowded."""

import asyncio
import gc
import heapq
import json
import os
import random
import resource
import tempfile
import time
from contextlib import AsyncExitStack, closing, contextmanager, suppress
from itertools import combinations, cycle
from pathlib import Path
from shutil import copy
from statistics import median

from drawpoker.client import BetTurn, ClubConnection, Declined, Refused, Turn
from drawpoker.server.club import members
from drawpoker.server.club.database import DATABASE, HISTORY, connect, transaction
from drawpoker.server.club.folder import prepare
from tests.bench.harness import against, dealer
from tests.bench.load import Crowd, answer
from tests.support.club import Visited, ask, file_all, key_of, play
from tests.support.peers import Peer

KILLS, PLAYERS, MEMBERS, SECONDS = 50, 40, 1000, 15
BEST_FIRST = {
    "draw": ("expert", "regular", "rock", "maniac", "station", "novice", "pat"),
    "limit": ("expert", "regular", "textbook", "station", "rock", "novice", "pat"),
}


@contextmanager
def _folder():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["XDG_DATA_HOME"] = folder  # for the members' keys
        yield Path(folder, "club")


def _rows(folder, query):
    with closing(connect(folder / DATABASE)) as db:
        return db.execute(query).fetchall()


def _clerks(server):
    children = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    return [int(pid) for file in children for pid in file.read_text().split()]


async def _member(club, number, stop, finished):
    """A third play house bots, and the rest each other. Some leave in the middle of a hand."""
    rng = random.Random(number)
    while not stop.is_set():
        with suppress(Declined, Refused):
            game = rng.choice(("draw", "limit"))
            if number % 3:
                await club.meet_anyone(None, "draw" if number % 2 else "limit", 5)
            else:
                await club.challenge(rng.choice(BEST_FIRST[game]), game=game, hands=5)
            start = await club.receive()
            async for message in club:
                if isinstance(message, Turn | BetTurn):
                    await asyncio.sleep(rng.uniform(0, 0.2))
                    if rng.random() < 0.01:
                        await club.leave()
                    elif isinstance(message, Turn):
                        await club.exchange(message, message.cards[rng.randint(0, 5) :])
                    else:
                        await club.bet(message, rng.choice(message.legal))
            assert message.deal == "verified" and message.reason != "shutdown", message
            finished.add(start.match)


async def _killing(folder):
    rng, stop, finished = random.Random(1), asyncio.Event(), set()
    async with AsyncExitStack() as stack:
        server = stack.enter_context(dealer("--club", folder, pin=False))
        clubs = [
            await stack.enter_async_context(ClubConnection(server.address)) for _ in range(PLAYERS)
        ]
        for number, club in enumerate(clubs):
            await club.sign_in(f"member {number}", bot=False)
        tasks = [asyncio.create_task(_member(c, n, stop, finished)) for n, c in enumerate(clubs)]
        for kill in range(KILLS):
            await asyncio.sleep(rng.uniform(0.2, 2))
            for pid in [*_clerks(server) * (kill % 2), server.process.pid]:
                os.kill(pid, 9)
            server.process.wait()
            again = dealer("--club", folder, "--port", server.port, pin=False)
            server = await asyncio.to_thread(stack.enter_context, again)
        stop.set()
        while not all(task.done() for task in tasks):
            await asyncio.sleep(0.5)
            for club in clubs:
                club.withdraw()
        await asyncio.gather(*tasks)
        server.process.terminate()
        await asyncio.to_thread(server.process.wait)
    return finished


def killed():
    with _folder() as folder:
        finished = asyncio.run(_killing(folder))
        (afresh := folder.with_name("afresh")).mkdir()
        prepare(afresh)
        copy(folder / HISTORY, afresh)
        file_all(afresh)
        filed = _rows(
            folder, "SELECT number FROM matches JOIN played USING (place) WHERE member = ''"
        )
        kept, again = (_rows(one, "SELECT * FROM standings") for one in (folder, afresh))
    assert sorted(number for (number,) in filed) == sorted(finished), "a match is lost, or doubled"
    assert kept == again and len(kept) >= PLAYERS, "a skill differs from the history's"
    yield (
        f"{PLAYERS} members through {KILLS} kills",
        f"{len(finished):,} matches filed once each, and {len(kept)} skills as from the history",
    )


async def _in_trouble(server, folder, trouble):
    club = Visited(server.port)
    ann, ben = await club.members("Ann", "Ben")
    await club.match(ann, ben)
    await ann.until("rating")
    with trouble:
        began = time.perf_counter()
        await club.match(ann, ben, hands=200)
        took = time.perf_counter() - began
        await asyncio.sleep(3)
        assert len((await ask(ann, "games"))["matches"]) == 1, "there was no trouble"
    assert (await ann.until("rating"))["hands"] == 201
    await Peer.close_all()
    return took


@contextmanager
def _locked(folder):
    with closing(connect(folder / DATABASE)) as db, transaction(db):
        yield


@contextmanager
def _no_room(server):
    """No file may grow, for the dealer or for its clerk."""
    pids, endless = [server.process.pid, *_clerks(server)], resource.RLIM_INFINITY
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, endless))
    yield
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (endless, endless))


def troubles():
    for name in ("a locked database", "no room on the disk"):
        with _folder() as folder, dealer("--club", folder, pin=False) as server:
            trouble = _locked(folder) if "locked" in name else _no_room(server)
            took = asyncio.run(_in_trouble(server, folder, trouble))
        yield f"200 hands with {name}", f"{took:.1f} s, and filed afterwards"


async def _as_people(server, game):
    club = Visited(server.port)
    for strategy in BEST_FIRST[game]:
        (peer := await club.member(f"Like {strategy}")).send(
            "challenge", name="regular", game=game, hands=200
        )
        await play(peer, strategy)
        await peer.until("rating")
    people = (await ask(peer, "top", game=game))["people"]
    await Peer.close_all()
    return {one["name"].removeprefix("Like "): one["skill"] for one in people}


def skills():
    for game, wanted in BEST_FIRST.items():
        rankings = []
        for _ in range(20):
            with _folder() as folder, dealer("--club", folder, pin=False) as server:
                rankings.append(asyncio.run(_as_people(server, game)))
        pairs = [one[a] > one[b] for one in rankings for a, b in combinations(wanted, 2)]
        whole = sum(tuple(ranking) == wanted for ranking in rankings)
        yield (
            f"Seven bots as people in {game}, 200 hands each, 20 times",
            f"{sum(pairs) / len(pairs):.1%} of pairs in order, and all seven {whole} times",
        )


async def _one_match(server):
    club = Visited(server.port)
    ann, ben = await club.members("player 0", "player 1")
    await club.match(ann, ben, hands=10)
    await ann.until("rating")
    await Peer.close_all()


def _fill(folder, matches):
    """Copy one real match of ten hands, and give every member a full record of moves."""
    with dealer("--club", folder, pin=False) as server:
        asyncio.run(_one_match(server))
    each = "WITH RECURSIVE n(i) AS (VALUES ({}) UNION ALL SELECT i + 1 FROM n WHERE i < {}) "
    with closing(connect(folder / DATABASE)) as db, transaction(db):
        for name in (f"player {number}" for number in range(MEMBERS + 1)):
            members.claim(db, name, bytes.fromhex(key_of(name)), False)
        for rows in (
            "matches SELECT i, i, i, start, ending FROM n CROSS JOIN matches WHERE place = 1",
            "hands SELECT i, hand, score, steps FROM n CROSS JOIN hands WHERE place = 1",
            "played SELECT '', i FROM n",
            *(
                f"played SELECT 'player ' || ((i + {seat}) % {MEMBERS}), i FROM n"
                for seat in (0, 1)
            ),
        ):
            db.execute(f"{each.format(2, matches)} INSERT INTO {rows}")
        for game in ("draw", "limit"):
            moves = f"NULL, member, '{game}', 1, i, 0.01 FROM members CROSS JOIN n"
            db.execute(f"{each.format(1, 2000)} INSERT INTO moves SELECT {moves}")
            figures = "2000, 200, 100, 0, datetime(), abs(random() % 100), 0, 100, 0"
            db.execute(f"REPLACE INTO standings SELECT '{game}', member, {figures} FROM members")


def _line(kind, **fields):
    return json.dumps({"type": kind, **fields}).encode() + b"\n"


def _under_load(*flags):
    """Return the 99th percentile of a move, and the slowest of each list."""
    rng, due, asked, waits, lists = (
        random.Random(1),
        [],
        {},
        [],
        {"top": [], "who": [], "games": []},
    )
    with dealer(*flags, pin=False) as server, Crowd(server.port, MEMBERS + 1) as crowd:
        crowd.greeted()
        *players, reader = crowd.sockets.values()
        for i, sock in enumerate(crowd.sockets.values() if flags else ()):
            sock.send(_line("sign_in", name=f"player {i}", key=key_of(f"player {i}")))
        assert not flags or crowd.greeted() == 0
        joins = {
            sock: _line(
                "join", name="p", table=str(i // 2), hands=3, game=("draw", "limit")[i // 2 % 2]
            )
            for i, sock in enumerate(players)
        }
        due = sorted(
            (time.perf_counter() + rng.uniform(0, 4), sock.fileno(), joins[sock]) for sock in joins
        )
        kinds, kind, measuring = cycle(lists), None, time.perf_counter() + 5
        due += [(measuring, reader.fileno(), b"")] * bool(flags)
        gc.disable()  # or our own pauses would count against the dealer
        while (now := time.perf_counter()) < measuring + SECONDS:
            while due and due[0][0] <= now:
                _, fd, line = heapq.heappop(due)
                if line == b"":
                    line = _line(kind := next(kinds), name=f"player {rng.randrange(MEMBERS)}")
                asked[fd] = time.perf_counter()
                crowd.sockets[fd].send(line)
            for sock, data in crowd.read(0.001):
                now, fd = time.perf_counter(), sock.fileno()
                if (sent := asked.pop(fd, 0)) > measuring:
                    (lists[kind] if sock is reader else waits).append(now - sent)
                if sock is reader:
                    heapq.heappush(due, (now + 0.05, fd, b""))
                elif line := joins[sock] if b'"type":"end"' in data else answer(data):
                    heapq.heappush(due, (now + rng.uniform(0, 2), fd, line))
        gc.enable()
    assert len(waits) > 300 * SECONDS, "the load fell short, so the times mean nothing"
    slowest = [max(times, default=0) for times in lists.values()]
    return sorted(waits)[len(waits) * 99 // 100], *slowest


def crowded():
    for matches in (100_000, 1_000_000):
        with _folder() as folder:
            _fill(folder, matches)
            rounds = []
            for _ in range(3):
                (folder / "journal.jsonl").unlink()  # or the last round's tables would be held
                loads = _under_load()[0], *_under_load("--club", folder)
                began = time.perf_counter()
                with dealer("--club", folder, pin=False):  # with all those tables to take up
                    rounds.append((time.perf_counter() - began, *loads))
            start, plain, move, *slowest = map(median, zip(*rounds, strict=True))
        head = f"{MEMBERS:,} members playing, and {matches:,} past matches"
        yield f"{head}: the start", f"{start:.2f} s"
        yield (
            f"{head}: 99% of moves, against a plain dealer",
            against(1e3 * move, 1e3 * plain, "ms", 2),
        )
        yield (
            f"{head}: the slowest top, who and games",
            ", ".join(f"{1e3 * one:.1f} ms" for one in slowest),
        )
