"""Who takes part, and how to start them."""

import glob
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from drawpoker.common.console.bot_names import BUILT_IN_BOTS, bot_name, check_bot
from drawpoker.common.console.children import python_command
from drawpoker.common.console.exit import BadInput
from drawpoker.common.protocol.limits import MAX_NAME
from drawpoker.common.text import safe
from drawpoker.server.contest.folders import Submission, read_submission


@dataclass(frozen=True)
class Contestant:
    name: str
    seat_name: str  # short enough for the protocol and the history
    command: str | list[str]  # text goes to the shell
    submission: Submission | None = None  # then it runs in a fresh copy of that
    problem: str | None = None  # why an entry of a class cannot be started

    @property
    def bot(self) -> str | None:
        """The built-in name or the Python file, unless it is another program."""
        return None if isinstance(self.command, str) else self.command[-1].removeprefix("--bot=")


def read_contestants(specs: list[str], entries: Sequence[str] = ()) -> list[Contestant]:
    """Give each a different name: the short one, else its path, else with a number.

    `entries` are the paths of a class. What is wrong with one of those stops nobody else.
    """
    found = [*map(_entry, entries), *(_read(one) for spec in specs for one in _expanded(spec))]
    meanings = defaultdict(set)
    for short, full, _ in found:
        meanings[short].add(full)
    contestants: dict[str, Contestant] = {}
    for short, full, unnamed in found:
        name = base = safe(full if len(meanings[short]) > 1 else short)
        number = 1
        while _fitted(name) in contestants:
            number += 1
            name = f"{base} ({number})"
        contestants[_fitted(name)] = replace(unnamed, name=name, seat_name=_fitted(name))
    return list(contestants.values())


def _expanded(spec: str) -> list[str]:
    """Windows' shells leave `*.py` to the program."""
    if spec.startswith("cmd:") or not {"*", "?"} & set(spec) or os.path.exists(spec):
        return [spec]
    return sorted(glob.glob(spec.replace("[", "[[]"))) or [spec]


def _fitted(name: str) -> str:
    """Paths and students' file names differ at their ends."""
    return name if len(name) <= MAX_NAME else "..." + name[3 - MAX_NAME :]


def _read(spec: str) -> tuple[str, str, Contestant]:
    label, _, rest = spec.partition("=")
    if not (label and rest) or spec.startswith("cmd:") or os.path.exists(spec):
        label, rest = "", spec
    if rest.startswith("cmd:"):
        if not (command := rest[4:].strip()):
            raise BadInput('cmd: needs a command after it, such as "cmd:node bot.js"')
        return label or command, label or command, Contestant("", "", command)
    if rest not in BUILT_IN_BOTS and os.path.isdir(rest):
        try:
            return (
                label or os.path.basename(os.path.abspath(rest)) or rest,
                label or rest,
                _copied(rest),
            )
        except BadInput as error:
            raise BadInput(f"the folder {rest} is no contestant: {error}") from None
    try:
        check_bot(rest)
    except BadInput as error:
        hint = "" if rest.endswith(".py") else '; write any other program as "cmd:COMMAND"'
        raise BadInput(f"{error}{hint}") from None
    short = bot_name(rest)
    return label or short, label or rest, Contestant("", "", _own_command(rest))


def _entry(path: str) -> tuple[str, str, Contestant]:
    full = os.path.basename(path)
    short = full if os.path.isdir(path) else bot_name(path)
    try:
        return short, full, _copied(path)
    except BadInput as error:
        return short, full, Contestant("", "", "", problem=safe(str(error)))


def _copied(path: str) -> Contestant:
    submission, what, is_command = read_submission(path)
    return Contestant("", "", what if is_command else _own_command(what), submission)


def _own_command(bot: str) -> list[str]:
    return [*python_command("client.bots.host"), f"--bot={bot}"]
