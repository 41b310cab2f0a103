"""Who takes part: bots that the command line names, and the folder of a class."""

import glob
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.bots.loader import bot_name, check_bot
from drawpoker.common.console.exit import BadInput, cause
from drawpoker.common.protocol.limits import MAX_NAME
from drawpoker.common.text import safe
from drawpoker.server.contest.submissions import Submission, is_litter, read_submission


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
    if rest.startswith("cmd:"):
        if not (command := rest.removeprefix("cmd:").strip()):
            raise BadInput('cmd: needs a command after it, such as "cmd:node bot.js"')
        return Entry(label or command, command=command), label or command
    if rest not in BOTS and os.path.isdir(rest):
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
) -> tuple[list[str], list[str]]:
    """Return the path of each folder and bot file in a class, and the names of other files.

    What this contest writes, and an earlier one's report, are neither.
    """
    try:
        paths = [Path(folder, name) for name in sorted(os.listdir(folder))]
    except OSError as error:
        raise BadInput(f"cannot read the class in {folder}: {cause(error)}") from None
    ours = set(map(os.path.realpath, outputs))
    entries, others = [], []
    for path in paths:
        if path.name[0] == "." or is_litter(path) or is_report(path):
            continue
        if os.path.realpath(path) in ours and _is_only_output(path, ours):
            continue
        if os.path.isdir(path) or path.suffix.lower() == ".py":
            entries.append(str(path))
        else:
            others.append(path.name)
    if not entries:
        raise BadInput(f"{folder} holds no folder and no .py file; unpack any archives first")
    return entries, others


def _is_only_output(path: Path, ours: set[str]) -> bool:
    if not path.is_dir():
        return path.suffix.lower() != ".py"
    return all(os.path.realpath(inside) in ours for inside in path.iterdir())
