"""One who takes part: a name, and what to run."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.common.process.sandbox.box import Box, Sandbox
from drawpoker.common.protocol.limits import MAX_NAME
from drawpoker.server.contest.entries.sources import has_name, source_of
from drawpoker.server.contest.entries.submissions import Submission


class Student(NamedTuple):
    """What a course system's download says of them."""

    name: str | None = None
    id: str | None = None
    late: bool | None = None
    identifier: str | None = None  # the teacher's own, in a roster


@dataclass(frozen=True)
class Entry:
    """It has one of `bot`, `command` and `problem`."""

    name: str
    bot: str | None = None  # a built-in name, or a Python file
    command: str | None = None  # for the shell
    problem: str | None = None  # why an entry of a class cannot be started
    submission: Submission | None = None  # then it runs in a fresh copy of that
    note: str = ""  # what is run, where that is a guess
    sandbox: Sandbox | None = None  # then it has a submission too
    student: Student = field(default_factory=Student)

    @property
    def seat_name(self) -> str:
        """Short enough for the protocol. Paths and students' file names differ at their ends."""
        return self.name if len(self.name) <= MAX_NAME else "..." + self.name[3 - MAX_NAME :]

    @property
    def is_built_in(self) -> bool:
        return self.bot in STRATEGIES

    @property
    def is_loose_file(self) -> bool:
        """Is it a Python file that runs where it lies, and not in a copy?"""
        return bool(self.bot) and not (self.is_built_in or self.submission)

    def box(self, room: Path, port: int = 0) -> Box | None:
        return self.sandbox and Box(self.sandbox, room, port)

    def defines(self, function: str) -> bool:
        """Does its Python file seem to have this function?"""
        folder = self.submission.root / self.submission.folder if self.submission else Path()
        is_file = self.bot and not self.is_built_in
        return bool(is_file and has_name(source_of(folder / (self.bot or "")), function))

    def may_learn(self) -> bool:
        """Can it hear the results of its hands? Another program always can."""
        return bool(self.command) or self.defines("on_result")
