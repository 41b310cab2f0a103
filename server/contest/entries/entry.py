"""Who takes part, and the bots that the command line names."""

import glob
import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from drawpoker.client.bots.loader import bot_name, check_bot, command_in
from drawpoker.common.errors import BadInput
from drawpoker.common.files import read_python
from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.common.opponents.styles import STYLES
from drawpoker.common.protocol.limits import MAX_NAME
from drawpoker.common.text import safe
from drawpoker.server.contest.entries.find_code import read_submission
from drawpoker.server.contest.entries.submissions import Submission


class Student(NamedTuple):
    """What a course system's download says of them."""

    name: str | None = None
    id: str | None = None
    late: bool | None = None


@dataclass(frozen=True)
class Entry:
    """It has one of `bot`, `command` and `problem`."""

    name: str
    bot: str | None = None  # a built-in name, or a Python file
    command: str | None = None  # for the shell
    problem: str | None = None  # why an entry of a class cannot be started
    submission: Submission | None = None  # then it runs in a fresh copy of that
    note: str = ""  # what is run, where that is a guess
    student: Student = field(default_factory=Student)

    @property
    def seat_name(self) -> str:
        """Short enough for the protocol. Paths and students' file names differ at their ends."""
        return self.name if len(self.name) <= MAX_NAME else "..." + self.name[3 - MAX_NAME :]

    @property
    def is_built_in(self) -> bool:
        return self.bot in STRATEGIES

    def may_learn(self) -> bool:
        """Can it hear the results of its hands? Another program always can."""
        if self.bot and not self.is_built_in:
            folder = self.submission.root / self.submission.folder if self.submission else Path()
            with suppress(BadInput):
                return "on_result" in read_python(folder / self.bot)
        return bool(self.command)


def read_entries(
    specs: Sequence[str], copies: ExitStack, in_class: Sequence[tuple[Entry, str]] = ()
) -> list[Entry]:
    """Give each a different name: the short one, else the full one, else with a number."""
    found = [*in_class, *(_named(one, copies) for spec in specs for one in _expanded(spec))]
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


def _named(spec: str, copies: ExitStack) -> tuple[Entry, str]:
    """Return the entry that an argument names, and its full name."""
    label, _, rest = spec.partition("=")
    if not (label and rest) or spec.startswith("cmd:") or os.path.exists(spec):
        label, rest = "", spec
    if command := command_in(rest):
        return Entry(label or command, command=command), label or command
    # The styles came later, and must not take the place of anybody's folder.
    if (rest not in STRATEGIES or rest in STYLES) and os.path.isdir(rest):
        name = label or os.path.basename(os.path.abspath(rest)) or rest
        try:
            return submitted(name, rest, copies), label or rest
        except BadInput as error:
            raise BadInput(f"the folder {rest} cannot play: {error}") from None
    try:
        check_bot(rest)
    except BadInput as error:
        hint = "" if rest.endswith(".py") else '; write any other program as "cmd:COMMAND"'
        raise BadInput(f"{error}{hint}") from None
    return Entry(label or bot_name(rest), bot=rest), label or rest


def submitted(name: str, path: str, copies: ExitStack) -> Entry:
    submission, what, is_command, note = read_submission(path, copies)
    entry = Entry(name, submission=submission, note=safe(note))
    return replace(entry, command=what) if is_command else replace(entry, bot=what)
