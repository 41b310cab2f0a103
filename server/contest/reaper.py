"""Ending a bot with all that it has started, even if poker-match is killed first.

On POSIX each bot leads a session, and this file runs as a process of its own: it reads +PID and
-PID lines, and kills the sessions that are left when its input closes. On Windows each bot is in
a job, which the system ends when its owner does.
"""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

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

    def adopt(leader: int) -> Callable[[], None]:
        """Take charge of a new bot. Return what kills it, and all that it has started."""

        def kill() -> None:
            with suppress(OSError):
                os.killpg(leader, signal.SIGKILL)
            # Some programs, such as `timeout`, make a group of their own. Only /proc lists those.
            for name in os.listdir("/proc") if sys.platform == "linux" else ():
                with suppress(OSError):
                    if name.isdigit() and os.getsid(int(name)) == leader:
                        os.killpg(os.getpgid(int(name)), signal.SIGKILL)

        return kill


def _main() -> None:
    leaders: set[int] = set()
    for line in sys.stdin:
        (leaders.add if line[0] == "+" else leaders.discard)(int(line[1:]))
    for leader in leaders:
        adopt(leader)()


if __name__ == "__main__":
    _main()
