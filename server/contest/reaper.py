"""Ends the bots that are left if poker-match is killed. Windows needs no such process.

It reads +PID and -PID lines, and kills the sessions that are left when its input closes.
"""

import sys

from drawpoker.common.console.children import adopt


def _main() -> None:
    leaders: set[int] = set()
    for line in sys.stdin:
        (leaders.add if line[0] == "+" else leaders.discard)(int(line[1:]))
    for leader in leaders:
        adopt(leader)()


if __name__ == "__main__":
    _main()
