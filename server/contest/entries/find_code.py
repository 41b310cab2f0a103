"""Find what to run in a folder, wherever its author has put it. None of it is run."""

import filecmp
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from drawpoker.common.errors import BadInput, cause
from drawpoker.common.files import read_python, read_utf8
from drawpoker.common.text import listed, safe
from drawpoker.server.contest.entries.archives import (
    MOST_LEVELS,
    Allowance,
    is_archive,
    names_in,
    unpack,
)
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.entries.sources import (
    defines,
    has_name,
    imported_from,
    sources_of,
)
from drawpoker.server.contest.entries.submissions import (
    BOT_FILES,
    COMMAND_FILES,
    Submission,
    checked,
    passing_folder,
    visible,
    whole_folder,
)

COPY_NUMBER = re.compile(r" ?\((\d+)\)")  # as in "bot (1).py"
_BUILD_FILES = ("build.txt", "build.txt.txt")
_TEST = re.compile(r"tests?|test_.*|.*_test\.py|conftest\.py|node_modules|site-packages")
_MOST_NAMED = 4
_LONGEST_COMMAND = 10_000
# What to tell the author of a folder with no bot, by the first of these that it holds.
_MENDS = {
    ".ipynb": "a notebook cannot be run, so put its functions in a file bot.py",
    ".c .cc .cpp .java .cs .go .rs .js .ts .rb": "add a command.txt with the line that starts it",
    ".rar .7z .tar .gz .tgz .xz .bz2": "only zip archives are opened, so hand in a zip",
    ".py": "a Python bot needs a function exchange(turn), best in bot.py",
}


class NoBot(BadInput):
    """A folder holds only such things as a report, a helper or a notebook."""


class Found(NamedTuple):
    submission: Submission
    what: str  # a file in the submission's folder, or a command
    is_command: bool
    note: str = ""  # where it is a guess
    is_bot: bool = True  # or else it is run only to show its author an error

    def as_entry(self, name: str, *notes: str) -> Entry:
        note = safe("; ".join(filter(None, [*notes, self.note])))
        entry = Entry(name, submission=self.submission, note=note)
        return (
            replace(entry, command=self.what) if self.is_command else replace(entry, bot=self.what)
        )


def submitted(name: str, path: str, copies: ExitStack) -> Entry:
    return read_submission(path, copies).as_entry(name)


def read_submission(path: str, copies: ExitStack) -> Found:
    """Take a folder or a lone file. BadInput says what is wrong with it.

    Archives in it are unpacked in a copy, which lasts as long as `copies`.
    """
    try:
        if os.path.isdir(path):
            return _in_folder(Path(path), copies)
        file = Path(os.path.realpath(path))
        if not file.is_file():
            raise BadInput("it is a link to nothing, or not an ordinary file")
        return Found(checked(file.parent, [Path(file.name)]), file.name, False)
    except OSError as error:
        raise BadInput(f"cannot read {Path(error.filename or path).name}: {cause(error)}") from None


def _in_folder(root: Path, copies: ExitStack) -> Found:
    allowance, levels, top = Allowance(), 0, root.resolve()
    while True:
        submission = whole_folder(_innermost(top))
        paths = [submission.root / path for path in submission.paths if not _is_aside(path)]
        files = [path for path in paths if path.is_file()]
        sources = sources_of(files)
        if bots := _bots_among(files, sources):
            return _found(submission, bots, files, sources)
        if not (archives := [*filter(is_archive, files)]):
            found = _found(submission, [_last_resort(files, sources)], files, sources)
            return found._replace(note=f"running {found.what}, though no exchange shows in it")
        if (levels := levels + 1) > MOST_LEVELS:
            raise BadInput(f"{archives[0].name} lies inside {MOST_LEVELS} other archives; zip once")
        submission.copy_to(copy := copies.enter_context(passing_folder()))
        top = Path(copy)
        for archive in archives:
            # Each becomes a folder of its own name, so that a path shows where a file came from.
            (place := top / archive.relative_to(submission.root)).unlink()
            place.mkdir()
            unpack(archive, place, allowance)


def _innermost(folder: Path) -> Path:
    """An unpacked archive is often a folder in a folder."""
    while len(top := visible(folder)) == 1 and top[0].is_dir() and not top[0].is_symlink():
        folder = top[0]
    return folder


def _is_aside(path: Path) -> bool:
    """Is it hidden, or in a folder of tests or of packages?"""
    return any(part[0] == "." for part in path.parts) or any(map(_TEST.fullmatch, path.parts[:-1]))


def _bots_among(files: Sequence[Path], sources: Mapping[Path, str]) -> list[Path]:
    """Return the bots that lie least deep, any bot.py or command.txt first."""
    in_order = sorted(files, key=lambda file: (len(file.parts), file))
    for _, level in groupby(in_order, key=lambda file: len(file.parts)):
        folders = groupby(level, key=lambda file: file.parent)
        if bots := [bot for _, own in folders for bot in _bots_in([*own], sources)]:
            return sorted(bots, key=lambda bot: not _is_marked(bot))
    return []


def _is_marked(file: Path) -> bool:
    return file.name.lower() in BOT_FILES


