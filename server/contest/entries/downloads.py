"""From the folder or archive of --class to an entry for each student."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from drawpoker.client.bots.loader import bot_name
from drawpoker.common.errors import BadInput, cause
from drawpoker.common.text import safe
from drawpoker.server.contest.earlier import EARLIER
from drawpoker.server.contest.entries.archives import check_unpacked, is_archive, unpack_download
from drawpoker.server.contest.entries.attempts import latest_attempt
from drawpoker.server.contest.entries.entry import Entry, Student
from drawpoker.server.contest.entries.find_code import submitted
from drawpoker.server.contest.entries.rosters import GITHUB_FILE, GRADESCOPE_FILE, read_roster
from drawpoker.server.contest.entries.sources import has_name, source_of
from drawpoker.server.contest.entries.submissions import (
    BOT_FILES,
    holds_code,
    is_environment,
    is_litter,
    passing_folder,
    visible,
)
from drawpoker.server.contest.entries.systems import Item, recognise

_SYSTEM_FILES = ("index.html", GITHUB_FILE, GRADESCOPE_FILE)
_MADE_BY_A_SYSTEM = re.compile(r"(?=.*\d{3}).*[-_ ].*[-_ ].*")
_NEITHER = "neither a folder nor a .py file"


class Class(NamedTuple):
    entries: list[tuple[Entry, str]]  # each with its full name
    system: str | None
    left_out: dict[str, list[str]]  # names, by what they are
    problems: list[str]  # by which a student may have got no mark, or another's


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
    problems: list[str] = []
    # To zip a plain class puts a folder round it.
    with_archives = (place for place, level in enumerate(levels) if any(map(is_archive, level)))
    system, depth = None, next(with_archives, len(levels) - 1) if is_zipped else 0
    for place, level in enumerate(levels):
        names = [one for one in level if one.name not in _SYSTEM_FILES and one.name[0] != "."]
        if found := recognise(names):
            (system, items), depth = found, place
            entries += _of_students(system, items, refused, copies, problems)
            levels[place] = sorted(set(names).difference(item.path for item in items))
            break
    left_out, unplaced = defaultdict(list), []
    for place, level in enumerate(levels[: depth + 1]):
        for one in level:
            if system and one.name in _SYSTEM_FILES:
                continue
            is_old = is_report(one) and not holds_code(one)
            if kind := "an earlier report" if is_old else _why_no_entry(one):
                left_out[kind].append(one.name)
            elif place == depth:
                entries.append((_plain_entry(one, refused, copies), one.name))
            if kind in (None, _NEITHER) and (place == depth or (kind and recognise([one]))):
                unplaced.append(one)
    if not entries:
        raise BadInput(f"{path} holds no folder and no .py file, and is no download that we know")
    if unplaced := unplaced if system else _of_an_unknown_system(unplaced):
        what = f"this download from {system}" if system else "what looks like an unknown download"
        problems.append(f"cannot tell whose these are, in {what}: {_names(unplaced)}")
    for number, count in Counter(entry.student.id for entry, _ in entries).items():
        if number and count > 1:
            problems.append(f"{count} rows have the id {number}")
    return Class(entries, system, left_out, problems)


def _of_an_unknown_system(paths: Sequence[Path]) -> list[Path]:
    """Return what has no place in a plain class, and looks as if it was handed in."""
    marked = [one for one in paths if one.is_file() and _MADE_BY_A_SYSTEM.fullmatch(one.name)]
    stems = Counter(path.stem for path in paths)  # an archive may lie beside what it held
    return [
        one
        for one in paths
        if one.name in (GITHUB_FILE, GRADESCOPE_FILE)
        or (is_archive(one) and stems[one.stem] == 1)
        or (one in marked and len(marked) > 1 and not has_name(source_of(one), "exchange"))
        or (os.access(one, os.R_OK) and one.is_dir() and _is_a_download(one))
    ]


def _is_a_download(folder: Path) -> bool:
    return not _is_a_bots_folder(folder) and recognise(visible(folder)) is not None


def _names(paths: Iterable[Path]) -> str:
    return ", ".join(path.name for path in paths)


def _levels(
    folder: Path, ours: set[str], is_report: Callable[[Path], bool]
) -> Iterator[list[Path]]:
    """Yield what a folder holds, and while that is one folder and no bot, what that holds."""

    def is_ours(path: Path) -> bool:
        if EARLIER.sub("", os.path.realpath(path)) not in ours:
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
        return _NEITHER
    return None


def _plain_entry(path: Path, refused: Mapping[Path, str], copies: ExitStack) -> Entry:
    """What is wrong with one entry of a class stops nobody else."""
    name = path.name if os.path.isdir(path) else bot_name(path.name)
    try:
        check_unpacked(path, refused)
        return submitted(name, str(path), copies)
    except BadInput as error:
        return Entry(name, problem=safe(str(error)))


def _of_students(
    system: str,
    items: Sequence[Item],
    refused: Mapping[Path, str],
    copies: ExitStack,
    problems: list[str],
) -> Iterator[tuple[Entry, str]]:
    roster, items = read_roster(system, items)
    handed_in: dict[str, list[Item]] = {key: [] for key in roster}
    for item in items:
        handed_in.setdefault(item.id or item.name or "", []).append(item)
    strays = [item.path for item in items if item.id not in roster]
    missing = [one for key, own in handed_in.items() if not own for one in roster[key]]
    if strays and missing:
        names = ", ".join(str(one.name or one.id) for one in missing)
        problems.append(f"the roster has nobody for {_names(strays)}, and no work of {names}")
    for key, own in handed_in.items():
        try:
            if not own:
                raise BadInput(
                    "no work was found by that name" if strays else "nothing was handed in"
                )
            entry = latest_attempt(system, own, refused, copies)
        except BadInput as error:
            entry = Entry("", problem=safe(str(error)))
        for student in roster.get(key) or [Student(own[0].name, own[0].id or None)]:
            name, number, identifier = (
                text and safe(unicodedata.normalize("NFC", text))
                for text in (student.name, student.id, student.identifier)
            )
            late = any(item.late for item in own) if system == "Canvas" else None
            shown, student = name or number or key, Student(name, number, late, identifier)
            yield replace(entry, name=shown, student=student), f"{shown} ({number or key})"
