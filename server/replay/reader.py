"""Read a history file as a stream of typed records."""

import json
import re
from collections.abc import Iterator
from typing import Any

from drawpoker.common.errors import BadInput
from drawpoker.common.files import read_lines
from drawpoker.common.protocol.framing import Fields
from drawpoker.server.replay.lines import Line, LineReader, Unreadable
from drawpoker.server.store.history_format import FORMATS, may_be_torn

_DEEPEST = 50
_MOST_DOUBTS = 20
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"?')


def read_history(path: str) -> Iterator[tuple[int, Line]]:
    """Yield each record with its line number. Only matches under way are remembered."""
    matches = LineReader()
    is_history = False
    doubts: list[tuple[int, Unreadable]] = []  # held back until a record shows that it is one
    first_line: str | None = ""
    for number, line in read_lines(path):
        fields = _fields(line)
        if isinstance(fields, Unreadable) and not is_history:
            if not doubts:
                first_line = line
            doubts.append((number, fields))
            if len(doubts) > _MOST_DOUBTS:
                if not all(doubt.torn for _, doubt in doubts):
                    break
                is_history = True  # torn lines are ours, and records may still follow
            continue
        yield from doubts
        is_history, doubts = True, []
        yield number, fields if isinstance(fields, Unreadable) else matches.read(fields)
    for number, doubt in doubts:
        if not doubt.torn:
            why = _other_shape(first_line) or f"line {number} is no record"
            raise BadInput(f"{path} is not a history file: {why}")
    yield from doubts


def _other_shape(first_line: str | None) -> str | None:
    """Name what an editor or a script may have made of a history."""
    if first_line is None:
        shape = "one very long line, such as a JSON array"
    elif re.match(r"\s*\[\s*(\{|$)", first_line):
        shape = "a JSON array"
    elif first_line.strip() == "{":
        shape = "JSON spread over many lines"
    else:
        return None
    return f"it holds {shape}, and a history has one whole record on each line"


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
