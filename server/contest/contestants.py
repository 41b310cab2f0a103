"""Who takes part, and how to start them."""

import os
import re
from collections import Counter
from dataclasses import dataclass

from drawpoker.common.command import BadInput, check_bot, python_command
from drawpoker.common.text import safe


@dataclass(frozen=True)
class Contestant:
    name: str
    command: str | list[str]  # text goes to the shell


def read_contestants(specs: list[str]) -> list[Contestant]:
    """Give each a different name: the short one, else its path, else with a number."""
    found = [_read(spec) for spec in specs]
    seen: Counter[str] = Counter()
    contestants = []
    for short, full, command in found:
        clash = any(short == other[0] and full != other[1] for other in found)
        name = safe(full if clash else short)
        seen[name] += 1
        contestants.append(
            Contestant(name if seen[name] == 1 else f"{name} ({seen[name]})", command)
        )
    return contestants


def _read(spec: str) -> tuple[str, str, str | list[str]]:
    if program := re.fullmatch(r"(?:(?!cmd:)(.+?)=)?cmd:(.*)", spec, re.DOTALL):
        label, command = program[1], program[2].strip()
        if not command:
            raise BadInput('cmd: needs a command after it, such as "cmd:node bot.js"')
        return label or command, label or command, command
    try:
        check_bot(spec)
    except BadInput as error:
        raise BadInput(f'{error}; write any other program as "cmd:COMMAND"') from None
    short = os.path.splitext(os.path.basename(spec))[0]
    return short, spec, [*python_command("client"), f"--bot={spec}"]
