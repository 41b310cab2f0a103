"""What encrypted players cost the dealer in memory, and their handshakes the tables in time."""

import multiprocessing
import socket
import struct
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from drawpoker.common.protocol.tls import Tls
from tests.bench.harness import dealer, megabytes
from tests.bench.load import ENCRYPT, TRUSTING, Crowd, upgraded
from tests.bench.scale import FLAT
from tests.support.peers import make_certificate


def memory():
    with dealer() as server:
        empty = server.memory()
        with Crowd(server.port, 2_000) as crowd:
            crowd.greeted()
            crowd.encrypt()
            crowd.join(games=("draw", "limit"))
            crowd.play(10_000)
            each = (server.memory() - empty) / 2_000
    yield "2,000 encrypted players: memory for each", f"{each / 1e3:.1f} KB"


def visits():
    def visit(port, count):
        for _ in range(count):
            sock = socket.create_connection(("127.0.0.1", port), 10)
            sock.recv(999)
            with upgraded(sock) as sock:
                sock.send(b'{"type":"join","name":"brief"}\n')
                assert sock.recv(9999)
                # A reset leaves no port in TIME_WAIT.
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    with dealer() as server:
        visit(server.port, 2_000)
        before = server.memory()
        visit(server.port, 10_000)
        after = server.memory()
    yield "Memory over 10,000 encrypted visits", f"{megabytes(before)} to {megabytes(after)}"
    assert after - before <= FLAT, "the dealer leaks memory"


@contextmanager
def _timed_table(port, is_tls):
    """Yield a value that ends as a table's longest wait. The table has a process to itself."""
    longest, started, stop = multiprocessing.Value("d"), *(multiprocessing.Event() for _ in "ab")

    def play():
        with Crowd(port, 2) as table:
            for fd, sock in table.sockets.items() if is_tls else ():
                sock.settimeout(60)
                table.sockets[fd] = TRUSTING.wrap_socket(sock)
            table.greeted()
            table.join()
            while not stop.is_set():
                began = time.perf_counter()
                table.play(0.5)
                longest.value = max(longest.value, time.perf_counter() - began)
                started.set()
                time.sleep(0.001)

    (process := multiprocessing.get_context("fork").Process(target=play)).start()
    try:
        assert started.wait(60)
        yield longest
    finally:
        stop.set()
        process.join()
    assert process.exitcode == 0


def _burst(port, is_tls):
    """Take 1,000 peers through each step together. Half stall before the last, until cut off."""
    ends = [Tls(TRUSTING, "drawpoker") for _ in range(1_000)]
    with _timed_table(port, is_tls) as longest, Crowd(port, len(ends)) as crowd:
        pairs = list(zip(crowd.sockets.values(), ends, strict=True))
        for sock, end in pairs:
            sock.settimeout(60)
            end.decrypt(b"")
        for sock, _ in () if is_tls else pairs:
            sock.send(ENCRYPT)
        for sock, _ in () if is_tls else pairs:
            while b"encrypting" not in sock.recv(999):
                pass
        for sock, end in pairs:
            sock.send(end.output())
        for sock, end in pairs:
            while not end.is_ready:
                end.decrypt(sock.recv(9999))
        for sock, end in pairs[::2]:
            sock.send(end.output())
        assert all(b"hello" in end.decrypt(sock.recv(999)) for sock, end in pairs[::2])
        assert not any(sock.recv(999) for sock, _ in pairs[1::2])
        crowd.close()
        time.sleep(0.5)  # for the dealer to clear up
    return f"{longest.value * 1e3:.0f} ms"


def handshakes():
    with dealer() as server:
        yield "A table's longest wait during 1,000 handshakes", _burst(server.port, False)
    with tempfile.TemporaryDirectory() as folder:
        cert, key = make_certificate(Path(folder))
        with dealer("--tls-cert", cert, "--tls-key", key) as server:
            yield "The same with `--tls-cert`", _burst(server.port, True)
