"""Open a socket on which the right dealer says hello, encrypted if it can be."""

import asyncio
import socket
import ssl
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from drawpoker.client.errors import ConnectionFailed
from drawpoker.client.net.endpoint import Endpoint
from drawpoker.client.net.line_socket import MAX_DEALER_LINE, LineSocket
from drawpoker.common.errors import cause
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.fields import MALFORMED, read_seconds, read_text
from drawpoker.common.protocol.framing import Fields, decode, encode
from drawpoker.common.protocol.tcp import is_loopback
from drawpoker.common.protocol.tls import Tls
from drawpoker.common.text import quoted

DIAL_SECONDS = 8.0
NUDGE_SECONDS = 1.0
HEAD_START_SECONDS = 0.25  # that each address gets before the next is tried too

_BLANK_LINE = "     \n"  # no message, since `encrypt` must be the first
_TIMES = "grace", "restart_seconds"
_ADVICE = {
    "bad_password": "give it with --password or POKER_PASSWORD",
    "tls_required": "add --tls or --tls-ca FILE",
}


class NoGreeting(ConnectionFailed):
    """Something took the connection, and closed it without a word."""


class Silence(ConnectionFailed):
    """Something took the connection and says nothing, as a paused dealer does."""


class OtherDealer(ConnectionFailed):
    """It does not have the key that it should."""


class Greeting(NamedTuple):
    socket: LineSocket
    hello: Fields  # the encrypted one, if there is one
    offered_key: str | None  # if it has encrypted by itself, with no authority to vouch for it


def failure_of(error: Fields) -> ConnectionFailed:
    code, message = read_text(error["code"]), read_text(error["message"])
    return ConnectionFailed(f"{message} ({_ADVICE[code]})" if code in _ADVICE else message, code)


async def dial(endpoint: Endpoint, known_key: str | None = None) -> Greeting:
    """Raise ConnectionFailed or OSError. `known_key` is the dealer's, if we are coming back."""
    async with asyncio.timeout(DIAL_SECONDS):
        lines = await _connect(endpoint)
    try:
        async with asyncio.timeout(DIAL_SECONDS):
            greeting = await _greeting(endpoint, lines)
        if not lines.tls and lines.has_error:  # such as tls_required, which is the better advice
            await _expect("error", endpoint, lines)
        _check_trust(endpoint, lines, known_key)
        return greeting
    except BaseException as error:
        lines.abort()
        if isinstance(error, TimeoutError):
            raise Silence(f"{endpoint} stays silent; it is paused, or not a poker server") from None
        raise


async def _greeting(endpoint: Endpoint, lines: LineSocket) -> Greeting:
    if endpoint.tls:
        if lines.has_unread:
            raise ssl.SSLError
        await lines.shake_hands(Tls(endpoint.tls, endpoint.host))
    hello = await _hello(endpoint, lines)
    offers = hello.get("features")
    if endpoint.tls or not (endpoint.encrypts and type(offers) is list and "encrypt" in offers):
        return Greeting(lines, hello, None)
    lines.send(encode("encrypt"))
    await _expect("encrypting", endpoint, lines)
    if lines.has_unread:  # someone on the way could have added it, to pass for encrypted
        raise ConnectionFailed(f"{endpoint} broke the protocol: it sent more after encrypting")
    try:
        await lines.shake_hands(tls := Tls(_context_for_any_key(), "drawpoker"))
    except OSError as error:
        raise NoGreeting(f"the encryption with {endpoint} failed: {cause(error)}") from None
    return Greeting(lines, await _hello(endpoint, lines), tls.dealer_key)


@cache
def _context_for_any_key() -> ssl.SSLContext:
    """The handshake proves that the dealer owns its certificate. Its key says whose that is."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    return context


def _check_trust(endpoint: Endpoint, lines: LineSocket, known_key: str | None) -> None:
    key = lines.tls and lines.tls.dealer_key
    shown = f"has the key {key}" if key else "offers no encryption"
    if endpoint.dealer_key not in (None, key):
        raise OtherDealer(
            f"the dealer at {endpoint} {shown}, so it is not the one with the key "
            f"{endpoint.dealer_key}; ask its host for the command that it prints now"
        )
    if known_key not in (None, key):
        raise OtherDealer(
            f"the dealer at {endpoint} now {shown}, so it is not the one from before: "
            "it was restarted without --state or with another folder, or someone is posing as it"
        )
    if not key and endpoint.encrypts and not is_loopback(lines.far_address):
        raise ConnectionFailed(
            f"the dealer at {endpoint} offers no encryption, so others could read your cards; "
            "upgrade it, or give --no-encrypt (in the kit, encrypt=False)"
        )


async def _connect(endpoint: Endpoint) -> LineSocket:
    loop = asyncio.get_running_loop()

    async def connect(host: str) -> LineSocket:
        _, lines = await loop.create_connection(
            LineSocket, host, endpoint.port, happy_eyeballs_delay=HEAD_START_SECONDS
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


async def _hello(endpoint: Endpoint, lines: LineSocket) -> Fields:
    # Silence may be a TLS port or a web server. Either answers if we speak first.
    nudge = asyncio.get_running_loop().call_later(NUDGE_SECONDS, lines.send, _BLANK_LINE)
    try:
        hello = await _expect("hello", endpoint, lines)
    finally:
        nudge.cancel()
    with suppress(*MALFORMED):
        if "protocol" in hello:
            return hello | {name: read_seconds(hello.get(name)) for name in _TIMES}
    raise ConnectionFailed(f"{endpoint} is not a poker server: its greeting makes no sense")


async def _expect(kind: str, endpoint: Endpoint, lines: LineSocket) -> Fields:
    if (line := await lines.next_line()) is None:
        raise NoGreeting(f"{endpoint} gave no greeting; it may not be a poker server")
    with suppress(ProtocolError, *MALFORMED):
        fields = decode(line, MAX_DEALER_LINE) or {}
        if fields["type"] == "error":
            raise failure_of(fields)
        if fields["type"] == kind:
            return fields
    sent = quoted(line.decode(errors="replace"))
    raise ConnectionFailed(f"{endpoint} is not a poker server: it sent {sent}")
