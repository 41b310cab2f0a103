"""How each course system names the things in its download."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

# Each is matched with "FOLDER/NAME". With no `file`, the name is that of a student's folder.
_PATTERNS = [
    ("Moodle", r".*/(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.+)?"),
    ("Blackboard", r".*/(?P<id>.+?_.+?)_attempt_(?P<when>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))?"),
    (
        "Brightspace",
        r".*/(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<when>[^-]*\d{4}[^-]*?)( ?- (?P<file>.+))?",
    ),
    ("Gradescope", r".*/submission_(?P<id>\d+)"),
    ("GitHub Classroom", r"(?P<task>.+)-submissions/(?P=task)-(?!submissions$)(?P<id>[\w-]+)"),
    ("GitHub Classroom", r".+-\d\d-\d\d-\d{4}(-\d\d){3}/(?P<id>[A-Za-z0-9-]+)"),
    (  # leeann_LATE_71_501_bot.py, lee--ann-late_71_501_bot.py, 71_501_bot.py, leeann_71_text.html
        "Canvas",
        r".*/((?P<name>[^_]*?[^\d_][^_]*?(_[^\d_]+)??)[_-])??((?P<late>LATE|late)_)?(?P<id>\d+)_"
        r"((?P<upload>\d+)_|(?=(text|link)\.html))(?P<file>.+)",
    ),
]
_TIME_FORMS = (
    "%Y %m %d %H %M %S",
    *(f"{day} %Y {time}" for day in ("%b %d", "%d %b") for time in ("%I%M %p", "%H%M")),
)


class Item(NamedTuple):
    """A file or folder of a download, with what its name says."""

    path: Path
    id: str
    name: str | None
    is_late: bool
    file: str | None  # the name that the student gave it
    attempt: float  # the later, the greater
    upload: int  # likewise, for one file


def recognise(paths: Sequence[Path]) -> tuple[str, list[Item]] | None:
    """Return the system that has named most of these, and the ones that it has named."""
    for system, pattern in _PATTERNS:
        matches = [re.fullmatch(pattern, f"{path.parent.name}/{path.name}") for path in paths]
        items = [
            _item(path, one.groupdict()) for path, one in zip(paths, matches, strict=True) if one
        ]
        if 2 * len(items) > len(paths) and not (system == "Canvas" and _share_an_id(items)):
            return system, _without_the_task(items) if system == "Blackboard" else items
    return None


def _share_an_id(items: Sequence[Item]) -> bool:
    """ann_2026_1011_bot.py and ben_2026_1011_bot.py only look like Canvas's."""
    return len({item.id for item in items}) < len({(item.id, item.name) for item in items})


def _without_the_task(items: Sequence[Item]) -> list[Item]:
    """Both the task's name and a user's may hold the "_" that stands between them."""
    start = os.path.commonprefix([item.id for item in items]).rfind("_") + 1  # noqa: RUF071
    return [item._replace(id=item.id[start:]) for item in items]


def _item(path: Path, parts: dict[str, str | None]) -> Item:
    when = parts.get("when")
    return Item(
        path,
        id=parts["id"] or "",
        name=parts.get("name"),
        is_late=bool(parts.get("late")),
        file=parts.get("file"),
        attempt=_seconds(when, path) if when else 0,
        upload=int(parts.get("upload") or 0),
    )


def _seconds(when: str, path: Path) -> float:
    """Read "2026-10-11-18-54-21" or "Oct 11, 2026 654 PM". In another language, go by the file."""
    when = re.sub(r"(?<= )(\d\d?)[:_]?(\d\d)(?=\s?[AP]M$|$)", lambda m: m[1].zfill(2) + m[2], when)
    text = " ".join(re.findall(r"\d+|[AP]M|[A-Z][a-z]{2}", when))
    for form in _TIME_FORMS:
        with suppress(ValueError):
            return (datetime.strptime(text, form) - datetime(1970, 1, 1)).total_seconds()
    return max(file.lstat().st_mtime for file in [*path.glob("*")] or [path])
