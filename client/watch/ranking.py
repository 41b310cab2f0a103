"""A club's ranking as lines, for the board and the lobby."""

from collections.abc import Sequence

from drawpoker.common.console.columns import clip, tabulate
from drawpoker.common.protocol.fields import read_count, read_text
from drawpoker.common.protocol.framing import Fields

LONGEST_NAME = 14


def ranking_rows(
    entries: Sequence[Fields], first: int = 1, is_short: bool = False, own: str = ""
) -> list[str]:
    """`entries` are people or bots. The provisional ones come apart, and have no place."""
    if not entries:
        return []
    is_bots = "strength" in entries[0]
    form = "{:+z.1f}" if is_bots else "{:.0f}"
    heads = ["", "Name", "Strength" if is_bots else "Skill", "Range", "Hands", "Won"]
    table, ranked = [heads], sum(not entry["provisional"] for entry in entries)
    for place, entry in enumerate(entries, first):
        name = read_text(entry["name"])
        hands, won, played = (read_count(entry[key]) for key in ("hands", "matches_won", "matches"))
        table.append(
            [
                "" if entry["provisional"] else str(place),
                clip(name, LONGEST_NAME) + " (you)" * (name == own),
                form.format(entry["strength" if is_bots else "skill"]),
                " to ".join(map(form.format, entry["interval"])),
                f"{hands:,}",
                f"{won:,} of {played:,}",
            ]
        )
    rows = tabulate([row[:4] if is_short else row for row in table], left=(1,)).split("\n")
    if ranked < len(entries):
        rows.insert(1 + ranked, "Not ranked yet:")
    return rows
