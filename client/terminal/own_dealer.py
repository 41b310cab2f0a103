"""A dealer of our own: on loopback for playing in one terminal, or for an invited friend."""

import os
import re
import secrets
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from drawpoker.common.errors import BadInput, Failure
from drawpoker.common.process.children import detached_options, python_command
from drawpoker.common.protocol.tcp import ANY_HOST, join_address, outward_address, parse_address

_PRIVATE = ("--host", "127.0.0.1", "--port", "0", "--turn-seconds", "0", "--max-connections", "16")
_FOR_FRIENDS = ("--turn-seconds", "600", "--grace-seconds", "600")


class OwnDealer(NamedTuple):
    address: str
    friends_address: str
    key: str | None  # only for a friend


@contextmanager
def own_dealer(
    seed: int | None, history: str | None, invite: str | None = None, hands: int | None = None
) -> Iterator[OwnDealer]:
    """`invite` is where to listen for a friend.

    It stops when its input closes, so also if this process is killed.
    """
    command = [*python_command("server"), "--idle-seconds=0", "--quiet", "--exit-with-stdin"]
    command += [*_PRIVATE, "--no-encrypt"] if invite is None else [*_place(invite), *_FOR_FRIENDS]
    if hands is not None:
        command += [f"--hands={hands}", "--fixed-hands"]
    if seed is not None:
        command.append(f"--seed={seed}")
    if history is not None:
        command.append(f"--history={history}")
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={name: value for name, value in os.environ.items() if name != "POKER_PASSWORD"},
        **detached_options(),  # Ctrl-C is ours to handle
    ) as dealer:
        assert dealer.stdout
        greeting = os.read(dealer.stdout.fileno(), 4096).decode()  # it comes in one write
        address = greeting.partition("\n")[0].removeprefix("Listening on ")
        if not address:
            why = "the private dealer did not start"
            if invite is not None:
                why = "the dealer did not start; --invite HOST:PORT or :PORT chooses another place"
            raise (BadInput if dealer.wait() == 2 else Failure)(why)
        host, port = parse_address(address)
        here, elsewhere = ("localhost", outward_address()) if host in ANY_HOST else (host, host)
        key = re.search(r"--dealer-key (\w+)", greeting)
        yield OwnDealer(join_address(here, port), join_address(elsewhere, port), key and key[1])
    if history is not None and dealer.returncode:
        raise Failure(f"hands may be missing from {history}, since the dealer failed")


def _place(invite: str) -> list[str]:
    """Return the dealer's flags for HOST:PORT. No host is all of them, and port 0 any free one."""
    try:
        host, port = parse_address(invite.removesuffix(":0"))
    except ValueError as error:
        raise BadInput(f"--invite: {error}") from None
    flags = [f"--port={0 if invite.endswith(':0') else port}"]
    return flags if re.fullmatch(r"(:\d+)?", invite.strip()) else [*flags, f"--host={host}"]


def secret_table() -> str:
    """Return a name that is easy to type or read out, and too rare to guess."""
    sounds = [secrets.choice("bdfghjkmnprstvz") + secrets.choice("aeiou") for _ in range(8)]
    return "-".join(sounds[at] + sounds[at + 1] for at in range(0, 8, 2))


def invitation(dealer: OwnDealer, table: str, game: str) -> tuple[str, str]:
    """Return the friend's command in two parts, since it is too long for a row of the table."""
    flags = [] if game == "draw" else ["--game", game]
    words = "poker-client", dealer.friends_address, "--table", table, *flags
    return shlex.join(words), f"--dealer-key {dealer.key}"
