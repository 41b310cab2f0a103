"""Read a history file as a stream of typed records."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from drawpoker.common.errors import BadInput
from drawpoker.common.files import read_lines
from drawpoker.common.protocol.framing import Fields
from drawpoker.server.replay.lines import Line, LineReader, Unreadable
from drawpoker.server.store.history_format import FORMATS, may_be_torn

_DEEPEST = 50
_MOST_BAD_LINES = 20  # above the first record
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"?')

_Numbered = tuple[int, Fields | Unreadable]


def read_history(path: str) -> Iterator[tuple[int, Line]]:
    """Yield each record with its line number. Only matches under way are remembered."""
    matches = LineReader()
    lines = ((number, _fields(line)) for number, line in read_lines(path))
    for number, fields in chain(_opening(path, lines), lines):
        yield number, fields if isinstance(fields, Unreadable) else matches.read(fields)


def _opening(path: str, lines: Iterator[_Numbered]) -> list[_Numbered]:
    """Take the lines up to the first record, so that another kind of file gets just one error."""
    taken: list[_Numbered] = []
    faults = []
    for number, fields in lines:
        taken.append((number, fields))
        if not isinstance(fields, Unreadable):
            return taken
        if not fields.torn:
            faults.append(f"line {number}: {fields.why}")
        if len(faults) > _MOST_BAD_LINES:
            break
    if faults:
        raise BadInput(f"{path} is not a history file, with a record on each line ({faults[0]})")
    return taken


def _fields(line: str | None) -> Fields | Unreadable:
    if line is None:
        return Unreadable("it is far too long for a record")
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        bare = _STRING.sub("", line)
        torn = may_be_torn(line.lstrip()) and bare.count("{") > bare.count("}")
        return Unreadable("it is cut short" if torn else "it is not JSON", torn)
    if not isinstance(fields, dict) or type(fields.get("format")) is not int:
        return Unreadable('it has no "format" number')
    if line.count("[") + line.count("{") > _DEEPEST and _is_too_deep(fields):
        return Unreadable("it is nested too deeply")
    if fields["format"] > max(FORMATS.values()):
        raise BadInput(f"this history has format {fields['format']}; upgrade drawpoker to read it")
    return fields


def _is_too_deep(fields: Fields) -> bool:
    """What Python can only just read, it cannot write again."""
    level: list[Any] = [fields]
    for _ in range(_DEEPEST):
        groups = [item.values() if type(item) is dict else item for item in level]
        level = [item for group in groups for item in group if type(item) in (dict, list)]
    return bool(level)
