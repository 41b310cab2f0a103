"""Confine this process and all that it starts, for good: with Landlock, and a seccomp filter.

Landlock limits files, TCP ports, signals and debugging. The filter closes what it leaves open.
"""

import ctypes
import os
import stat
import struct
from collections.abc import Iterable, Iterator, Sequence
from errno import EACCES, ENOSYS, ENOTTY, EOPNOTSUPP, EPERM

from .syscalls import FIRST_UNKNOWN, MACHINES, call, number_of

LEAST_LANDLOCK = 6  # the first that can keep signals in, from Linux 6.12

# linux/landlock.h
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 0, 1 << 1, 1 << 2, 1 << 3
_MAKE_CHAR, _MAKE_SOCK, _MAKE_BLOCK = 1 << 6, 1 << 9, 1 << 11
_TRUNCATE, _IOCTL_DEV = 1 << 14, 1 << 15
_ALL_FILE_RIGHTS = (1 << 16) - 1
_BIND_TCP, _CONNECT_TCP = 1 << 0, 1 << 1
_SCOPE_UNIX_SOCKETS, _SCOPE_SIGNALS = 1 << 0, 1 << 1
_RULE_PATH, _RULE_PORT = 1, 2
_ASK_VERSION = 1
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_WRITE = _ALL_FILE_RIGHTS & ~(_MAKE_CHAR | _MAKE_SOCK | _MAKE_BLOCK | _IOCTL_DEV)
_OF_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE

# linux/seccomp.h and linux/filter.h
_SET_FILTER, _NEW_LISTENER, _WAIT_KILLABLE = 1, 1 << 3, 1 << 5
_ALLOW, _ASK_WARDEN, _FAIL, _KILL = 0x7FFF0000, 0x7FC00000, 0x00050000, 0x80000000
_PRETEND = _FAIL | 0  # the call does nothing, and succeeds
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER_AT, _MACHINE_AT, _ARGUMENTS_AT = 0, 4, 16

_PR_SET_DUMPABLE, _PR_SET_NO_NEW_PRIVS = 4, 38
_CAPABILITIES_VERSION_3 = 0x20080522
_AF_UNIX, _SOCK_STREAM, _SOCK_SEQPACKET, _SOCK_TYPE = 1, 1, 5, 0xF
_MSG_FASTOPEN = 0x20000000
_CLONE_NEWUSER = 0x10000000
_MAP_SHARED, _MAP_ANONYMOUS = 0x01, 0x20
_F_SETLEASE = 1024
_FIONREAD, _FIONBIO, _FIONCLEX, _FIOCLEX = 0x541B, 0x5421, 0x5450, 0x5451
_ITSELF = 0  # as a process id, and as PRIO_PROCESS

_Test = tuple[int, int, int]  # which argument, the bits of it that count, and what they must be


def _is(argument: int, value: int, bits: int = 0xFFFFFFFF) -> _Test:
    return argument, bits, value


def _has(argument: int, flags: int) -> _Test:
    return argument, flags, flags


# Calls, what they get, and when. The first rule that fits counts, and with none a call is allowed.
_RULES: Sequence[tuple[str, int, Sequence[_Test]]] = [
    # Landlock allows a port on every host, so the warden hands out sockets that stay on this one.
    ("socket", _ASK_WARDEN, []),
    ("socketpair", _ALLOW, [_is(0, _AF_UNIX), _is(1, _SOCK_STREAM, _SOCK_TYPE)]),
    ("socketpair", _ALLOW, [_is(0, _AF_UNIX), _is(1, _SOCK_SEQPACKET, _SOCK_TYPE)]),
    ("socketpair bind listen", _FAIL | EACCES, []),
    ("sendto sendmmsg", _FAIL | EACCES, [_has(3, _MSG_FASTOPEN)]),  # it connects, past Landlock
    ("sendmsg", _FAIL | EACCES, [_has(2, _MSG_FASTOPEN)]),
    # Landlock does not guard a file's mode, owner, times or attributes. Builds need some to work.
    ("chmod fchmod fchmodat", _ASK_WARDEN, []),
    ("chown fchown lchown fchownat utime utimes futimesat utimensat", _PRETEND, []),
    ("setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr", _FAIL | EOPNOTSUPP, []),
    ("getxattr lgetxattr listxattr llistxattr", _FAIL | EOPNOTSUPP, []),
    *(("ioctl", _ALLOW, [_is(1, one)]) for one in (_FIONREAD, _FIONBIO, _FIONCLEX, _FIOCLEX)),
    ("ioctl", _FAIL | ENOTTY, []),
    ("fcntl", _FAIL | EPERM, [_is(1, _F_SETLEASE)]),  # it would stall others who open the file
    ("inotify_init inotify_init1 fanotify_init", _FAIL | ENOSYS, []),  # they show names anywhere
    # All stay in one process group and in the warden's sight, to be counted and ended together.
    ("setsid setpgid", _PRETEND, []),
    ("prctl", _PRETEND, [_is(0, _PR_SET_DUMPABLE)]),
    ("clone", _FAIL | EPERM, [_has(0, _CLONE_NEWUSER)]),
    ("clone3 unshare", _FAIL | ENOSYS, []),
    # Landlock does not keep these from other processes.
    ("prlimit64 sched_setaffinity", _ALLOW, [_is(0, _ITSELF)]),
    ("setpriority", _ALLOW, [_is(0, _ITSELF), _is(1, _ITSELF)]),
    ("prlimit64 sched_setaffinity setpriority ioprio_set", _FAIL | EPERM, []),
    ("sched_setattr sched_setparam sched_setscheduler", _FAIL | EPERM, []),
    # Memory and disk that the warden could not count, or not in time.
    ("mmap", _FAIL | EPERM, [_has(3, _MAP_SHARED | _MAP_ANONYMOUS)]),
    ("memfd_create memfd_secret vmsplice", _FAIL | ENOSYS, []),
    ("fallocate", _FAIL | EOPNOTSUPP, []),
    # What all of a user's processes share, and ways round this filter.
    ("shmget shmat shmctl semget semop semtimedop semctl", _FAIL | ENOSYS, []),
    ("msgget msgsnd msgrcv msgctl mq_open mq_unlink", _FAIL | ENOSYS, []),
    ("add_key request_key keyctl syslog io_setup", _FAIL | ENOSYS, []),
    ("io_uring_setup bpf perf_event_open userfaultfd", _FAIL | ENOSYS, []),
]


def landlock_version() -> int:
    """Raise OSError if there is no Landlock."""
    return call("landlock_create_ruleset", 0, 0, _ASK_VERSION)


def confine(readable: Iterable[str], writable: Iterable[str], port: int) -> int:
    """Return the descriptor on which the warden is asked. Port 0 is none. Raise OSError."""
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)  # so no program gets root's powers back
    call("capset", struct.pack("Ii", _CAPABILITIES_VERSION_3, _ITSELF), bytes(24))
    handled = _ALL_FILE_RIGHTS, _BIND_TCP | _CONNECT_TCP, _SCOPE_UNIX_SOCKETS | _SCOPE_SIGNALS
    attributes = struct.pack("3Q", *handled)
    ruleset = call("landlock_create_ruleset", attributes, len(attributes), 0)
    for path in readable:
        _allow_path(ruleset, path, _READ)
    for path in (*writable, os.devnull):
        _allow_path(ruleset, path, _WRITE)
    if port:
        call("landlock_add_rule", ruleset, _RULE_PORT, struct.pack("2Q", _CONNECT_TCP, port), 0)
    call("landlock_restrict_self", ruleset, 0)
    os.close(ruleset)
    steps = [struct.pack("HBBI", *step) for step in _filter()]
    code = ctypes.create_string_buffer(b"".join(steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    return call("seccomp", _SET_FILTER, _NEW_LISTENER | _WAIT_KILLABLE, program)


def _allow_path(ruleset: int, path: str, rights: int) -> None:
    place = os.open(path, os.O_PATH)
    if not stat.S_ISDIR(os.fstat(place).st_mode):
        rights &= _OF_A_FILE
    call("landlock_add_rule", ruleset, _RULE_PATH, struct.pack("=Qi", rights, place), 0)
    os.close(place)


def _filter() -> Iterator[tuple[int, int, int, int]]:
    """Yield each step: what it does, how many to skip if true and if false, and its value."""
    yield _LOAD, 0, 0, _MACHINE_AT
    yield _IF_EQUAL, 1, 0, MACHINES[os.uname().machine][1]
    yield _RETURN, 0, 0, _KILL  # a 32-bit call, which has other numbers
    yield _LOAD, 0, 0, _NUMBER_AT
    yield _IF_AT_LEAST, 0, 1, FIRST_UNKNOWN
    yield _RETURN, 0, 0, _FAIL | ENOSYS
    for names, answer, tests in _RULES:
        for number in (one for one in map(number_of, names.split()) if one is not None):
            yield _LOAD, 0, 0, _NUMBER_AT
            yield _IF_EQUAL, 0, 3 * len(tests) + 1, number
            for done, (argument, bits, value) in enumerate(tests, 1):
                yield _LOAD, 0, 0, _ARGUMENTS_AT + 8 * argument
                yield _AND, 0, 0, bits
                yield _IF_EQUAL, 0, 3 * (len(tests) - done) + 1, value
            yield _RETURN, 0, 0, answer
    yield _RETURN, 0, 0, _ALLOW
