"""Read text files as people save them, a line at a time."""

import codecs
import io
import sys
from collections.abc import Iterator

from drawpoker.common.errors import BadInput, cause

LONGEST_LINE = 65_536


def encoding_of(head: bytes) -> str:
    """Tell a file's encoding from its first four bytes."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in head[:2] and head[:2] != b"\0\0":
        return "utf-16-be" if head[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def read_lines(path: str) -> Iterator[tuple[int, str | None]]:
    """Yield each line that is not blank, with its number. "-" is standard input.

    A line longer than LONGEST_LINE is passed over and yields None.
    """
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as raw:
            head = raw.peek(4)[:4]
            if head == b"PK\x03\x04" or head.startswith(b"\x1f\x8b"):
                raise BadInput(f"{path} is a workbook or an archive; save it as plain text")
            with io.TextIOWrapper(raw, encoding_of(head), errors="replace") as file:
                yield from _numbered(file)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {cause(error)}") from None


def _numbered(file: io.TextIOBase) -> Iterator[tuple[int, str | None]]:
    number = 0
    while line := file.readline(LONGEST_LINE):
        number += 1
        if len(line) == LONGEST_LINE and not line.endswith("\n"):
            while line and not line.endswith("\n"):
                line = file.readline(LONGEST_LINE)
            yield number, None
        # Joined files have byte-order marks inside, and DOS ends a file with Ctrl-Z.
        elif (line := line.strip(" \n\ufeff\x1a")) and not line.isspace():
            yield number, line
