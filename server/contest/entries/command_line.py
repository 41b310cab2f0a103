"""The bots that the command line names, and a different name for every entry."""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from drawpoker.client.bots.loader import bot_name, check_bot, command_in
from drawpoker.common.errors import BadInput
from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.common.opponents.styles import STYLES
from drawpoker.common.text import safe
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.entries.find_code import submitted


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


def words_of(command: str) -> list[str]:
    """Any of them may name its program, but not one that it sends its output to."""
    words = re.findall(r"""(>\s*)?("[^"]*"|'[^']*'|[^\s=>]+)""", command)
    return [word.strip("\"'") for redirection, word in words if not redirection]
