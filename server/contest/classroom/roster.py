"""--class: find the entries in a folder of submissions."""

import os
from pathlib import Path

from drawpoker.common.console.exit import BadInput, cause, warn
from drawpoker.server.contest.classroom.site import is_our_page
from drawpoker.server.contest.folders import is_litter
from drawpoker.server.contest.running import MATCH_PROG


def class_entries(folder: str, outputs: list[str | None]) -> list[str]:
    """Return the path of each folder and bot file. `outputs` are what this event writes."""
    try:
        paths = [Path(folder, name) for name in sorted(os.listdir(folder))]
    except OSError as error:
        raise BadInput(f"cannot read the class in {folder}: {cause(error)}") from None
    ours = {os.path.realpath(path) for path in outputs if path}
    entries, others = [], []
    for path in paths:
        if path.name[0] == "." or is_litter(path) or is_our_page(path / "index.html"):
            continue
        if os.path.realpath(path) in ours and _is_only_output(path, ours):
            continue
        if os.path.isdir(path) or path.suffix.lower() == ".py":
            entries.append(str(path))
        else:
            others.append(path.name)
    if not entries:
        raise BadInput(f"{folder} holds no folder and no .py file; unpack any archives first")
    if others:  # a student's archive must not go missing in silence
        warn(MATCH_PROG, f"not entered, being neither a folder nor a .py file: {', '.join(others)}")
    return entries


def _is_only_output(path: Path, ours: set[str]) -> bool:
    if not path.is_dir():
        return path.suffix.lower() != ".py"
    return all(os.path.realpath(inside) in ours for inside in path.iterdir())
