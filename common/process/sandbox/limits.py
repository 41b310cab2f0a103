"""What all of a bot's processes may use together. Linux limits only each, so the warden counts."""

import os
import stat
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from math import ceil, log

MOST_TASKS = 64
MOST_MEMORY = 10**9
MOST_BYTES = 200 * 10**6
MOST_DEPTH = 100
TASKS = f"{MOST_TASKS} processes and threads"
MEMORY = f"{MOST_MEMORY // 10**9} GB of memory"
FILES = f"{MOST_BYTES // 10**6} MB of files"
DEPTH = f"folders {MOST_DEPTH} deep"

_LEAST_BYTES = 4096  # that a name counts for, so that their number has a limit too
_BYTES_IF_UNKNOWN = MOST_BYTES // 4
_MOST_BUSY = 4  # tasks that may run at once with a full share of the processors each
_MOST_BUSY_LOOKS = 5  # at which more may run, as they do when Java starts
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
        self._busy_looks = 0
        self._next_walk = time.monotonic() + _SECONDS_BETWEEN_WALKS

    def check(self) -> None:
        """Raise OverLimit."""
        tasks = {path: _fields(f"{path}/status") for path in _tasks()}
        busy = sum(status.get("State", "").split()[:1] == ["R"] for status in tasks.values())
        self._busy_looks += busy > _MOST_BUSY
        if busy > _MOST_BUSY and self._busy_looks > _MOST_BUSY_LOOKS:
            _share_processors(tasks, busy)
        # Twice in a row, since a child has its parent's memory for a moment.
        is_over = _memory(tasks) > MOST_MEMORY
        if is_over and self._was_over_memory:
            raise OverLimit(MEMORY)
        self._was_over_memory = is_over
        if time.monotonic() > self._next_walk:
            self.check_files(list(tasks))
            self._next_walk = time.monotonic() + _SECONDS_BETWEEN_WALKS

    def check_files(self, tasks: Sequence[str] = ()) -> None:
        seen: set[int] = set()
        total = 0
        listed = (facts for folder in self._folders for _, _, facts in walk(folder))
        sizes = ((facts.st_ino, facts.st_size) for facts in listed)
        mapped = (_mapped_files(task, self._folders) for task in tasks)
        for inode, size in chain(sizes, *map(_deleted_files, tasks), *mapped):
            total += max(0 if inode in seen else size, _LEAST_BYTES)
            seen.add(inode)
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


def _share_processors(tasks: Iterable[str], busy: int) -> None:
    """Many busy tasks get the share of one, so that they cost no other bot its time."""
    for path in tasks:
        task, nice = int(os.path.basename(path)), os.nice(0) + ceil(log(busy, _NICE_STEP))
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, task, max(nice, os.getpriority(os.PRIO_PROCESS, task)))


def _deleted_files(task: str) -> Iterator[tuple[int, int]]:
    """Yield the inode and size of each file that a task holds open, and no folder shows."""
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
                yield facts.st_ino, facts.st_size
            elif stat.S_ISSOCK(facts.st_mode) and _is_carrying(f"{task}/fdinfo/{descriptor}"):
                raise OverLimit(FILES)


def _is_carrying(socket_info: str) -> bool:
    """Descriptors that wait in a socket could hide any number of files."""
    return int(_fields(socket_info).get("scm_fds", 0)) > 0


def _mapped_files(task: str, folders: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Likewise for those that it has mapped. Linux does not tell their size."""
    with suppress(OSError), open(f"{task}/maps", "rb") as lines:
        for line in lines:
            if line.endswith(b" (deleted)\n") and any(os.fsencode(one) in line for one in folders):
                yield int(line.split()[4]), _BYTES_IF_UNKNOWN


def walk(
    name: str, parent: int | None = None, depth: int = 0
) -> Iterator[tuple[int, str, os.stat_result]]:
    """Yield all that is in a folder, each with its own folder's descriptor.

    The bot may be changing it meanwhile, so this never goes by a path that a link could bend.
    """
    if depth > MOST_DEPTH:
        raise OverLimit(DEPTH)
    try:
        unlock(name, parent)  # or it could hide what it holds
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


def unlock(name: str, folder: int | None) -> None:
    """Give the owner of a file or a folder all rights to it, but never through a link."""
    place = os.open(name, os.O_PATH | os.O_NOFOLLOW, dir_fd=folder)
    try:
        mode = os.fstat(place).st_mode
        if not stat.S_ISLNK(mode) and mode & stat.S_IRWXU != stat.S_IRWXU:
            os.chmod(f"/proc/self/fd/{place}", stat.S_IMODE(mode) | stat.S_IRWXU)
    finally:
        os.close(place)
