"""Ends the bots that are left if their command is killed. Windows needs no such process.

It reads +PID and -PID lines, and kills the sessions that are left when its input closes. It imports
nothing of ours, so that it starts in a moment.
"""

import os
import signal
import sys
from contextlib import suppress


def kill_session(leader: int) -> None:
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
