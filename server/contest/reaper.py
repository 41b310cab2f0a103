"""A process that ends the bots if poker-match dies before it can, even by SIGKILL.

It reads +PID and -PID lines, and kills the sessions that are left when its input closes.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress


def kill_session(leader: int) -> None:
    """Kill a process that leads a session, and all that it has started in it."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
        return
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)
    # Some programs, such as `timeout`, make a group of their own. Only /proc lists those.
    for name in os.listdir("/proc") if sys.platform == "linux" else ():
        with suppress(OSError):
            if name.isdigit() and os.getsid(int(name)) == leader:
                os.killpg(os.getpgid(int(name)), signal.SIGKILL)


def _main() -> None:
    leaders: set[int] = set()
    for line in sys.stdin:
        (leaders.add if line[0] == "+" else leaders.discard)(int(line[1:]))
    for leader in leaders:
        kill_session(leader)


if __name__ == "__main__":
    _main()