def _bots_in(files: Sequence[Path], sources: Mapping[Path, str]) -> list[Path]:
    by_name = {file.name.lower(): file for file in files}
    for name in BOT_FILES:
        if name in by_name:
            return [by_name[name]]
    texts = {file: sources[file] for file in files if file in sources}
    own = [file for file, text in texts.items() if defines(text, "exchange")]
    modules = {part for file in sources for part in file.with_suffix("").parts}
    borrowers = {
        file: lenders
        for file, text in texts.items()
        if (lenders := modules.intersection(imported_from(text, "exchange")))
        and not (file in own or _TEST.fullmatch(file.name))
    }
    # One that only imports a bot may be a script that tries it out.
    builders = [
        file
        for file, lenders in borrowers.items()
        if any(defines(texts[file], name) for name in ("bet", r"on_\w+"))
        or modules.intersection(imported_from(texts[file], "bet")) - lenders
    ]
    return builders or own or [*borrowers]


def _last_resort(files: Sequence[Path], sources: Mapping[Path, str]) -> Path:
    """Return the only Python file, whose error will tell most, or say what is missing."""
    files = [file for file in files if not _TEST.fullmatch(file.name)]
    for suffixes, mend in _MENDS.items():
        if kind := [file for file in files if file.suffix.lower() in suffixes.split()]:
            if suffixes == ".py" and len(kind) == 1:
                return kind[0]
            for file in sources.keys() & kind:
                read_python(file)  # one that cannot be read may be the bot
            raise NoBot(f"it has {_listed([file.name for file in kind])} but no bot.py; {mend}")
    held = f"only {_listed([file.name for file in files])}" if files else "no file"
    raise NoBot(f"it has {held}, and no bot.py or command.txt; hand in the bot's code")


def _found(
    submission: Submission, bots: Sequence[Path], files: Sequence[Path], sources: Mapping[Path, str]
) -> Found:
    chosen, root = bots[0], submission.root

    def shown(file: Path) -> str:
        return file.relative_to(root).as_posix()

    rivals = [bot for bot in bots if _is_marked(bot) == _is_marked(chosen)]
    names = _listed([*map(shown, rivals)])
    if len(rivals) > 1 and len({bot.parent for bot in rivals}) == 1:
        raise BadInput(f"{names} each define exchange; call the right one bot.py")
    if not all(filecmp.cmp(chosen, bot, shallow=False) for bot in rivals[1:]):
        raise BadInput(f"{names} could each be the bot; hand in only the right one")
    beside = [file for file in files if file.parent == chosen.parent]
    is_command = chosen.name.lower() in COMMAND_FILES
    builds = [file for file in beside if is_command and file.name.lower() in _BUILD_FILES]
    build = _command_in(builds[0]) if builds else None
    submission = replace(submission, folder=chosen.parent.relative_to(root), build=build)
    what = _command_in(chosen) if is_command else chosen.name
    others = [*_passed_over(beside, chosen, sources)]
    elsewhere = [file for file in files if file.parent != chosen.parent or is_archive(file)]
    others += [shown(file) for file in elsewhere if file in bots or _is_rival(file, sources)]
    note = ""
    if others or chosen.parent != root:
        note = f"running {shown(chosen)}"
    if others:
        note += f", and passing over {_listed(others)}"
    is_bot = chosen not in sources or has_name(sources[chosen], "exchange")
    return Found(submission, what, is_command, note, is_bot)


def _is_rival(file: Path, sources: Mapping[Path, str]) -> bool:
    return holds_a_bot(file) or (_is_marked(file) and defines(sources.get(file, ""), "exchange"))


def holds_a_bot(file: Path) -> bool:
    """Is it an archive that may?"""
    names = names_in(file) if is_archive(file) else []
    return any(name.lower().endswith((".py", ".zip", *COMMAND_FILES)) for name in names)


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1:,} more"]
    return listed(names)


def _passed_over(files: Sequence[Path], chosen: Path, sources: Mapping[Path, str]) -> Iterator[str]:
    """Yield the numbered copies of other files, and the other Python bots beside a Python bot."""
    for file in files:
        original = file.parent / COPY_NUMBER.sub("", file.name)
        if file == chosen:
            continue
        if original != file and original in files:
            yield _name_beside(file, original)
        elif chosen in sources and _may_be_meant(file, chosen, sources):
            yield _name_beside(file, chosen)


def _may_be_meant(file: Path, chosen: Path, sources: Mapping[Path, str]) -> bool:
    is_used = file.stem in imported_from(sources[chosen], "exchange") and _is_marked(chosen)
    return has_name(sources.get(file, ""), "exchange") and not (
        is_used or _TEST.fullmatch(file.name)
    )


def _name_beside(file: Path, other: Path) -> str:
    return f"the newer {file.name}" if file.stat().st_mtime > other.stat().st_mtime else file.name


def _command_in(file: Path) -> str:
    if file.stat().st_size > _LONGEST_COMMAND:
        raise BadInput(f"{file.name} has over {_LONGEST_COMMAND:,} bytes; put them in a script")
    lines = [line.strip() for line in read_utf8(file).splitlines()]
    lines = [line for line in lines if line and not line.startswith("#")]
    if len(lines) != 1:
        raise BadInput(f"{file.name} must hold one command on one line, not {len(lines)}")
    if "\0" in (command := lines[0]) or command.startswith("{\\rtf"):
        raise BadInput(f"{file.name} is not plain text")
    return command.replace("\xa0", " ")  # as pasted from a web page
