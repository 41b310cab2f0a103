"""Ends the bots that are left if their command is killed. Windows needs no such process.

It reads +PID and -PID lines, and kills the sessions that are left when its input closes.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from drawpoker.common.process.children import adopt, detached_options, python_command

Reaper = Callable[[str], None]


@contextmanager
def start_reaper() -> Iterator[Reaper]:
    if sys.platform == "win32":  # jobs need no reaper
        yield lambda _: None
        return
    command = python_command("common.process.reaper")
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, **detached_options()) as process:

        def tell(line: str) -> None:
            assert process.stdin
            with suppress(OSError):
                process.stdin.write(f"{line}\n".encode())

        yield tell


def _main() -> None:
    leaders: set[int] = set()
    for line in sys.stdin:
        (leaders.add if line[0] == "+" else leaders.discard)(int(line[1:]))
    for leader in leaders:
        adopt(leader)()


if __name__ == "__main__":
    _main()
