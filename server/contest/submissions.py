"""A folder as an entry: what to run in it, and a fresh copy to run it in."""

import ast
import os
import re
import shutil
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from drawpoker.common.console.exit import BadInput, cause
from drawpoker.common.console.textfile import encoding_of, read_lines

MOST_FOLDER_BYTES = 200 * 10**6
_LITTER = {"__pycache__", "__MACOSX", ".DS_Store", ".git", ".ipynb_checkpoints", "Thumbs.db"}
_MOST_SOURCE_BYTES = 2**20  # parsing takes a hundred times the memory


@dataclass(frozen=True)
class Submission:
    root: Path
    paths: tuple[Path, ...]  # within the root, each folder before what it holds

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
                copy.chmod(source.stat().st_mode & 0o777 | 0o600)


def is_litter(path: Path) -> bool:
    """Was it left by an editor, an archiver or a package manager?"""
    return path.name in _LITTER or path.name.startswith("._") or os.path.isfile(path / "pyvenv.cfg")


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
        return submission, *_what_to_run([file for file in top if file.is_file()])
    except OSError as error:
        raise BadInput(f"cannot read {Path(error.filename or path).name}: {cause(error)}") from None


def _visible(folder: Path) -> list[Path]:
    return [
        path for path in sorted(folder.iterdir()) if not (is_litter(path) or path.name[0] == ".")
    ]


def _walk(root: Path, folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if is_litter(path):
            continue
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


def _what_to_run(files: Sequence[Path]) -> tuple[str, bool]:
    by_name = {file.name.lower(): file for file in files}
    # First, since it may well say "python3 bot.py". Windows hides the first ".txt".
    if file := by_name.get("command.txt") or by_name.get("command.txt.txt"):
        return _command_in(file), True
    if file := by_name.get("bot.py"):
        return file.name, False
    sources = [file for file in files if file.suffix.lower() == ".py"]
    names = [file.name for file in sources if len(sources) == 1 or _defines_exchange(file)]
    if len(names) > 1:
        raise BadInput(f"{' and '.join(names)} each define exchange; call the right one bot.py")
    if not names:
        raise BadInput("it has no bot.py, no file that defines exchange, and no command.txt")
    return names[0], False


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


def _defines_exchange(file: Path) -> bool:
    data = file.read_bytes()
    source = data.decode(encoding_of(data), "replace")
    if len(data) <= _MOST_SOURCE_BYTES:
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
