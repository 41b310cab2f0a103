"""A process that ends the bots if poker-match dies before it can, even by SIGKILL.

It reads +GROUP and -GROUP lines, and kills the groups that are left when its input closes.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress


def kill_group(group: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(group)], capture_output=True)
    else:
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)


def _main() -> None:
    groups: set[int] = set()
    for line in sys.stdin:
        (groups.add if line[0] == "+" else groups.discard)(int(line[1:]))
    for group in groups:
        kill_group(group)


if __name__ == "__main__":
    _main()
