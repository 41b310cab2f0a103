"""Players that speak the raw protocol, and a proxy that meddles with it."""

import asyncio
import json
import os
import ssl
import subprocess
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import ClassVar

# Only a failing test waits this long.
PATIENCE = float(os.environ.get("DRAWPOKER_TEST_PATIENCE", 20))


def trusting_context():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class Peer:
    _all: ClassVar = []

    @classmethod
    async def connect(cls, port, **options):
        peer = cls()
        peer.reader, peer.writer = await asyncio.open_connection("127.0.0.1", port, **options)
        cls._all.append(peer)
        return peer

    @classmethod
    async def close_all(cls):
        while cls._all:
            await cls._all.pop().drop()

    async def encrypt(self):
        """Return the second `hello`."""
        self.send("encrypt")
        await self.until("encrypting")
        await self.writer.start_tls(trusting_context())
        return await self.next()

    async def drop(self):
        self.writer.transport.abort()
        with suppress(OSError):
            await self.writer.wait_closed()

    def send(self, kind, **fields):
        self.writer.write(json.dumps({"type": kind, **fields}).encode() + b"\n")

    async def next(self):
        """Return the next message, or None once the dealer has closed."""
        line = await asyncio.wait_for(self.reader.readline(), PATIENCE)
        return json.loads(line) if line else None

    async def through(self, kind):
        """Return every message up to and including the next of this type."""
        messages = []
        while not messages or messages[-1]["type"] != kind:
            messages.append(await self.next())
            assert messages[-1], f"closed before {kind}: {messages}"
        return messages

    async def until(self, kind):
        return (await self.through(kind))[-1]

    async def unread(self):
        """Return all that the dealer has sent so far."""
        self.send("ping")
        return (await self.through("pong"))[:-1]

    async def dismissed(self):
        """Return the code of the fatal error that comes before the dealer closes."""
        while not (error := await self.until("error"))["fatal"]:
            pass
        assert await self.next() is None
        return error["code"]

    async def play_out(self, throw=0):
        """Answer each turn; return all messages up to the end."""
        messages = []
        while not messages or messages[-1]["type"] != "end":
            messages.append(message := await self.next())
            if message["type"] == "turn":
                self.send("exchange", hand=message["hand"], discard=message["cards"][5 - throw :])
        return messages


@dataclass
class Served:
    port: int
    # Only for a dealer in this process.
    clock: object = None
    listener: object = None
    lobby: object = None

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    async def peer(self, source="127.0.0.1"):
        peer = await Peer.connect(self.port, local_addr=(source, 0))
        assert (await peer.next())["type"] == "hello"
        return peer

    async def waiter(self, name="Ann", **join):
        peer = await self.peer()
        peer.send("join", name=name, **join)
        await peer.until("waiting")
        return peer

    async def pat_opponent(self, **join):
        """Seat a player who keeps all five; return the task that gives all their messages."""
        return asyncio.create_task((await self.waiter(**join)).play_out())

    async def pair(self, **join):
        """Return two seated peers, each with its `start` read."""
        ann, ben = await self.waiter(**join), await self.peer()
        ben.send("join", name="Ben", **join)
        ann.start, ben.start = await ann.until("start"), await ben.until("start")
        return ann, ben


def make_certificate(folder):
    """Return the paths of a self-signed certificate for loopback, and of its key."""
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out cert.pem "
        "-subj /CN=drawpoker -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return str(folder / "cert.pem"), str(folder / "key.pem")


def types(messages):
    return [message["type"] for message in messages]


@asynccontextmanager
async def listening(handle):
    """Yield the address of a server that runs `handle(reader, writer)` for each connection."""
    tasks = []

    async def guarded(reader, writer):
        try:
            with suppress(ConnectionError):
                await handle(reader, writer)
        finally:
            writer.close()

    def accept(reader, writer):
        tasks.append(asyncio.create_task(guarded(reader, writer)))

    server = await asyncio.start_server(accept, "127.0.0.1", 0)
    try:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        server.close()
        await asyncio.sleep(0)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


CUT = object()


def proxy(port, meddle):
    """`meddle(direction, message)` returns the message to pass on, None to lose it, or CUT."""

    def meddle_with_line(direction, line):
        message = meddle(direction, json.loads(line))
        return message if message in (None, CUT) else json.dumps(message).encode() + b"\n"

    return relay(lambda: port, meddle_with_line, asyncio.StreamReader.readline)


def relay(find_port, meddle, read=lambda reader: reader.read(65_536)):
    """As `proxy`, but with bytes as they come. `find_port` is asked for each connection."""

    async def pump(direction, reader, writer):
        while data := await read(reader):
            if (data := meddle(direction, data)) is CUT:
                return
            writer.write(data or b"")

    async def handle(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", find_port())
        pumps = [
            asyncio.create_task(pump("up", reader, far_writer)),
            asyncio.create_task(pump("down", far_reader, writer)),
        ]
        try:
            await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
        finally:
            far_writer.close()
            for task in pumps:
                task.cancel()
            await asyncio.gather(*pumps, return_exceptions=True)

    return listening(handle)
