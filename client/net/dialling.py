"""Where a dealer is, how to open a socket on which it says hello, and why that failed."""

import asyncio
import os
import socket
import ssl
from contextlib import suppress
from dataclasses import dataclass

from drawpoker.client.errors import ConnectionFailed
from drawpoker.client.net.line_socket import MAX_DEALER_LINE, LineSocket
from drawpoker.common.errors import cause
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.fields import MALFORMED, read_seconds, read_text
from drawpoker.common.protocol.framing import Fields, decode, encode
from drawpoker.common.protocol.tcp import join_address, parse_address
from drawpoker.common.text import quoted, safe


@dataclass(frozen=True)
class Endpoint:
    host: str
    port: int
    tls: ssl.SSLContext | None

    def __str__(self) -> str:
        return join_address(self.host, self.port)

    def explain(self, error: OSError) -> str:
        if isinstance(error, ssl.SSLCertVerificationError):
            mend = "if it is self-signed, give that very certificate as --tls-ca FILE"
            if "mismatch" in error.verify_message:
                mend = "connect by a name or an address that it lists"
            why = safe(error.verify_message).rstrip(".")
            return f"the certificate of {self} is not trusted ({why}); {mend}"
        if isinstance(error, ssl.SSLError) or (
            self.tls and isinstance(error, ConnectionResetError)
        ):
            return f"{self} does not seem to speak TLS; try without --tls and --tls-ca"
        if isinstance(error, socket.gaierror):
            return f"cannot find the host {self.host}: {cause(error)}"
        if isinstance(error, TimeoutError):
            return f"no answer from {self}; check the address and any firewall"
        if isinstance(error, ConnectionRefusedError):
            return f"cannot connect to {self}; is poker-server running there? (--solo needs none)"
        return f"cannot connect to {self}: {cause(error)}"


def find_endpoint(address: str | None, tls: bool, tls_ca: str | None) -> Endpoint:
    host, port = parse_address(address or os.environ.get("POKER_ADDRESS", ""))
    if not tls and tls_ca is None:
        return Endpoint(host, port, None)
    try:
        return Endpoint(host, port, ssl.create_default_context(cafile=tls_ca))
    except OSError as error:
        why = "it holds none" if isinstance(error, ssl.SSLError) else cause(error)
        raise ValueError(f"cannot read a PEM certificate from {tls_ca}: {why}") from None


DIAL_SECONDS = 8.0
HEAD_START_SECONDS = 0.25  # that each address gets before the next is tried too

_ADVICE = {
    "bad_password": "give it with --password or POKER_PASSWORD",
    "tls_required": "add --tls or --tls-ca FILE",
}


class NoGreeting(ConnectionFailed):
    """Something took the connection, and closed it without a word."""


class Silence(ConnectionFailed):
    """Something took the connection and says nothing, as a paused dealer does."""


def failure_of(error: Fields) -> ConnectionFailed:
    code, message = read_text(error["code"]), read_text(error["message"])
    return ConnectionFailed(f"{message} ({_ADVICE[code]})" if code in _ADVICE else message, code)


async def dial(endpoint: Endpoint) -> tuple[LineSocket, Fields]:
    """Return a socket and its `hello`, or raise ConnectionFailed or OSError."""
    async with asyncio.timeout(DIAL_SECONDS):
        lines = await _connect(endpoint)
    loop = asyncio.get_running_loop()
    # Silence may be a TLS port or a web server. Either answers if we speak first.
    nudge = loop.call_later(DIAL_SECONDS / 8, lines.send, encode("ping"))
    try:
        return lines, _hello(endpoint, await asyncio.wait_for(lines.first_line(), DIAL_SECONDS))
    except BaseException as error:
        lines.abort()
        if isinstance(error, TimeoutError):
            raise Silence(f"{endpoint} stays silent; it is paused, or not a poker server") from None
        raise
    finally:
        nudge.cancel()


async def _connect(endpoint: Endpoint) -> LineSocket:
    loop = asyncio.get_running_loop()

    async def connect(host: str) -> LineSocket:
        _, lines = await loop.create_connection(
            LineSocket,
            host,
            endpoint.port,
            ssl=endpoint.tls,
            server_hostname=endpoint.host if endpoint.tls else None,
            happy_eyeballs_delay=HEAD_START_SECONDS,
        )
        return lines

    try:
        return await connect(endpoint.host)
    except OSError as error:
        if error.errno or type(error) is not OSError:
            raise
        failure = error
    # Several addresses failed, and asyncio keeps none of their causes. Ask each again, since a
    # dealer that refuses is gone, and one that is out of reach may be asleep and is waited for.
    for *_, address in await loop.getaddrinfo(endpoint.host, None, type=socket.SOCK_STREAM):
        try:
            return await connect(str(address[0]))
        except ConnectionError:
            raise
        except OSError as error:
            failure = error
    raise failure


def _hello(endpoint: Endpoint, line: bytes | None) -> Fields:
    if line is None:
        raise NoGreeting(f"{endpoint} gave no greeting; it may not be a poker server")
    with suppress(ProtocolError, *MALFORMED):
        fields = decode(line, MAX_DEALER_LINE) or {}
        if fields["type"] == "error":
            raise failure_of(fields)
        if fields["type"] == "hello" and "protocol" in fields:
            return {**fields, "grace": read_seconds(fields.get("grace"))}
    sent = quoted(line.decode(errors="replace"))
    raise ConnectionFailed(f"{endpoint} is not a poker server: it sent {sent}")
