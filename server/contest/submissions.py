"""A folder as an entry: what to run in it, and a fresh copy to run it in."""

import ast
import os
import re
import shutil
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from drawpoker.common.console.exit import BadInput, cause
from drawpoker.common.console.textfile import encoding_of, read_lines

MOST_FOLDER_BYTES = 200 * 10**6
MOST_DEPTH = 50
_LITTER = {"__pycache__", "__MACOSX", ".DS_Store", ".git", ".ipynb_checkpoints", "Thumbs.db"}
_COMMAND_FILES = ("command.txt", "command.txt.txt")  # Windows hides the first ".txt"
_COPY_NUMBER = re.compile(r" ?\(\d+\)")  # as in "bot (1).py"
_MOST_SOURCE_BYTES = 2**20  # parsing takes a hundred times the memory


@dataclass(frozen=True)
class Submission:
    root: Path
    paths: tuple[Path, ...]  # within the root, each folder before what it holds
    passed_over: tuple[str, ...] = ()  # files that its author may have meant instead

    def copy_to(self, target: str) -> None:
        for path in self.paths:
            source, copy = self.root / path, Path(target, path)
            # A link must lead into the copy, or a bot could write to the original through it.
            if source.is_symlink() and (real := source.resolve()).is_relative_to(self.root):
                copy.symlink_to(os.path.relpath(real, source.parent), real.is_dir())
            elif source.is_dir():
                copy.mkdir()
            else:
                shutil.copyfile(source, copy)
                facts = source.stat()
                copy.chmod(facts.st_mode & 0o777 | 0o600)
                os.utime(copy, ns=(facts.st_atime_ns, facts.st_mtime_ns))  # `make` goes by them


@contextmanager
def passing_folder() -> Iterator[str]:
    """Yield an empty folder, and then remove it, whatever a bot has made of it."""
    with TemporaryDirectory(prefix="poker-match-", ignore_cleanup_errors=True) as name:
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
                if path.is_dir() and path.resolve() == path:  # never through a link
                    path.chmod(0o700)
                    folders.append(os.path.join(top, os.urandom(8).hex()))
                    path.rename(folders[-1])


def is_litter(path: Path) -> bool:
    """Was it left by an editor or an archiver?"""
    return path.name in _LITTER or path.name.startswith("._")


def holds_code(folder: Path) -> bool:
    with suppress(OSError):
        return any(name.lower().endswith((".py", *_COMMAND_FILES)) for name in os.listdir(folder))
    return False


def is_environment(path: Path) -> bool:
    """Is it a virtual environment and no more? `python3 -m venv .` makes one of a bot's folder."""
    return os.path.isfile(path / "pyvenv.cfg") and not holds_code(path)


def read_submission(path: str) -> tuple[Submission, str, bool]:
    """Return a folder's or a lone file's contents, what to run, and whether that is a command.

    None of it is run. BadInput says what is wrong with it.
    """
    try:
        if not os.path.isdir(path):
            file = Path(os.path.realpath(path))
            if not file.is_file():
                raise BadInput("it is a link to nothing, or not an ordinary file")
            return _checked(file.parent, [Path(file.name)]), file.name, False
        root = Path(path).resolve()
        # An unpacked archive is often a folder in a folder.
        while len(top := _visible(root)) == 1 and top[0].is_dir() and not top[0].is_symlink():
            root = top[0]
        submission = _checked(root, [found.relative_to(root) for found in _walk(root, root)])
        files = [file for file in top if file.is_file()]
        chosen = _file_to_run(files)
        submission = replace(submission, passed_over=tuple(_passed_over(files, chosen)))
        if chosen.name.lower() in _COMMAND_FILES:
            return submission, _command_in(chosen), True
        return submission, chosen.name, False
    except OSError as error:
        raise BadInput(f"cannot read {Path(error.filename or path).name}: {cause(error)}") from None


