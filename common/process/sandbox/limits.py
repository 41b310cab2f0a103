"""What all of a bot's processes may use together. Linux limits only each, so the warden counts."""

import os
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import ceil, log

MOST_TASKS = 64
MOST_MEMORY = 10**9
MOST_BYTES = 200 * 10**6
MOST_DEPTH = 100
TASKS = f"{MOST_TASKS} processes and threads"
MEMORY = f"{MOST_MEMORY // 10**9} GB of memory"
FILES = f"{MOST_BYTES // 10**6} MB of files"
DEPTH = f"folders {MOST_DEPTH} deep"

_LEAST_BYTES = 4096  # that a file counts for, so that their number has a limit too
_MOST_BUSY = 4  # tasks that may run at once with a full share of the processors each
_SECONDS_BETWEEN_WALKS = 0.3
_NICE_STEP = 1.25  # by which a task's share falls

_Status = dict[str, str]


class OverLimit(Exception):
    """Its text names the limit."""


class Usage:
    """That of this process's group, without this process."""

    def __init__(self, folders: Sequence[str]) -> None:
        self._folders = folders
        self._was_over_memory = False
        self._next_walk = time.monotonic() + _SECONDS_BETWEEN_WALKS

    def check(self) -> None:
        """Raise OverLimit."""
        tasks = {path: _fields(f"{path}/status") for path in _tasks()}
        _share_processors(tasks)
        # Twice in a row, since a child has its parent's memory for a moment.
        is_over = _memory(tasks) > MOST_MEMORY
        if is_over and self._was_over_memory:
            raise OverLimit(MEMORY)
        self._was_over_memory = is_over
        if time.monotonic() > self._next_walk:
            self.check_files(list(tasks))
            self._next_walk = time.monotonic() + _SECONDS_BETWEEN_WALKS

    def check_files(self, tasks: Sequence[str] = ()) -> None:
        sizes: dict[int, int] = {}  # by inode
        total = 0
        listed = (facts for folder in self._folders for _, _, facts in walk(folder))
        for source in (listed, *map(_deleted_files, tasks)):
            for facts in source:
                size = max(facts.st_size, _LEAST_BYTES)
                total += size - sizes.get(facts.st_ino, 0)
                sizes[facts.st_ino] = size
                if total > MOST_BYTES:
                    raise OverLimit(FILES)


def _tasks() -> list[str]:
    """Return the folder in /proc of each thread of each process."""
    tasks: list[str] = []
    us = os.getpid()
    for name in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):  # it has ended meanwhile
            if os.getpgid(int(name)) == us != int(name):
                tasks += (f"/proc/{name}/task/{one}" for one in os.listdir(f"/proc/{name}/task"))
        if len(tasks) > MOST_TASKS:
            raise OverLimit(TASKS)
    return tasks


def _fields(path: str) -> _Status:
    # A task chooses its own name, but Linux escapes any line break in it.
    with suppress(OSError), open(path, encoding="latin-1", newline="\n") as file:
        return dict(line.partition(":")[::2] for line in file)
    return {}


def _bytes_in(fields: _Status, *names: str) -> int:
    return sum(1024 * int(fields[name].split()[0]) for name in names if name in fields)


def _memory(tasks: dict[str, _Status]) -> int:
    # A process's threads all show its memory, but for any that have ended.
    processes = {one["Tgid"]: path for path, one in tasks.items() if "RssAnon" in one}.values()
    tables = sum(_bytes_in(tasks[path], "VmPTE") for path in processes)
    own = {path: _bytes_in(tasks[path], "RssAnon", "VmSwap") for path in processes}
    if tables + sum(own.values()) > MOST_MEMORY:  # then find out how much of it forks share
        for path in own:
            own[path] = (
                _bytes_in(_fields(f"{path}/smaps_rollup"), "Pss_Anon", "SwapPss") or own[path]
            )
    return tables + sum(own.values())


def _share_processors(tasks: dict[str, _Status]) -> None:
    """Many busy tasks get the share of one, so that they cost no other bot its time."""
    busy = sum(status.get("State", "").split()[:1] == ["R"] for status in tasks.values())
    for path in tasks if busy > _MOST_BUSY else ():
        task, nice = int(os.path.basename(path)), os.nice(0) + ceil(log(busy, _NICE_STEP))
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, task, max(nice, os.getpriority(os.PRIO_PROCESS, task)))


def _deleted_files(task: str) -> Iterator[os.stat_result]:
    """Yield the files that a task holds open, and no folder shows."""
    try:
        descriptors = os.listdir(f"{task}/fd")
    except PermissionError:  # it is ending, or else hides by running a program that it cannot read
        if "RssAnon" in _fields(f"{task}/status"):
            raise OverLimit(FILES) from None
        return
    except OSError:
        return
    for descriptor in descriptors:
        with suppress(OSError):
            facts = os.stat(f"{task}/fd/{descriptor}")
            if stat.S_ISREG(facts.st_mode) and not facts.st_nlink:
                yield facts


def walk(
    name: str, parent: int | None = None, depth: int = 0
) -> Iterator[tuple[int, str, os.stat_result]]:
    """Yield all that is in a folder, each with its own folder's descriptor.

    The bot may be changing it meanwhile, so this never goes by a path that a link could bend.
    """
    if depth > MOST_DEPTH:
        raise OverLimit(DEPTH)
    try:
        set_mode(name, parent, stat.S_IRWXU)  # or it could hide what it holds
        folder = os.open(name, os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
    except OSError:
        return
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                with suppress(OSError):
                    yield folder, entry.name, (facts := entry.stat(follow_symlinks=False))
                    if stat.S_ISDIR(facts.st_mode):
                        yield from walk(entry.name, folder, depth + 1)
    finally:
        os.close(folder)


def set_mode(name: str, folder: int | None, bits: int) -> None:
    """Add to the mode of a file or a folder, but never through a link."""
    place = os.open(name, os.O_PATH | os.O_NOFOLLOW, dir_fd=folder)
    try:
        mode = os.fstat(place).st_mode
        if not stat.S_ISLNK(mode) and mode & bits != bits:
            os.chmod(f"/proc/self/fd/{place}", stat.S_IMODE(mode) | bits)
    finally:
        os.close(place)
