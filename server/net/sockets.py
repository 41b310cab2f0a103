"""The operating system's side: listening, and the limit on open files."""

import asyncio
import errno
import select
import socket
import sys
from contextlib import suppress
from ipaddress import IPv6Network

from drawpoker.common.protocol.tcp import is_loopback
from drawpoker.common.protocol.tcp import tune as tune

_BACKLOG = 65_535  # the system cuts it to its own maximum


def listen(host: str | None, port: int) -> list[socket.socket]:
    """Listen on every address of `host` (None: all interfaces), on one port, IPv4 first."""
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    places = sorted({(family, address) for family, _, _, _, address in found})
    listeners: list[socket.socket] = []
    failure = None
    for family, address in places:
        chosen = listeners[0].getsockname()[1] if listeners else port
        try:
            listeners.append(
                socket.create_server(
                    (address[0], chosen, *address[2:]), family=family, backlog=_BACKLOG
                )
            )
        except OSError as error:
            failure = error
            if error.errno in (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL):
                continue  # a machine without IPv6 still serves IPv4
            for listener in listeners:
                listener.close()
            if chosen != port and error.errno == errno.EADDRINUSE:
                return listen(host, port)  # the free port was free for IPv4 only
            raise
    if failure and not listeners:
        raise failure
    for listener in listeners:
        listener.setblocking(False)
    return listeners


def network_of(address: str) -> str:
    """Return what counts as one address. With IPv6, anyone has a whole /64 to choose from."""
    if ":" not in address or is_loopback(address):
        return address
    return str(IPv6Network((address.partition("%")[0], 64), strict=False))


async def readable(sock: socket.socket) -> None:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    try:
        loop.add_reader(sock.fileno(), ready.set)
    except NotImplementedError:  # Windows' loop cannot watch a socket, so look now and then
        await asyncio.sleep(0)  # the tables get their turn, however many arrive
        while not select.select([sock], [], [], 0)[0]:
            await asyncio.sleep(0.01)
        return
    try:
        await ready.wait()
    finally:
        loop.remove_reader(sock.fileno())


def raise_file_limit(wanted: int) -> int:
    """Raise the soft limit on open files toward `wanted`; return how many of them we may have."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return wanted
    target = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    for attempt in (target, min(target, 10_240)):  # macOS may cap it below the hard limit
        if attempt > soft:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (attempt, hard))
                soft = attempt
    return min(wanted, soft)
