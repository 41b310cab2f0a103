"""Processes on loopback, with their own CPU time and memory."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.support.commands import argv

HERE = Path(__file__).parent
CORES = sorted(os.sched_getaffinity(0))


class Server:
    def __init__(self, process):
        self.process = process
        self.port = int(process.stdout.readline().rpartition(b":")[2])
        self.address = f"127.0.0.1:{self.port}"

    def cpu(self):
        """Seconds on a core so far, the kernel's share included."""
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9

    def memory(self):
        return resident(self.process.pid)


def resident(pid):
    return 1024 * int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


@contextmanager
def _serving(command, pin, log=subprocess.DEVNULL):
    """With `pin`, the server gets the first core, and this process the last."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as process:
        try:
            server = Server(process)
            if pin:
                os.sched_setaffinity(process.pid, CORES[:1])
                os.sched_setaffinity(0, CORES[-1:])
            yield server
        finally:
            process.kill()
            os.sched_setaffinity(0, CORES)


def dealer(*flags, pin=True, **options):
    command = argv("poker-server", "--host", "127.0.0.1", "--port", 0, *flags)
    return _serving(command, pin, **options)


def echo():
    return _serving([sys.executable, HERE / "echo.py"], True)


def medians(rounds, *measures):
    """Take the measures in turn, so that a slow spell of the machine hits all alike."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [median(values) for values in zip(*results, strict=True)]


def against(one, other, unit, digits=0):
    """Round first, so that the ratio is that of the figures shown."""
    one, other = round(one, digits), round(other, digits)
    return f"{one:,.{digits}f} against {other:,.{digits}f} {unit} ({one / other:.2f}×)"


def megabytes(size):
    return f"{size / 1e6:.1f} MB"
