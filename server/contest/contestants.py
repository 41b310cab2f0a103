"""Who takes part, and how to start them."""

import glob
import os
from dataclasses import dataclass

from drawpoker.common.console.bot_names import bot_name, check_bot
from drawpoker.common.console.children import python_command
from drawpoker.common.console.command import BadInput
from drawpoker.common.protocol.limits import MAX_NAME
from drawpoker.common.text import safe


@dataclass(frozen=True)
class Contestant:
    name: str
    seat_name: str  # short enough for the protocol and the history
    command: str | list[str]  # text goes to the shell

    @property
    def bot(self) -> str | None:
        """The built-in name or the Python file, unless it is another program."""
        return None if isinstance(self.command, str) else self.command[-1].removeprefix("--bot=")


def read_contestants(specs: list[str]) -> list[Contestant]:
    """Give each a different name: the short one, else its path, else with a number."""
    found = [_read(spec) for pattern in specs for spec in _expanded(pattern)]
    contestants: list[Contestant] = []
    for short, full, command in found:
        clash = any(short == other[0] and full != other[1] for other in found)
        taken = [contestant.seat_name for contestant in contestants]
        name = base = safe(full if clash else short)
        number = 1
        while _fitted(name) in taken:
            number += 1
            name = f"{base} ({number})"
        contestants.append(Contestant(name, _fitted(name), command))
    return contestants


def _expanded(spec: str) -> list[str]:
    """Windows' shells leave `*.py` to the program."""
    if spec.startswith("cmd:") or not {"*", "?"} & set(spec) or os.path.isfile(spec):
        return [spec]
    return sorted(glob.glob(spec.replace("[", "[[]"))) or [spec]


def _fitted(name: str) -> str:
    """Paths and students' file names differ at their ends."""
    return name if len(name) <= MAX_NAME else "..." + name[3 - MAX_NAME :]


def _read(spec: str) -> tuple[str, str, str | list[str]]:
    label, _, rest = spec.partition("=")
    if not (label and rest) or spec.startswith("cmd:") or os.path.isfile(spec):
        label, rest = "", spec
    if rest.startswith("cmd:"):
        if not (command := rest[4:].strip()):
            raise BadInput('cmd: needs a command after it, such as "cmd:node bot.js"')
        return label or command, label or command, command
    try:
        check_bot(rest)
    except BadInput as error:
        hint = "" if rest.endswith(".py") else '; write any other program as "cmd:COMMAND"'
        raise BadInput(f"{error}{hint}") from None
    short = bot_name(rest)
    return (
        label or short,
        label or rest,
        [*python_command("client.bots.contestant"), f"--bot={rest}"],
    )
