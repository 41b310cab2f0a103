"""Note the files that a Python bot reads, so that a saved result can be known to be that bot's.

The bot's process writes a line for each, as it was when first opened. `--save` compares them later.
"""

import json
import os
import site
import sys
import sysconfig
from contextlib import suppress
from hashlib import file_digest, sha256
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

_STARTS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"}
_SPAWNERS = "multiprocessing.popen_spawn", "multiprocessing.popen_forkserver"
_UNKNOWN = ""  # stands for all that another program may have read

Opened = dict[str, str | None]  # a digest by path


def digest_of(path: str) -> str | None:
    """Return that of a file's bytes or a folder's names, or None if there is neither."""
    with suppress(OSError, ValueError):
        if os.path.isdir(path):
            names = sorted(set(os.listdir(path)) - {"__pycache__"})
            return sha256(ascii(names).encode()).hexdigest()[:16]
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file_digest(file, "sha256").hexdigest()[:16]
    return None


def read_log(log: Path) -> Opened | None:
    """Return None if a bot has started another program, or the log is not whole."""
    with suppress(OSError, ValueError):
        opened = dict(map(json.loads, reversed(log.read_text().splitlines())))
        return None if _UNKNOWN in opened else opened
    return None


class Watch:
    def __init__(self, log: str) -> None:
        self._log = open(log, "ab", buffering=0)  # noqa: SIM115
        ours = [Path(__file__).parents[2] / name for name in ("client", "common", "server")]
        shared = [
            sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")
        ]
        folders = *ours, *shared, site.getusersitepackages(), Path(log).parent, "/proc", "/sys"
        self._not_own = tuple(f"{folder}{os.sep}" for folder in folders)
        self._seen: set[str] = set()
        sys.addaudithook(self._hear)
        # A file that is looked for in vain may come to be there. Python has no event for that.
        sys.meta_path.insert(0, self)
        self._stat, os.stat = os.stat, self._noting_stat

    def find_spec(self, name: str, *_: object) -> None:
        if name.startswith(_SPAWNERS):
            self._write(_UNKNOWN, None)
        elif sys.path and name.partition(".")[0] not in sys.stdlib_module_names:
            for ending in (".py", "/__init__.py"):
                self._note(os.path.join(sys.path[0], *name.split(".")) + ending)

    def _noting_stat(self, path: Any, **options: Any) -> os.stat_result:
        try:
            return self._stat(path, **options)
        except FileNotFoundError:
            self._note(path)
            raise

    def _hear(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            if not args[2] & (os.O_WRONLY | os.O_TRUNC):
                self._note(args[0])
        elif event == "import":
            self._note(args[1])  # compiled code, for which there is no "open"
        elif event in ("sqlite3.connect", "ctypes.dlopen"):
            self._note(args[0])
        elif event in ("os.listdir", "os.scandir"):
            if "importlib" not in sys._getframe(1).f_code.co_filename:
                self._note(args[0] or ".")
        elif event in _STARTS:
            self._write(_UNKNOWN, None)

    def _note(self, name: object) -> None:
        if not isinstance(name, str | bytes | os.PathLike):
            return
        path = os.path.abspath(os.fsdecode(name))
        with suppress(ValueError):  # Python opens the compiled copy, if that is up to date
            path = source_from_cache(path) if path.endswith(".pyc") else path
        if path not in self._seen and not path.startswith(self._not_own):
            self._seen.add(path)  # first, since we now open it ourselves
            self._write(path, digest_of(path))

    def _write(self, path: str, digest: str | None) -> None:
        self._log.write(json.dumps([path, digest]).encode() + b"\n")
