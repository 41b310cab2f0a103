"""A folder as an entry: what belongs to it, and a fresh copy to run it in."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.common.process.sandbox import limits

MOST_FOLDER_BYTES = limits.MOST_BYTES
MOST_DEPTH = 50
MOST_PATH_BYTES = 1000  # so that every copy's paths fit the system's limit
COMMAND_FILES = ("command.txt", "command.txt.txt")  # Windows hides the first ".txt"
BOT_FILES = (*COMMAND_FILES, "bot.py")  # in order of choice, since a command may run bot.py
_LITTER = {"__pycache__", "__MACOSX", ".DS_Store", ".git", ".ipynb_checkpoints", "Thumbs.db"}


@dataclass(frozen=True)
class Submission:
    root: Path
    paths: tuple[Path, ...]  # within the root, each folder before what it holds
    folder: Path = Path()  # within the root: where the bot is, and runs
    build: str | None = None  # a shell command

    def fresh_copy(self, room: Path) -> str:
        """Make a copy in the folder `room`, and return where in it the bot runs."""
        try:
            (copy := room / "copy").mkdir()
            self.copy_to(str(copy))
        except OSError as error:
            raise Failure(f"cannot make a copy of {self.root}: {cause(error)}") from None
        return str(copy / self.folder)

    def copy_to(self, target: str) -> None:
        for path in self.paths:
            source, copy = self.root / path, Path(target, path)
            # A link must lead into the copy, or a bot could write to the original through it.
            if source.is_symlink() and (real := source.resolve()).is_relative_to(self.root):
                copy.symlink_to(os.path.relpath(real, source.parent), real.is_dir())
            elif source.is_dir():
                copy.mkdir(exist_ok=True)
            else:
                shutil.copyfile(source, copy)
                facts = source.stat()
                copy.chmod(facts.st_mode & 0o777 | 0o600)
                os.utime(copy, ns=(facts.st_atime_ns, facts.st_mtime_ns))  # `make` goes by them


@contextmanager
def passing_folder(within: Path | None = None) -> Iterator[str]:
    """Yield an empty folder, and then remove it, whatever a bot has made of it."""
    with TemporaryDirectory(prefix="poker-match-", dir=within, ignore_cleanup_errors=True) as name:
        folder = os.path.realpath(name)
        try:
            yield folder
        finally:
            _flatten(folder)


def _flatten(top: str) -> None:
    """Move every folder to the top, since the standard library cannot remove a deep tree."""
    folders = [top]
    while folders:
        with suppress(OSError):
            for path in list(Path(folders.pop()).iterdir()):
                # Never through a link, nor one of Windows' junctions.
                if not os.path.islink(path) and os.path.isdir(path) and path.resolve() == path:
                    path.chmod(0o700)
                    folders.append(os.path.join(top, os.urandom(8).hex()))
                    path.rename(folders[-1])


def is_litter(path: PurePath) -> bool:
    """Was it left by an editor or an archiver?"""
    return path.name in _LITTER or path.name.startswith("._")


def holds_code(folder: Path) -> bool:
    with suppress(OSError):
        return any(name.lower().endswith((".py", *COMMAND_FILES)) for name in os.listdir(folder))
    return False


def is_environment(path: Path) -> bool:
    """Is it a virtual environment and no more? `python3 -m venv .` makes one of a bot's folder."""
    return os.path.isfile(path / "pyvenv.cfg") and not holds_code(path)


def whole_folder(root: Path) -> Submission:
    """Raise BadInput if it is too large, and OSError if it cannot be read."""
    root = root.resolve()
    return checked(root, [found.relative_to(root) for found in _walk(root, root)])


def _contents(folder: Path) -> list[Path]:
    paths = sorted(folder.iterdir())
    return [path for path in paths if not (is_litter(path) or is_environment(path))]


def visible(folder: Path) -> list[Path]:
    return [path for path in _contents(folder) if path.name[0] != "."]


def _walk(root: Path, folder: Path) -> Iterator[Path]:
    if len(folder.parts) - len(root.parts) > MOST_DEPTH:
        raise BadInput(f"its folders are nested more than {MOST_DEPTH} deep")
    if folder.name == "site-packages" and (root / "pyvenv.cfg").exists():
        return
    for path in _contents(folder):
        # A link to elsewhere may lead to a classmate's work, or to a secret of the teacher's.
        if not (os.path.exists(path) and path.resolve().is_relative_to(root)):
            continue
        if len(os.fsencode(path.relative_to(root))) > MOST_PATH_BYTES:
            raise BadInput(f"it holds a path of over {MOST_PATH_BYTES:,} bytes")
        if os.path.isfile(path):
            yield path
        elif os.path.isdir(path):
            yield path
            if not path.is_symlink():
                yield from _walk(root, path)


def checked(root: Path, paths: Sequence[Path]) -> Submission:
    size = 0
    for file in filter(Path.is_file, (root / path for path in paths)):
        file.open("rb").close()
        size += file.stat().st_size
    if size > MOST_FOLDER_BYTES:
        raise BadInput(f"it holds {size // 10**6} MB; the most is {MOST_FOLDER_BYTES // 10**6} MB")
    return Submission(root, tuple(paths))
