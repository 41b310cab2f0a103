"""Many players and many short connections: answers and memory."""

import gc
import heapq
import random
import socket
import struct
import time

from tests.bench.harness import dealer, megabytes
from tests.bench.load import Crowd, answer

FLAT = 2e6  # bytes of growth that still count as flat


def school():
    """10,000 players in both games, with 100 watchers."""
    players, rng = 10_000, random.Random(1)
    due, asked, waits = [], {}, []
    with dealer("--spectators") as server:
        empty, began = server.memory(), time.perf_counter()
        with Crowd(server.port, players) as crowd, Crowd(server.port, 100) as watchers:
            greeted = crowd.greeted()
            burst = time.perf_counter() - began
            gc.disable()  # or our own pauses would count against the dealer
            crowd.join(games=("draw", "limit"))
            watchers.greeted()
            watching, watched = False, 0
            measuring = time.perf_counter() + 5
            while (now := time.perf_counter()) < measuring + 30:
                if not watching and now > measuring - 1:  # by now the matches have begun
                    watching = True
                    for i, sock in enumerate(watchers.sockets.values()):
                        sock.send(b'{"type":"watch","match":%d}\n' % (1 + 7 * i))
                watched += sum(data.count(b'"result"') for _, data in watchers.read(0))
                while due and due[0][0] <= now:
                    _, fd, reply = heapq.heappop(due)
                    asked[fd] = time.perf_counter()
                    crowd.sockets[fd].send(reply)
                for sock, data in crowd.read(0.001):
                    now, fd = time.perf_counter(), sock.fileno()
                    if (sent := asked.pop(fd, 0)) > measuring:
                        waits.append(now - sent)
                    if reply := answer(data):
                        # Two players alternate, so each thinks for 2.5 s on average.
                        heapq.heappush(due, (now + rng.uniform(0, 5), fd, reply))
            gc.enable()
            each = (server.memory() - empty) / players
    waits = sorted([*waits, *(now - sent for sent in asked.values())])
    assert greeted == players, f"only {greeted:,} were greeted"
    assert watched > 100 and len(waits) > 50_000, "the load fell short, so the times mean nothing"
    yield "Greeting 10,000 connections that come at once", f"{burst:.1f} s"
    slow = waits[len(waits) * 99 // 100]
    yield "10,000 players: 99% of answers come within", f"{slow * 1e3:.1f} ms"
    yield "10,000 players: memory for each", f"{each / 1e3:.1f} KB"


def churn():
    """Connections that say nothing, say rubbish, or start a match and leave or vanish."""
    join = b'{"type":"join","name":"brief"}\n'
    lines = [b"", b"rubbish\n", join, join + b'{"type":"leave"}\n']

    def visit(port, count):
        for _ in range(count // 8):
            group = [socket.create_connection(("127.0.0.1", port), 10) for _ in range(8)]
            for sock, line in zip(group, lines * 2, strict=True):
                sock.sendall(line + b'{"type":"ping"}\n')
            for sock in group:
                with sock, sock.makefile("rb") as replies:
                    assert any(b"pong" in reply for reply in replies)
                    # A reset leaves no port in TIME_WAIT.
                    sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    with dealer() as server:
        visit(server.port, 40_000)  # fills the bounded store of ended matches
        before = server.memory()
        visit(server.port, 100_000)
        after = server.memory()
    figure = f"{megabytes(before)} to {megabytes(after)}"
    yield "The dealer's memory over 100,000 short connections", figure
    assert after - before <= FLAT, "the dealer leaks memory"