def _contents(folder: Path) -> list[Path]:
    paths = sorted(folder.iterdir())
    return [path for path in paths if not (is_litter(path) or is_environment(path))]


def _visible(folder: Path) -> list[Path]:
    return [path for path in _contents(folder) if path.name[0] != "."]


def _walk(root: Path, folder: Path) -> Iterator[Path]:
    if len(folder.parts) - len(root.parts) > MOST_DEPTH:
        raise BadInput(f"its folders are nested more than {MOST_DEPTH} deep")
    if folder.name == "site-packages" and (root / "pyvenv.cfg").exists():
        return
    for path in _contents(folder):
        if os.path.isfile(path):
            yield path
        elif os.path.isdir(path) and path.resolve().is_relative_to(root):
            yield path
            if not path.is_symlink():
                yield from _walk(root, path)


def _checked(root: Path, paths: Sequence[Path]) -> Submission:
    size = 0
    for file in filter(Path.is_file, (root / path for path in paths)):
        file.open("rb").close()
        size += file.stat().st_size
    if size > MOST_FOLDER_BYTES:
        raise BadInput(f"it holds {size // 10**6} MB; the most is {MOST_FOLDER_BYTES // 10**6} MB")
    return Submission(root, tuple(paths))


def _file_to_run(files: Sequence[Path]) -> Path:
    by_name = {file.name.lower(): file for file in files}
    for name in (*_COMMAND_FILES, "bot.py"):  # in this order, since a command may run bot.py
        if name in by_name:
            return by_name[name]
    sources = [file for file in files if file.suffix.lower() == ".py"]
    bots = [file for file in sources if len(sources) == 1 or _defines_exchange(file)]
    if len(bots) > 1:
        names = " and ".join(file.name for file in bots)
        raise BadInput(f"{names} each define exchange; call the right one bot.py")
    if not bots:
        raise BadInput("it has no bot.py, no file that defines exchange, and no command.txt")
    return bots[0]


def _passed_over(files: Sequence[Path], chosen: Path) -> Iterator[str]:
    """Yield the numbered copies of other files, and the other Python bots beside a Python bot."""
    for file in files:
        original = file.parent / _COPY_NUMBER.sub("", file.name)
        if file == chosen:
            continue
        if original != file and original in files:
            yield _name_beside(file, original)
        elif file.suffix.lower() == chosen.suffix.lower() == ".py" and _defines_exchange(file):
            yield _name_beside(file, chosen)


def _name_beside(file: Path, other: Path) -> str:
    return f"the newer {file.name}" if file.stat().st_mtime > other.stat().st_mtime else file.name


def _command_in(file: Path) -> str:
    try:
        lines = [line and line.strip() for _, line in read_lines(str(file))]
    except BadInput as error:
        raise BadInput(str(error).replace(str(file), file.name)) from None
    lines = [line for line in lines if line is None or not line.startswith("#")]
    if len(lines) != 1:
        raise BadInput(f"{file.name} must hold one command on one line, not {len(lines)}")
    if not (command := lines[0]) or "\0" in command or command.startswith("{\\rtf"):
        raise BadInput(f"{file.name} is not plain text")
    return command.replace("\xa0", " ")  # as pasted from a web page


def source_of(file: Path) -> str:
    data = file.read_bytes()
    return data.decode(encoding_of(data), "replace")


def _defines_exchange(file: Path) -> bool:
    source = source_of(file)
    if file.stat().st_size <= _MOST_SOURCE_BYTES:
        try:
            with warnings.catch_warnings(action="ignore"):
                return any(map(_binds_exchange, ast.parse(source).body))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            pass  # if this is the bot, running it will show its author the error
    return bool(re.search(r"^(def\s+exchange\b|exchange\s*=)", source, re.MULTILINE))


def _binds_exchange(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        return any(isinstance(name, ast.Name) and name.id == "exchange" for name in node.targets)
    return isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name == "exchange"
