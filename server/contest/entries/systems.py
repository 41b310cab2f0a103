"""How each course system names the things in its download."""

import os
import re
from collections.abc import Sequence
from math import log
from pathlib import Path
from statistics import median
from typing import NamedTuple

_CANVAS_FILE = r"((?P<upload>\d+)_|(?=(text|link)\.html$))(?P<file>.+)"
# Each is matched with "FOLDER/NAME". With no `file`, the name is that of a student's folder.
_PATTERNS = [
    ("Moodle", r".*/(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.+)?"),
    ("Blackboard", r".*/(?P<id>.+?_.+?)_[^_\d]+_(?P<when>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))?"),
    ("Brightspace", r".*/(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<when>[^-]*\d{4}[^-]*?)"
                    r"( ?- (?P<file>.+))?"),
    ("Gradescope", r".*/submission_(?P<id>\d+)"),
    ("GitHub Classroom", r"(?P<task>.+)-submissions/(?P=task)-(?!submissions$)(?P<id>[\w-]+)"),
    ("GitHub Classroom", r".+-\d\d-\d\d-\d{4}(-\d\d){3}/(?P<id>.+)"),
    ("Canvas", r".*/((?P<late>LATE)_)?anon_(?P<id>[A-Za-z0-9]{5})_" + _CANVAS_FILE),
    # leeann_LATE_71_501_bot.py, lee--ann-late_71_501_bot.py, 71_501_bot.py, leeann_71_text.html
    ("Canvas", r".*/((?P<name>.+?)(_|-(?=late_)))??((?P<late>LATE|late)_)?(?P<id>\d+)_"
               + _CANVAS_FILE),
]  # fmt: skip
WHOLE_TREES = ("Gradescope", "GitHub Classroom")  # they keep a student's own folder as it is
# How the months begin in English, Dutch, French, German, Italian, Portuguese and Spanish.
_MONTHS = (
    "jan|ene|gen f[eé][bv] m[aä]r|maa|mrt a[pbv]r ma[iyg]|mei jun|juin|giu jul|juil|lug "
    "aug|ago|ao[uû] se[pt] o[ckut]t nov d[eéi][cz]"
)


class Item(NamedTuple):
    """A file or folder of a download, with what its name says."""

    path: Path
    id: str = ""
    name: str | None = None
    late: str | None = None
    file: str | None = None  # the name that the student gave it
    when: str = ""  # the same for all of one attempt
    upload: str = "0"  # a number, which is greater for a later file
    doubt: str = ""


def recognise(paths: Sequence[Path]) -> tuple[str, list[Item]] | None:
    """Return the system that has named most of these, and the ones that it has named."""
    for system, pattern in _PATTERNS:
        items = [
            Item(path, **{k: v for k, v in found.groupdict().items() if v and k != "task"})
            for path in paths
            if (found := re.fullmatch(pattern, f"{path.parent.name}/{path.name}"))
            and (system not in WHOLE_TREES or path.is_dir())
        ]
        items = _with_groups(items) if system == "Canvas" else items
        # ann_2026_1011_bot.py and ben_2026_1011_bot.py only look like Canvas's.
        shares_ids = 2 * len({item.id for item in items}) <= len({item[1:3] for item in items})
        if 2 * len(items) > len(paths) and not (system == "Canvas" and shares_ids):
            return system, _without_the_task(items) if system == "Blackboard" else items
    return None


def _with_groups(items: Sequence[Item]) -> list[Item]:
    """team_5_75_505_bot.py may be from "team_5", or a file "505_bot.py". Uploads' numbers tell."""
    readings = [[item] for item in items]
    for item, choices in zip(items, readings, strict=True):
        if item.name and int(item.upload) and (more := re.fullmatch(_CANVAS_FILE, item.file or "")):
            name, upload = f"{item.name}_{item.id}", more["upload"] or "0"
            choices.append(Item(item.path, item.upload, name, None, more["file"], "", upload))
    sure = [int(item.upload) for item, *other in readings if not other and int(item.upload)]

    def choose(choices: list[Item]) -> Item:
        if len(choices) == 1 or choices[0].late:
            return choices[0]
        best = choices[len(choices[0].id) < 3]  # teams are counted in one digit or two
        if not int(choices[1].upload):
            best = choices[1]
        elif sure:
            best = min(choices, key=lambda item: abs(log(int(item.upload) / median(sure))))
        return best._replace(doubt=f"taking {best.id} for the Canvas number of {best.name}")

    return [*map(choose, readings)]


def _without_the_task(items: Sequence[Item]) -> list[Item]:
    """Both the task's name and a user's may hold the "_" that stands between them."""
    start = os.path.commonprefix([item.id for item in items]).rfind("_") + 1  # noqa: RUF071
    return [item._replace(id=item.id[start:]) for item in items]


def read_time(when: str) -> tuple[int, ...] | None:
    """Read "2026-10-11-18-54-21", "Oct 11, 2026 654 PM" or "11 oktober 2026 1854", to sort by."""
    numbers, text = re.findall(r"\d+", when), when.lower()
    months = [n for n, start in enumerate(_MONTHS.split(), 1) if re.search(rf"\b({start})", text)]
    if len(months) == 1 and len(numbers) > 2 and len(numbers[1]) == 4:
        numbers[:2] = numbers[1], str(months[0]), numbers[0]
    elif len(numbers) < 4 or len(numbers[0]) != 4:  # with the year first, no month needs a name
        return None if when else ()
    hour, minute, *seconds = numbers[3:] if numbers[4:] else divmod(int(numbers[3]), 100)
    if half := re.search(r"(p\.? ?m\b|下午|午後|오후)|a\.? ?m\b|上午|午前|오전", text):
        hour = int(hour) % 12 + (12 if half[1] else 0)
    return tuple(map(int, (*numbers[:3], hour, minute, *seconds)))
