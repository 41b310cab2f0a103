"""From the folder or archive of --class to an entry for each student."""

import errno
import os
import re
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from drawpoker.client.bots.loader import bot_name
from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.common.text import safe
from drawpoker.server.contest.entries.archives import is_archive, unpack_download
from drawpoker.server.contest.entries.entry import Entry, Student
from drawpoker.server.contest.entries.find_code import COPY_NUMBER, NoCode, submitted
from drawpoker.server.contest.entries.rosters import (
    GITHUB_FILE,
    GRADESCOPE_FILE,
    is_receipt,
    read_roster,
)
from drawpoker.server.contest.entries.submissions import (
    BOT_FILES,
    COMMAND_FILES,
    holds_code,
    is_environment,
    is_litter,
    passing_folder,
    whole_folder,
)
from drawpoker.server.contest.entries.systems import Item, recognise

_SYSTEM_FILES = ("index.html", GITHUB_FILE, GRADESCOPE_FILE)
_CANVAS_COPY = re.compile(r"-(\d\d?)(?=\.\w+$)")  # as in "bot-1.py"
_SAME_TIME = 120  # seconds; unzipping may give all files nearly the same


class Class(NamedTuple):
    entries: list[tuple[Entry, str]]  # each with its full name
    system: str | None
    left_out: dict[str, list[str]]  # names, by what they are


def read_class(
    path: str, outputs: Sequence[str], is_report: Callable[[Path], bool], copies: ExitStack
) -> Class:
    """Only litter, a system's own files and this contest's `outputs` are passed over in silence."""
    top, refused = Path(os.path.abspath(path)), {}
    if is_zipped := top.is_file():
        archive, top = top, Path(copies.enter_context(passing_folder()), top.stem)
        top.mkdir()
        refused = unpack_download(archive, top)
    try:
        levels = [*_levels(top, set(map(os.path.realpath, outputs)), is_report)]
    except OSError as error:
        raise BadInput(f"cannot read the class in {path}: {cause(error)}") from None
    entries: list[tuple[Entry, str]] = []
    # To zip a plain class puts a folder round it.
    with_archives = (place for place, level in enumerate(levels) if any(map(is_archive, level)))
    system, depth = None, next(with_archives, len(levels) - 1) if is_zipped else 0
    for place, level in enumerate(levels):
        names = [one for one in level if one.name not in _SYSTEM_FILES and one.name[0] != "."]
        if found := recognise(names):
            (system, items), depth = found, place
            entries += _of_students(system, items, refused, copies)
            levels[place] = sorted(set(names).difference(item.path for item in items))
            break
    left_out = defaultdict(list)
    for place, level in enumerate(levels[: depth + 1]):
        for one in level:
            is_old = is_report(one) and not holds_code(one)
            if kind := "an earlier report" if is_old else _why_no_entry(one):
                if not (system and one.name in _SYSTEM_FILES):
                    left_out[kind].append(one.name)
            elif place == depth:
                entries.append((_plain_entry(one, refused, copies), one.name))
    if not entries:
        raise BadInput(f"{path} holds no folder and no .py file, and is no download that we know")
    return Class(entries, system, left_out)


def _levels(
    folder: Path, ours: set[str], is_report: Callable[[Path], bool]
) -> Iterator[list[Path]]:
    """Yield what a folder holds, and while that is one folder and no bot, what that holds."""

    def is_ours(path: Path) -> bool:
        if os.path.realpath(path) not in ours:
            return False
        if not path.is_dir():
            return path.suffix.lower() != ".py"
        is_only_report = is_report(path) and not holds_code(path)
        return is_only_report or all(os.path.realpath(inside) in ours for inside in path.iterdir())

    paths = [folder / name for name in sorted(os.listdir(folder))]
    yield (paths := [path for path in paths if not (is_litter(path) or is_ours(path))])
    inner = [path for path in paths if not _why_no_entry(path) and not is_report(path)]
    if len(inner) == 1 and inner[0].is_dir() and not _is_a_bots_folder(inner[0]):
        yield from _levels(inner[0], ours, is_report)


def _is_a_bots_folder(path: Path) -> bool:
    return path.is_symlink() or any((path / name).is_file() for name in BOT_FILES)


def _why_no_entry(path: Path) -> str | None:
    if path.name[0] == ".":
        return "hidden"
    if is_environment(path):
        return "a virtual environment"
    if not os.path.isdir(path) and path.suffix.lower() != ".py":
        return "neither a folder nor a .py file"
    return None


