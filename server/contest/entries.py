"""Who takes part: bots that the command line names, and the folder of a class."""

import glob
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.bots.loader import bot_name, check_bot, command_in
from drawpoker.common.console.exit import BadInput, cause
from drawpoker.common.protocol.limits import MAX_NAME
from drawpoker.common.strategy.styles import STYLES
from drawpoker.common.text import safe
from drawpoker.server.contest.submissions import (
    Submission,
    holds_code,
    is_environment,
    is_litter,
    read_submission,
    source_of,
)


@dataclass(frozen=True)
class Entry:
    """It has one of `bot`, `command` and `problem`."""

    name: str
    bot: str | None = None  # a built-in name, or a Python file
    command: str | None = None  # for the shell
    problem: str | None = None  # why an entry of a class cannot be started
    submission: Submission | None = None  # then it runs in a fresh copy of that

    @property
    def seat_name(self) -> str:
        """Short enough for the protocol. Paths and students' file names differ at their ends."""
        return self.name if len(self.name) <= MAX_NAME else "..." + self.name[3 - MAX_NAME :]

    def may_learn(self) -> bool:
        """Can it hear the results of its hands? Another program always can."""
        if self.bot and self.bot not in BOTS:
            folder = self.submission.root if self.submission else Path()
            with suppress(OSError):
                return "on_result" in source_of(folder / self.bot)
        return bool(self.command)


def read_entries(specs: Sequence[str], in_class: Sequence[str] = ()) -> list[Entry]:
    """Give each a different name: the short one, else its path, else with a number."""
    found = [*map(_of_class, in_class), *(_named(one) for spec in specs for one in _expanded(spec))]
    meanings = defaultdict(set)
    for entry, full_name in found:
        meanings[entry.name].add(full_name)
    entries: dict[str, Entry] = {}
    for entry, full_name in found:
        name, number = safe(full_name if len(meanings[entry.name]) > 1 else entry.name), 1
        named = replace(entry, name=name)
        while named.seat_name in entries:
            number += 1
            named = replace(entry, name=f"{name} ({number})")
        entries[named.seat_name] = named
    return list(entries.values())


def _expanded(spec: str) -> list[str]:
    """Windows' shells leave `*.py` to the program."""
    if spec.startswith("cmd:") or not {"*", "?"} & set(spec) or os.path.exists(spec):
        return [spec]
    return sorted(glob.glob(spec.replace("[", "[[]"))) or [spec]


def _named(spec: str) -> tuple[Entry, str]:
    """Return the entry that an argument names, and its full name."""
    label, _, rest = spec.partition("=")
    if not (label and rest) or spec.startswith("cmd:") or os.path.exists(spec):
        label, rest = "", spec
    if command := command_in(rest):
        return Entry(label or command, command=command), label or command
    # The styles came later, and must not take the place of anybody's folder.
    if (rest not in BOTS or rest in STYLES) and os.path.isdir(rest):
        name = label or os.path.basename(os.path.abspath(rest)) or rest
        try:
            return _submitted(name, rest), label or rest
        except BadInput as error:
            raise BadInput(f"the folder {rest} cannot play: {error}") from None
    try:
        check_bot(rest)
    except BadInput as error:
        hint = "" if rest.endswith(".py") else '; write any other program as "cmd:COMMAND"'
        raise BadInput(f"{error}{hint}") from None
    return Entry(label or bot_name(rest), bot=rest), label or rest


def _of_class(path: str) -> tuple[Entry, str]:
    """What is wrong with one entry of a class stops nobody else."""
    full_name = os.path.basename(path)
    name = full_name if os.path.isdir(path) else bot_name(path)
    try:
        return _submitted(name, path), full_name
    except BadInput as error:
        return Entry(name, problem=safe(str(error))), full_name


def _submitted(name: str, path: str) -> Entry:
    submission, what, is_command = read_submission(path)
    if is_command:
        return Entry(name, command=what, submission=submission)
    return Entry(name, bot=what, submission=submission)


def class_paths(
    folder: str, outputs: Sequence[str], is_report: Callable[[Path], bool]
) -> tuple[list[str], dict[str, list[str]]]:
    """Return the path of each entry in a class, and the names of the rest, by what they are.

    Only litter, and what this contest writes, are in neither.
    """
    try:
        paths = [Path(folder, name) for name in sorted(os.listdir(folder))]
    except OSError as error:
        raise BadInput(f"cannot read the class in {folder}: {cause(error)}") from None
    ours = set(map(os.path.realpath, outputs))
    entries, others = [], defaultdict(list)
    for path in paths:
        is_only_report = is_report(path) and not holds_code(path)
        is_ours = os.path.realpath(path) in ours and (is_only_report or _is_only_output(path, ours))
        if is_ours or is_litter(path):
            continue
        if kind := "an earlier report" if is_only_report else _why_no_entry(path):
            others[kind].append(path.name)
        else:
            entries.append(str(path))
    if not entries:
        raise BadInput(f"{folder} holds no folder and no .py file; unpack any archives first")
    return entries, others


def _why_no_entry(path: Path) -> str | None:
    if path.name[0] == ".":
        return "hidden"
    if is_environment(path):
        return "a virtual environment"
    if not os.path.isdir(path) and path.suffix.lower() != ".py":
        return "neither a folder nor a .py file"
    return None


def _is_only_output(path: Path, ours: set[str]) -> bool:
    if not path.is_dir():
        return path.suffix.lower() != ".py"
    return all(os.path.realpath(inside) in ours for inside in path.iterdir())
