"""A dealer of our own, on loopback, for playing in one terminal."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from drawpoker.common.console.children import out_of_reach, python_command
from drawpoker.common.console.command import BadInput, Failure


@contextmanager
def own_dealer(seed: int | None, history: str | None) -> Iterator[str]:
    """Yield its address. It stops when its input closes, so also if this process is killed."""
    command = [
        *python_command("server"),
        *("--host", "127.0.0.1", "--port", "0", "--turn-seconds", "0", "--idle-seconds", "0"),
        *("--max-connections", "16", "--quiet", "--exit-with-stdin"),
        *(() if seed is None else ("--seed", str(seed))),
        *(() if history is None else (f"--history={history}",)),
    ]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={name: value for name, value in os.environ.items() if name != "POKER_PASSWORD"},
        **out_of_reach(),  # Ctrl-C is ours to handle
    ) as dealer:
        assert dealer.stdout
        line = dealer.stdout.readline().decode()
        if not line.startswith("Listening on "):
            raise (BadInput if dealer.wait() == 2 else Failure)("the private dealer did not start")
        yield line.split()[-1]
