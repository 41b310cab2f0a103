"""What this machine offers a contest: processors, open files, and a Python for the entries."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from drawpoker.common.errors import Failure
from drawpoker.server.net.sockets import raise_file_limit

_OWN_FILES = 24
_FILES_PER_WORKER = 8  # its pipes, and what this process opens to copy an entry
# A worker has the same limit as we do. With this, a bot that opens many connections starves nobody.
_FILES_IN_A_WORKER = 256


def legs_at_once(jobs: int) -> tuple[int, str]:
    """Return how many of `jobs` there is room for, and what there is too little of."""
    cores = count_cores()
    files = raise_file_limit(_FILES_IN_A_WORKER + _FILES_PER_WORKER * min(jobs, cores))
    room = (files - _OWN_FILES) // _FILES_PER_WORKER
    if room < 1:
        least = _OWN_FILES + _FILES_PER_WORKER
        raise Failure(f"the limit on open files is {files}; raise it to {least} with ulimit -n")
    return min(jobs, cores, room), "open files" if room < cores else "processors"


def count_cores(root: Path = Path("/")) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError):  # only Linux has control groups
        cores = min([cores or 1, *_quotas(root)])
    return cores or 1


def _quotas(root: Path) -> Iterator[int]:
    """Yield the whole processors that each control group above this process allows."""
    for line in os.fsdecode((root / "proc/self/cgroup").read_bytes()).splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers:  # version 2
            top, files = root / "sys/fs/cgroup", ["cpu.max"]
        elif "cpu" in controllers.split(","):
            top, files = root / "sys/fs/cgroup/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        group = Path(path.lstrip("/"))
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):  # no limit is "max", or -1, or no file
                text = " ".join((top / folder / name).read_text() for name in files)
                quota, period = map(int, text.split())
                if quota > 0:
                    yield quota // period


def path_with_our_python(room: Path) -> str:
    """Return a PATH on which `python3` has drawpoker, even if its environment is not activated."""
    path, ours = os.environ.get("PATH", os.defpath), os.path.dirname(sys.executable)
    if sys.platform == "win32":  # where a virtual environment has only `python`
        (room / "bin").mkdir(exist_ok=True)
        (room / "bin/python3.cmd").write_text("@python %*\n")
        return os.pathsep.join([str(room / "bin"), ours, path])
    # A folder such as /usr/bin must not move ahead of the user's own without need.
    if os.path.dirname(shutil.which("python3") or "") == ours:
        return path
    return ours + os.pathsep + path
