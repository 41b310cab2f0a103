"""Many sockets driven from one process, as cheaply as Python allows."""

import json
import re
import select
import socket
from contextlib import ExitStack

from tests.support.peers import trusting_context

LINE = b'{"type":"exchange","hand":1234,"discard":["5D","4D","2H"]}\n'
ENCRYPT, TRUSTING = b'{"type":"encrypt"}\n', trusting_context()
_TURN = re.compile(rb'"type":"turn","hand":(\d+),"cards":\[.{10}(.{14})\]')
_BET_TURN = re.compile(rb'"type":"bet_turn","hand":(\d+),.*?"betting":"([^"]*)"')


def answer(data):
    """Return the reply to any turn in `data`: throw away the last three cards, or call."""
    if turn := _TURN.search(data):
        return b'{"type":"exchange","hand":%s,"discard":[%s]}\n' % turn.groups()
    if turn := _BET_TURN.search(data):
        return b'{"type":"bet","hand":%s,"betting":"%s","action":"call"}\n' % turn.groups()
    if b'"type":"error"' in data:
        raise RuntimeError(data)
    return None


def upgraded(sock):
    """Encrypt a socket that has been greeted, and read the second greeting."""
    sock.settimeout(60)
    sock.send(ENCRYPT)
    assert b"encrypting" in sock.recv(999)
    sock = TRUSTING.wrap_socket(sock)
    assert b"hello" in sock.recv(999)
    return sock


class Crowd(ExitStack):
    def __init__(self, port, count):
        """Open all the connections at once, without waiting for any."""
        super().__init__()
        self.poll = self.enter_context(select.epoll())
        self.sockets = {}
        for _ in range(count):
            sock = self.enter_context(socket.socket())
            sock.setblocking(False)
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sock.connect_ex(("127.0.0.1", port))
            self.sockets[sock.fileno()] = sock
            self.poll.register(sock, select.EPOLLIN)

    def read(self, timeout=None):
        """Yield each socket that has data, with the data."""
        events = self.poll.poll(60 if timeout is None else timeout, 256)
        if not events and timeout is None:
            raise TimeoutError("the server has said nothing for a minute")
        for fd, _ in events:
            sock = self.sockets[fd]
            if not (data := sock.recv(65536)):
                raise ConnectionError("the server closed a connection")
            yield sock, data

    def greeted(self):
        """Wait for a first line on every socket, and return how many were `hello`."""
        firsts = {}
        while len(firsts) < len(self.sockets):
            firsts.update(self.read())
        return sum(b'"hello"' in data and b'"error"' not in data for data in firsts.values())

    def encrypt(self):
        for fd, sock in self.sockets.items():
            self.sockets[fd] = self.enter_context(upgraded(sock))
            self.sockets[fd].setblocking(False)

    def join(self, hands=1_000_000, games=("draw",)):
        for i, sock in enumerate(self.sockets.values()):
            wish = {"table": str(i // 2), "hands": hands, "game": games[i // 2 % len(games)]}
            sock.send(json.dumps({"type": "join", "name": f"player {i}", **wish}).encode() + b"\n")

    def play(self, hands):
        """Play about this many pairs of moves (hands of draw), and return how many."""
        moves = 0
        while moves < 2 * hands:
            for sock, data in self.read():
                if reply := answer(data):
                    sock.send(reply)
                    moves += 1
        return moves / 2

    def bounce(self, trips):
        done = 0
        while done < trips:
            for sock, data in self.read():
                sock.send(data)
                done += 1
        return done