def _plain_entry(path: Path, refused: Mapping[Path, str], copies: ExitStack) -> Entry:
    """What is wrong with one entry of a class stops nobody else."""
    name = path.name if os.path.isdir(path) else bot_name(path.name)
    try:
        _check_unpacked(path, refused)
        return submitted(name, str(path), copies)
    except BadInput as error:
        return Entry(name, problem=safe(str(error)))


def _check_unpacked(path: Path, refused: Mapping[Path, str]) -> None:
    for place, why in refused.items():
        if place.is_relative_to(path) or path.is_relative_to(place):
            raise BadInput(why)


def _of_students(
    system: str, items: Sequence[Item], refused: Mapping[Path, str], copies: ExitStack
) -> Iterator[tuple[Entry, str]]:
    roster = read_roster(system, items[0].path.parent, items)
    handed_in: dict[str, list[Item]] = {key: [] for key in roster}
    for item in items:
        handed_in.setdefault(item.id, []).append(item)
    for key, own in handed_in.items():
        try:
            entry = _latest_attempt(system, own, refused, copies)
        except BadInput as error:
            entry = Entry("", problem=safe(str(error)))
        for name, number, _ in roster.get(key) or [Student(own[0].name, key)]:
            name, number = (
                text and safe(unicodedata.normalize("NFC", text)) for text in (name, number)
            )
            late = any(item.is_late for item in own) if system == "Canvas" else None
            shown = name or number or key
            student = replace(entry, name=shown, student=Student(name, number, late))
            yield student, f"{shown} ({number or key})"


def _latest_attempt(
    system: str, items: Sequence[Item], refused: Mapping[Path, str], copies: ExitStack
) -> Entry:
    """An attempt that holds no code, such as a report sent afterwards, replaces none."""
    latest_first = sorted(items, key=lambda item: -item.attempt)
    first_error = None
    for _, attempt in groupby(latest_first, key=lambda item: item.attempt):
        folder = Path(copies.enter_context(passing_folder()))
        try:
            notes = _gather(system, [*attempt], folder, refused)
            entry = submitted("", str(folder), copies)
        except NoCode as error:
            first_error = first_error or error
            continue
        if first_error:
            notes.append("running an earlier attempt, since the last holds no code")
        return replace(entry, note=safe("; ".join(filter(None, [*notes, entry.note]))))
    raise first_error or BadInput("nothing was handed in")


def _gather(
    system: str, items: Sequence[Item], folder: Path, refused: Mapping[Path, str]
) -> list[str]:
    """Put an attempt's files in a folder, under the names that the student gave them."""
    uploads = {}
    try:
        for item in sorted(items, key=lambda item: item.upload):
            _check_unpacked(item.path, refused)
            if item.path.is_dir() and not item.file:
                whole_folder(item.path).copy_to(str(folder))
            elif item.file and item.path.is_dir():  # an archive that the teacher has unzipped
                (folder / item.file).mkdir(exist_ok=True)
                whole_folder(item.path).copy_to(str(folder / item.file))
            elif not is_receipt(item):
                shutil.copy2(item.path, folder / (name := item.file or item.path.name))
                uploads[name] = item.upload
        if system in ("Gradescope", "GitHub Classroom"):  # they keep a student's own tree
            return []
        number = _CANVAS_COPY if system == "Canvas" else COPY_NUMBER
        return [*_undo_renaming(folder, uploads, number)]
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise Failure(f"cannot make a copy of {items[0].path.name}: {cause(error)}") from None
        raise BadInput(f"cannot read {Path(error.filename or '').name}: {cause(error)}") from None


def _undo_renaming(
    folder: Path, uploads: Mapping[str, int], number: re.Pattern[str]
) -> Iterator[str]:
    """A file that is handed in twice gets a number. Give the latest its own name back."""

    def rank(file: Path) -> tuple[int, int]:
        found = number.search(file.name)
        return uploads.get(file.name, 0), int(found[1]) if found else 0

    versions = defaultdict(list)
    for file in sorted(filter(Path.is_file, folder.iterdir())):
        versions[COPY_NUMBER.sub("", number.sub("", file.name))].append(file)
    has_command = any(name.lower() in COMMAND_FILES for name in versions)
    for name, files in versions.items():
        newest = max(file.stat().st_mtime for file in files)
        recent = [file for file in files if file.stat().st_mtime > newest - _SAME_TIME]
        latest = max(files if any(uploads.values()) else recent, key=rank)
        if name and latest.name != name and not (folder / name).is_dir():
            shutil.copy2(latest, folder / name)
        # data-1.csv may be no copy, and a command may name player-2.py, so those stay too.
        if name.lower().endswith(".zip") or (name.lower().endswith(".py") and not has_command):
            for file in files:
                if file.name != name:
                    file.unlink()
        if len(files) > 1:
            yield f"taking {latest.name} as the latest {name}"
