"""Measure, cut and line up text that may hold colour codes and wide characters."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

COLOUR_CODE = re.compile(r"(\x1b\[[0-9;]*m)")
RESET = "\x1b[0m"
# In decomposed Hangul, a syllable's vowel and last consonant share the cells of its first.
_JOINING_JAMO = re.compile("[\u1160-\u11ff\ud7b0-\ud7ff]")


def columns(text: str) -> int:
    """Return how many terminal cells `text` takes."""
    text = COLOUR_CODE.sub("", text)
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in _JOINING_JAMO.sub("", text)
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )


def _split_at(text: str, width: int) -> tuple[str, str]:
    used = 0
    for found in re.finditer(rf"{COLOUR_CODE.pattern}|.", text):
        used += 0 if found[1] else columns(found[0])
        if used > width:
            return text[: found.start()], text[found.start() :]
    return text, ""


def clip(text: str, width: int) -> str:
    if columns(text) <= width:
        return text
    clipped = _split_at(text, width - 1)[0] + "…" if width > 0 else ""
    return clipped + RESET if "\x1b" in text else clipped


def fit(text: str, width: int, align: str = "<") -> str:
    """Return exactly `width` cells. `align` is <, ^ or >."""
    text = clip(text, width)
    spare = width - columns(text)
    left = {"<": 0, "^": spare // 2, ">": spare}[align]
    return " " * left + text + " " * (spare - left)


def spread(left: str, right: str, width: int) -> str:
    """Put two texts at the two ends of a line. The left one gives way."""
    right = clip(right, width)
    return fit(left, width - columns(right) - 1) + " " + right if columns(right) < width else right


def wrap(text: str, width: int) -> list[str]:
    """Break each line of `text` at spaces, keeping its indent."""
    rows = []
    for line in text.split("\n"):
        indent = " " * min(len(line) - len(line.lstrip(" ")), width // 4)
        while columns(line) > max(width, 4):
            head, rest = _split_at(line, max(width, 4))
            words, _, last = head.rpartition(" ")
            if words.strip() and not rest.startswith(" "):
                head, rest = words, last + rest
            rows.append(head.rstrip(" "))
            still_open = "".join(COLOUR_CODE.findall(head.rpartition(RESET)[2]))
            line = indent + still_open + rest.lstrip(" ")
        rows.append(line)
    return rows


def fill(lines: Iterable[str], width: int) -> str:
    """Return `lines` wrapped, as one text."""
    return "\n".join(wrap("\n".join(lines), width))


def wrap_sentences(text: str, width: int, height: int) -> list[str]:
    """Wrap as many of the first sentences as fit `height` rows, but at least one."""
    while len(rows := wrap(text, width)) > height and ". " in text:
        text = text[: text.rindex(". ") + 1]
    return rows


def without_middle(text: str, width: int) -> str:
    """Shorten a name, whose two ends tell more than its start alone."""
    short, kept = text, min(len(text), width)
    while columns(short) > width:
        kept -= 1
        short = f"{text[: (kept + 1) // 2]}...{text[len(text) - kept // 2 :]}"
    return short


def tabulate(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> str:
    """Line up rows of cells: the columns in `left` to the left, the others to the right."""
    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            fit(cell, width, "<" if i in left else ">")
            for i, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )
