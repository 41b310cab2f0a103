"""The process that runs a confined bot: it answers the bot's calls, and holds it to the limits.

It leads the bot's process group, and is not confined itself. When the bot ends or passes a limit,
it writes a report, and kills the whole group. So whoever has to end the bot kills that group too.
"""

import errno
import fcntl
import json
import os
import resource
import select
import signal
import socket
import stat
import struct
import sys
import time
from contextlib import suppress

from .confine import confine
from .limits import MOST_BYTES, OverLimit, Usage, unlock, walk
from .syscalls import call, number_of

_SECONDS_BETWEEN_LOOKS = 0.1
_MOST_SOCKETS = 64  # in all, so that no bot keeps the dealer busy while its opponent's clock runs
_MOST_CORES = 8  # runtimes start a thread for each
_LIMITS_OF_A_PROCESS = {
    resource.RLIMIT_CORE: 0,
    resource.RLIMIT_FSIZE: MOST_BYTES + 1,
    resource.RLIMIT_NOFILE: 256,
}

# linux/seccomp.h
_RECEIVE, _ANSWER, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40182103
_CALL = struct.Struct("QIIiIQ6Q")  # id, process, flags, number, machine, address, arguments
_RETURN_IT = 1 << 1


class _Warden:
    def __init__(self, calls: int, folders: list[str]) -> None:
        self._calls = calls
        self._folders = folders
        self._sockets = 0

    def watch(self, bot: int) -> int:
        """Return the bot's exit status, or raise OverLimit."""
        usage, poll, due = Usage(self._folders), select.poll(), 0.0
        poll.register(self._calls, select.POLLIN)
        exited = call("pidfd_open", bot, 0)  # `os` lacks it in some builds of Python
        poll.register(exited, select.POLLIN)
        while exited not in (ready := dict(poll.poll(1000 * _SECONDS_BETWEEN_LOOKS))):
            if ready.get(self._calls, 0) & select.POLLIN:
                with suppress(FileNotFoundError, ProcessLookupError):  # the caller has been killed
                    self._answer_call()
            if time.monotonic() >= due:
                due = time.monotonic() + _SECONDS_BETWEEN_LOOKS
                usage.check()
        usage.check_files()  # it may have died of a file that was too large
        return os.waitstatus_to_exitcode(os.waitpid(bot, 0)[1])

    def _answer_call(self) -> None:
        key, _, _, number, _, _, *arguments = _CALL.unpack(
            fcntl.ioctl(self._calls, _RECEIVE, bytes(_CALL.size))
        )
        error = 0
        try:
            if number == number_of("socket"):
                self._give_socket(key, *(word & 0xFFFFFFFF for word in arguments[:3]))
                return
            self._allow_running()
        except OSError as refusal:
            error = refusal.errno or errno.EACCES
        fcntl.ioctl(self._calls, _ANSWER, struct.pack("QqiI", key, 0, -error, 0))

    def _give_socket(self, key: int, family: int, kind: int, protocol: int) -> None:
        """Only root could take it off the loopback device again."""
        is_tcp = (
            family in (socket.AF_INET, socket.AF_INET6)
            and kind & ~(socket.SOCK_NONBLOCK | socket.SOCK_CLOEXEC) == socket.SOCK_STREAM
            and protocol in (0, socket.IPPROTO_TCP)
        )
        self._sockets += is_tcp
        if not is_tcp or self._sockets > _MOST_SOCKETS:
            raise PermissionError
        with socket.socket(family, kind) as made:
            made.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
            flags = os.O_CLOEXEC if kind & socket.SOCK_CLOEXEC else 0
            request = struct.pack("QIIII", key, _RETURN_IT, made.fileno(), 0, flags)
            fcntl.ioctl(self._calls, _ADD_DESCRIPTOR, request)

    def _allow_running(self) -> None:
        """Answer any chmod so: which file it names cannot be known safely, and builds want this."""
        for top in self._folders:
            for folder, name, facts in walk(top):
                if facts.st_mode & stat.S_IRWXU != stat.S_IRWXU:
                    with suppress(OSError):
                        unlock(name, folder)


def _become_bot(channel: socket.socket, orders: dict[str, list[str]], port: int) -> None:
    """In the forked child. The channel closes when the command starts, or else says why not."""
    try:
        for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them
            signal.signal(number, signal.SIG_DFL)
        for kind, most in _LIMITS_OF_A_PROCESS.items():
            hard = resource.getrlimit(kind)[1]
            least = most if hard == resource.RLIM_INFINITY else min(most, hard)
            resource.setrlimit(kind, (least, least))
        cores = sorted(os.sched_getaffinity(0))
        first = os.getpid() % len(cores)
        os.sched_setaffinity(0, (cores[first:] + cores[:first])[:_MOST_CORES])
        with open("/proc/self/oom_score_adj", "w") as file:
            file.write("1000")  # if memory runs out between two looks, Linux kills this first
        socket.send_fds(channel, [b"+"], [confine(orders["read"], orders["write"], port)])
        os.execv(orders["command"][0], orders["command"])
    except BaseException as error:
        channel.sendall(str(error).encode(errors="replace") or b"?")
    finally:
        os._exit(1)


def _run(orders: dict[str, list[str]], port: int) -> dict[str, object]:
    ours, theirs = socket.socketpair()
    if not (bot := os.fork()):
        _become_bot(theirs, orders, port)
    theirs.close()
    for inherited in orders["inherits"]:
        os.close(int(inherited))
    first, descriptors, _, _ = socket.recv_fds(ours, 1, 1)
    if (rest := ours.makefile("rb").read()) or not descriptors:
        return {"failure": (rest if descriptors else first + rest).decode(errors="replace")}
    try:
        return {"status": _Warden(descriptors[0], orders["write"]).watch(bot)}
    except OverLimit as limit:
        return {"limit": str(limit)}


def main() -> None:
    report, port, orders = sys.argv[1:]
    try:
        with open(report, "w") as file:
            try:
                outcome = _run(json.loads(orders), int(port))
            except Exception as error:
                outcome = {"failure": f"{type(error).__name__}: {error}"}
            json.dump(outcome, file)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)
