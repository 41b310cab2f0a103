"""What Python files seem to define. They are only searched: parsing takes far too much memory."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from drawpoker.common.errors import BadInput
from drawpoker.common.files import read_python

MOST_SOURCE_BYTES = 4 * 10**6  # that are searched in one entry


def source_of(file: Path) -> str:
    """Return its text without the long strings, or nothing if it is too large or unreadable."""
    with suppress(BadInput, OSError):
        if file.stat().st_size <= MOST_SOURCE_BYTES:
            return re.sub(r"(?s)(\"{3}|'{3}).*?\1", "", read_python(file))
    return ""


def sources_of(files: Iterable[Path]) -> dict[Path, str]:
    """The smallest are read first."""
    python = sorted((file.stat().st_size, file) for file in files if file.suffix.lower() == ".py")
    totals = zip(accumulate(size for size, _ in python), python, strict=True)
    return {file: source_of(file) for total, (_, file) in totals if total <= MOST_SOURCE_BYTES}


def defines(source: str, name: str) -> bool:
    return bool(re.search(rf"(?m)^((async )?def +{name}\b|(\w+, *)*{name} *[=,:])", source))


def imported_from(source: str, name: str) -> list[str]:
    """Return the modules that it imports this name from, or all of whose names."""
    imports = re.findall(r"(?m)^[ \t]{0,8}from +\.*(\w+)[\w.]* +import *(\([^()]*\)|.*)", source)
    wanted = re.compile(rf"\b{name}\b|\*")
    return [module for module, names in imports if module != "drawpoker" and wanted.search(names)]


def has_name(source: str, name: str) -> bool:
    return defines(source, name) or bool(imported_from(source, name))
