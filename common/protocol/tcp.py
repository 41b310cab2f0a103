"""A dealer's address as text, and the socket options that both ends use."""

import socket
from contextlib import suppress
from urllib.parse import urlsplit

from drawpoker.common.text import quoted

DEFAULT_PORT = 5252
ANY_HOST = ("0.0.0.0", "::")  # how a socket that listens on every interface names itself


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def is_loopback(address: str) -> bool:
    """`address` is in numbers, as a socket gives it."""
    return address.startswith(("127.", "::ffff:127.")) or address == "::1"


def outward_address() -> str:
    """Return the address that other machines most likely reach this one by."""
    # Connecting a UDP socket only looks up the route; nothing is sent.
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("198.51.100.1", 9))
        return str(probe.getsockname()[0])
    return socket.gethostname()


def parse_address(text: str) -> tuple[str, int]:
    """Read HOST, HOST:PORT, :PORT, [IPV6]:PORT or a bare IPv6 address."""
    text = text.strip()
    no_address = ValueError(
        f"{quoted(text)} is not an address; write HOST, HOST:PORT or [::1]:PORT,"
        " where a port is a number from 1 to 65535"
    )
    is_bare_ipv6 = text.count(":") > 1 and "[" not in text
    try:
        parts = urlsplit(f"//[{text}]" if is_bare_ipv6 else f"//{text}")
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise no_address from None
    # A URL may have more parts, which urlsplit passes over.
    is_all = text.lower().removesuffix(f":{port}") in (host.lower(), f"[{host.lower()}]")
    if not is_all or " " in host or port == 0:
        raise no_address
    if host.isdigit():
        raise ValueError(f"{host} looks like a port; write localhost:{host}")
    try:
        host.encode("idna")
    except UnicodeError:
        raise ValueError(f"{quoted(host)} is not a host name") from None
    as_typed = text.lstrip("[")[: len(host)]  # a seat's note is found by it
    return as_typed or "localhost", port or DEFAULT_PORT


# Notice a peer that vanished without closing after about 25 s, with no turn clock too.
_TCP_OPTIONS = {
    "TCP_NODELAY": 1,
    "TCP_KEEPIDLE": 10,
    "TCP_KEEPALIVE": 10,  # macOS's name for TCP_KEEPIDLE
    "TCP_KEEPINTVL": 5,
    "TCP_KEEPCNT": 3,
    "TCP_USER_TIMEOUT": 25_000,
}


def tune(sock: socket.socket) -> None:
    options = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)] + [
        (socket.IPPROTO_TCP, getattr(socket, name), value)
        for name, value in _TCP_OPTIONS.items()
        if hasattr(socket, name)
    ]
    for option in options:
        with suppress(OSError):  # the system may refuse this one, or the peer be gone already
            sock.setsockopt(*option)
