"""The screen's colours, and the border of the table."""

from drawpoker.common.console.columns import COLOUR_CODE, RESET, fit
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
_ASCII = str.maketrans("♠♣♦♥╭╮╰╯─│░█●★·»▲…", "SCDH++++-|:#o*->^~")


def colour(text: str, shade: str) -> str:
    """Colour `text`, and leave the parts that have a colour already."""
    code = f"\x1b[{shade}m"
    return f"{code}{text.replace(RESET, RESET + code)}{RESET}" if text else ""


def as_shown(line: str, style: Style) -> str:
    """Leave out what the output cannot show."""
    line = line if style.colour else COLOUR_CODE.sub("", line)
    return line if style.unicode else line.translate(_ASCII)


def table_border(rows: list[str], width: int, style: Style) -> list[str]:
    """Lay rows on a table, which is two rows taller. A narrow one has no rail at its sides."""
    has_sides = width >= 48
    rows = [colour(fit(row, width - 4 if has_sides else width, "^"), FELT) for row in rows]
    if style.colour and style.unicode:
        side = colour("██", _RAIL) if has_sides else ""
        top, bottom = (" " + edge * (width - 2) if has_sides else edge * width for edge in "▄▀")
        return [colour(top, _RAIL), *(side + row + side for row in rows), colour(bottom, _RAIL)]
    if not has_sides:
        return ["─" * width, *rows, "─" * width]
    rule = "─" * (width - 2)
    return [f"╭{rule}╮", *(f"│ {row} │" for row in rows), f"╰{rule}╯"]
