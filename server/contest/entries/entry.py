"""One who takes part: a name, and what to run."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from drawpoker.common.errors import BadInput
from drawpoker.common.files import read_python
from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.common.process.sandbox.box import Box, Sandbox
from drawpoker.common.protocol.limits import MAX_NAME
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
    sandbox: Sandbox | None = None  # then it has a submission too
    student: Student = field(default_factory=Student)

    @property
    def seat_name(self) -> str:
        """Short enough for the protocol. Paths and students' file names differ at their ends."""
        return self.name if len(self.name) <= MAX_NAME else "..." + self.name[3 - MAX_NAME :]

    @property
    def is_built_in(self) -> bool:
        return self.bot in STRATEGIES

    def box(self, room: Path, port: int = 0) -> Box | None:
        return self.sandbox and Box(self.sandbox, room, port)

    def may_learn(self) -> bool:
        """Can it hear the results of its hands? Another program always can."""
        if self.bot and not self.is_built_in:
            folder = self.submission.root / self.submission.folder if self.submission else Path()
            with suppress(BadInput):
                return "on_result" in read_python(folder / self.bot)
        return bool(self.command)
