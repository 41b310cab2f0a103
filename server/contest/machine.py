"""How many legs this machine can play at once, so that no bot pays for its shortages."""

import os
from contextlib import suppress

from drawpoker.common.console.exit import Failure
from drawpoker.server.net.listener import MAX_REFUSING
from drawpoker.server.net.sockets import raise_file_limit

_OWN_FILES = 12
_FILES_PER_LEG = 16  # two ports with a connection each, and two processes' pipes


def legs_at_once(jobs: int) -> tuple[int, str]:
    """Return how many of `jobs` there is room for, and what there is too little of."""
    cores = _cores()
    # Ask for enough that a bot which opens many connections starves nobody.
    files = raise_file_limit(64 + (_FILES_PER_LEG + 4 * MAX_REFUSING) * min(jobs, cores))
    room = (files - _OWN_FILES) // _FILES_PER_LEG
    if room < 1:
        least = _OWN_FILES + _FILES_PER_LEG
        raise Failure(f"the limit on open files is {files}; raise it to {least} with ulimit -n")
    return min(jobs, cores, room), "open files" if room < cores else "processors"


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError), open("/sys/fs/cgroup/cpu.max") as file:  # in a container
        quota, period = map(int, file.read().split())
        cores = min(cores or 1, quota // period)
    return cores or 1
