"""The socket options of a game's connection, the same at both ends."""

import socket
from contextlib import suppress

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
