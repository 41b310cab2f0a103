"""Set a sandbox up: what a bot may read, its folders and environment, and how its stay ended."""

import glob
import json
import os
import site
import subprocess
import sys
from ast import literal_eval
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from drawpoker.common.errors import Failure, cause
from drawpoker.common.process.output import Ending
from drawpoker.common.process.sandbox.syscalls import MACHINES

_SYSTEM = """
    /usr /bin /sbin /lib* /nix/store /sys/devices/system/cpu /dev/zero /dev/random /dev/urandom
    /etc/ld.so.* /etc/localtime /etc/timezone /etc/locale.alias /etc/mime.types /etc/hosts
    /etc/nsswitch.conf /etc/python* /etc/java* /etc/crypto-policies /etc/ssl/openssl.cnf
    /etc/pki/tls/openssl.cnf
"""
_BESIDE_PROGRAMS = ("lib", "lib64", "libexec", "include", "pyvenv.cfg")
_PASSED_ON = ("PATH", "PYTHONPATH", "PYTHONHASHSEED", "JAVA_HOME", "LANG", "LANGUAGE")
_JAVA_OPTIONS = '-Xmx700m -XX:-UsePerfData "-Djava.io.tmpdir={}"'  # by itself, it takes far more
_HERE = Path(__file__).parent
_START_WARDEN = "import sys; sys.path += [{!r}]; from sandbox.warden import main; main()"


class NoSandbox(Exception):
    """Why this machine cannot have one."""


class Sandbox(NamedTuple):
    readable: tuple[str, ...]

    def exposes(self, path: str) -> str | None:
        """Return the folder through which a bot could read this path, if any."""
        real = Path(os.path.realpath(path))
        return next((folder for folder in self.readable if real.is_relative_to(folder)), None)


def find_sandbox() -> Sandbox:
    """Raise NoSandbox."""
    if sys.platform != "linux" or os.uname().machine not in MACHINES or sys.maxsize < 2**32:
        raise NoSandbox("it needs Linux on x86-64 or arm64")
    from drawpoker.common.process.sandbox.confine import LEAST_LANDLOCK, landlock_version

    try:
        if landlock_version() < LEAST_LANDLOCK:
            raise NoSandbox("it needs Linux 6.12 or later")
    except OSError as error:
        raise NoSandbox(f"it needs Landlock, and Linux 6.12 or later ({cause(error)})") from None
    places = [found for pattern in _SYSTEM.split() for found in glob.glob(pattern)]
    places += [*_programs(), *_packages(), os.environ.get("JAVA_HOME", "")]
    real = {os.path.realpath(place) for place in places if os.path.isabs(place)}
    outermost = (path for path in real if real.isdisjoint(map(str, Path(path).parents)))
    return Sandbox(tuple(sorted(filter(os.path.exists, outermost))))


def _programs() -> Iterator[str]:
    """Yield the folders on PATH and our Python's, and what their programs need from elsewhere."""
    folders = {*filter(os.path.isabs, os.get_exec_path()), os.path.dirname(sys.executable)}
    listed = (path for folder in folders for path in glob.glob(glob.escape(folder) + "/*"))
    linked = {os.path.realpath(path) for path in listed if os.path.islink(path)}
    programs = [path for path in linked if os.path.isfile(path) and os.access(path, os.X_OK)]
    yield from (*folders, *programs)
    for folder in map(Path, {*folders, *map(os.path.dirname, programs)}):
        if folder.name == "bin":
            yield from (str(folder.with_name(name)) for name in _BESIDE_PROGRAMS)


def _packages() -> Iterator[str]:
    """Yield where a new Python imports from. Our own path may have more."""
    ask = [sys.executable, "-P", "-c", "import sys; print(ascii(sys.path))"]
    # Not from the user's folder: to a bot, a relative PYTHONPATH means its own.
    found = subprocess.run(ask, capture_output=True, text=True, cwd=_HERE, check=False).stdout
    yield from literal_eval(found.splitlines()[-1])
    yield str(_HERE.parents[2])  # drawpoker, which an editable install leaves in its checkout


@dataclass(frozen=True)
class Box:
    """One bot's stay. It may write in `room`'s three folders, but cannot replace those."""

    sandbox: Sandbox
    room: Path
    port: int = 0

    def command(self, command: str | list[str], inherits: Sequence[int]) -> list[str]:
        """Make its folders, and return the command of its warden."""
        folders = [self.room / name for name in ("copy", "home", "tmp")]
        for folder in folders:
            folder.mkdir(exist_ok=True)
        orders = {
            "command": ["/bin/sh", "-c", command] if isinstance(command, str) else command,
            "read": self.sandbox.readable,
            "write": [*map(str, folders)],
            "inherits": inherits,
        }
        start = [sys.executable, "-I", "-S", "-c", _START_WARDEN.format(str(_HERE.parent))]
        return [*start, str(self.room / "report"), str(self.port), json.dumps(orders)]

    def environment(self) -> Mapping[str, str]:
        variables = {
            name: value
            for name, value in os.environ.items()
            if name in _PASSED_ON or name.startswith("LC_")
        }
        if site.ENABLE_USER_SITE:  # or the new HOME would hide the packages there
            variables["PYTHONUSERBASE"] = site.getuserbase()
        return variables | {
            "HOME": str(self.room / "home"),
            "TMPDIR": str(self.room / "tmp"),
            "JAVA_TOOL_OPTIONS": _JAVA_OPTIONS.format(self.room / "tmp"),
        }

    def ending(self, wardens: Ending) -> Ending:
        """Take the warden's ending, and return the bot's. A failure here is never the bot's."""
        path = self.room / "report"
        report = json.loads((path.exists() and path.read_text()) or "{}")
        if "failure" in report or (wardens.status is not None and not report):
            why = report.get("failure") or f"its warden ended with status {wardens.status}"
            raise Failure(f"the sandbox has failed: {why}")
        return wardens._replace(status=report.get("status"), limit=report.get("limit"))
