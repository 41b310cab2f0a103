"""Colour, measure and fit lines that hold colour codes and wide characters."""

import re

from drawpoker.common.console.columns import columns
from drawpoker.common.console.style import Style

# Each colour names both its own shade and the one behind it, or lies on one that does, so that
# it reads the same on a dark terminal and on a light one.
FELT = "38;5;255;48;5;22"
BAND = "38;5;255;48;5;236"
GOLD = "1;38;5;220"
PALE = "38;5;151"
BADGE = "1;38;5;16;48;5;220"
ALARM = "1;38;5;231;48;5;160"
BOLD, FAINT = "1", "2"

_RAIL = "38;5;94"
_RESET = "\x1b[0m"
_CODE = re.compile(r"(\x1b\[[0-9;]*m)")
_ASCII = str.maketrans("♠♣♦♥╭╮╰╯─│░█●★·»▲…", "SCDH++++-|:#o*->^~")


def colour(text: str, shade: str) -> str:
    """Colour `text`, and leave the parts that have a colour already."""
    code = f"\x1b[{shade}m"
    return f"{code}{text.replace(_RESET, _RESET + code)}{_RESET}" if text else ""


def as_shown(line: str, style: Style) -> str:
    """Leave out what the output cannot show."""
    line = line if style.colour else _CODE.sub("", line)
    return line if style.unicode else line.translate(_ASCII)


def cells(text: str) -> int:
    return columns(_CODE.sub("", text))


def _split_at(text: str, width: int) -> tuple[str, str]:
    used = 0
    for found in re.finditer(rf"{_CODE.pattern}|.", text):
        used += 0 if found[1] else columns(found[0])
        if used > width:
            return text[: found.start()], text[found.start() :]
    return text, ""


def clip(text: str, width: int) -> str:
    if cells(text) <= width:
        return text
    return _split_at(text, width - 1)[0] + "…" * (width > 0) + _RESET * ("\x1b" in text)


def fit(text: str, width: int, align: str = "<") -> str:
    """Return exactly `width` cells. `align` is <, ^ or >."""
    text = clip(text, width)
    spare = width - cells(text)
    left = {"<": 0, "^": spare // 2, ">": spare}[align]
    return " " * left + text + " " * (spare - left)


def spread(left: str, right: str, width: int) -> str:
    """Put two texts at the two ends of a line. The left one gives way."""
    right = clip(right, width)
    return fit(left, width - cells(right) - 1) + " " + right if cells(right) < width else right


def wrap(text: str, width: int) -> list[str]:
    """Break each line of `text` at spaces, keeping its indent."""
    rows = []
    for line in text.split("\n"):
        indent = " " * min(len(line) - len(line.lstrip(" ")), width // 4)
        while cells(line) > max(width, 4):
            head, rest = _split_at(line, max(width, 4))
            words, _, last = head.rpartition(" ")
            if words.strip() and not rest.startswith(" "):
                head, rest = words, last + rest
            rows.append(head.rstrip(" "))
            still_open = "".join(_CODE.findall(head.rpartition(_RESET)[2]))
            line = indent + still_open + rest.lstrip(" ")
        rows.append(line)
    return rows


def table_border(rows: list[str], width: int, style: Style) -> list[str]:
    """Lay rows on a table, which is two rows taller. A narrow one has no rail at its sides."""
    sides = width >= 48
    inner = width - 4 * sides
    rows = [fit(row, inner, "^") for row in rows]
    if style.colour and style.unicode:
        side = colour("██", _RAIL) * sides
        top, bottom = (colour(f"{' ' * sides}{edge * (width - 2 * sides)}", _RAIL) for edge in "▄▀")
        return [top, *(side + colour(row, FELT) + side for row in rows), bottom]
    rows = [colour(row, FELT) for row in rows]
    if not sides:
        return ["─" * width, *rows, "─" * width]
    rule = "─" * (width - 2)
    return [f"╭{rule}╮", *(f"│ {row} │" for row in rows), f"╰{rule}╯"]
