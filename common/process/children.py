"""Start our own programs and bots, and end a bot with all that it has started.

On POSIX a bot leads a session. On Windows it is in a job, which the system ends with its owner.
"""

import atexit
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from drawpoker.common.process import reaper


def python_command(module: str) -> list[str]:
    """Return how to start one of our modules. -P keeps a user's random.py off its path."""
    return [sys.executable, "-P", "-m", f"drawpoker.{module}"]


def detached_options(windows_flags: int = 0) -> dict[str, Any]:
    """Return the options of Popen that keep Ctrl-C at our terminal from a child."""
    if sys.platform == "win32":
        # A hidden console of its own: Ctrl-Break reaches even another group on ours.
        return {"creationflags": subprocess.CREATE_NO_WINDOW | windows_flags}
    return {"start_new_session": True}


SECONDS_TO_EXIT = 2  # for a bot, by itself, after its match
WINDOWS_START_FLAGS = 0x4  # suspended, so that a bot starts nothing before it is in its job

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("rest", ctypes.c_byte * (124 if sys.maxsize > 2**32 else 92)),
        )

    def adopt(leader: int) -> Callable[[], None]:
        """Put a suspended process in a job and let it run. Return what kills the job."""
        job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
        limits = _JobLimits(flags=0x2000)  # kill on close
        _kernel.SetInformationJobObject(job, 9, ctypes.byref(limits), ctypes.sizeof(limits))
        rights = 0x1 | 0x100 | 0x800  # terminate, set quota, resume
        process = wintypes.HANDLE(_kernel.OpenProcess(rights, False, leader))
        _kernel.AssignProcessToJobObject(job, process)
        ctypes.WinDLL("ntdll").NtResumeProcess(process)
        _kernel.CloseHandle(process)

        def kill() -> None:
            _kernel.TerminateJobObject(job, 1)
            _kernel.CloseHandle(job)
            job.value = None  # the number may be another handle's by a second call

        return kill

else:

    @cache
    def _reaper() -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", reaper.__file__],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **detached_options(),
        )
        atexit.register(process.communicate)
        return process

    def _tell_reaper(line: str) -> None:
        pipe = _reaper().stdin
        assert pipe
        with suppress(OSError):
            pipe.write(f"{line}\n".encode())

    def adopt(leader: int) -> Callable[[], None]:
        """Take charge of a new bot. Return what kills it, and all that it has started."""

        def kill() -> None:
            reaper.kill_session(leader)
            _tell_reaper(f"-{leader}")

        _tell_reaper(f"+{leader}")
        return kill
