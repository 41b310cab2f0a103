"""Students' names, from the files that some course systems put beside the submissions."""

import ast
import csv
import re
import warnings
from collections import defaultdict
from collections.abc import Container, Sequence
from contextlib import suppress
from itertools import dropwhile
from pathlib import Path
from unicodedata import combining, normalize

from drawpoker.common.errors import BadInput
from drawpoker.common.files import read_utf8
from drawpoker.server.contest.entries.entry import Student
from drawpoker.server.contest.entries.systems import Item

GRADESCOPE_FILE, GITHUB_FILE = "submission_metadata.yml", "classroom_roster.csv"
_FOLDER_HEADS = "group_name", "github_username", "identifier"
_STRAY = "the roster does not have this folder"
Roster = dict[str, list[Student]]  # by the id in a submission's name; a group has several


def read_roster(system: str, items: Sequence[Item]) -> tuple[Roster, Sequence[Item]]:
    """Return it with the items, whose ids it may have corrected."""
    folder = items[0].path.parent
    if system == "Blackboard":
        return _from_receipts(items), items
    if system == "Gradescope" and (folder / GRADESCOPE_FILE).is_file():
        roster = _from_metadata(folder / GRADESCOPE_FILE)
        return roster, [one if one.id in roster else one._replace(doubt=_STRAY) for one in items]
    if system == "GitHub Classroom":
        for file in (folder / GITHUB_FILE, folder.parent / GITHUB_FILE):
            if file.is_file():
                return _from_table(file, items)
    return {}, items


def is_receipt(item: Item) -> bool:
    """Blackboard writes one for each attempt."""
    return not item.file and item.path.suffix == ".txt" and item.path.is_file()


def _from_receipts(items: Sequence[Item]) -> Roster:
    roster = {}
    for item in filter(is_receipt, items):
        with item.path.open(encoding="utf-8-sig", errors="replace") as file:
            first = file.readline(1000)  # below, it quotes the student
        if found := re.match(r"[^:\uff1a]+. *(.+) \((.+)\)", first):
            roster[item.id] = [Student(found[1], found[2])]
    return roster


def _from_metadata(file: Path) -> Roster:
    """Read the submitters of each submission. Those of earlier ones are indented further."""
    people: defaultdict[str, list[dict[str, str | None]]] = defaultdict(list)
    key = section = ""
    for line in read_utf8(file).splitlines():
        if found := re.fullmatch(r"(?:submission_(\d+)|\S.*):\s*", line):
            key = found[1] or ""
        elif found := re.match(r"  :?(\w+):", line):
            section = found[1]
        elif (
            key and section == "submitters" and (found := re.match(r"  ([- ]) :?(\w+):(.*)", line))
        ):
            if found[1] == "-" or not people[key]:
                people[key].append({})
            people[key][-1][found[2]] = _scalar(found[3].strip())
    return {
        key: [Student(one.get("name"), one.get("sid") or one.get("email")) for one in group]
        for key, group in people.items()
    }


def _scalar(text: str) -> str | None:
    if text.startswith("'"):
        return text[1:-1].replace("''", "'") or None
    if text.startswith('"'):
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(text))  # YAML's usual escapes are Python's
    return text or None


def _slug(text: str) -> str:
    """As GitHub makes one of a team's name."""
    bare = "".join(char for char in normalize("NFKD", text) if not combining(char))
    return re.sub(r"\W+", "-", bare.lower()).strip("-")


def _from_table(file: Path, items: Sequence[Item]) -> tuple[Roster, list[Item]]:
    """A student who has no GitHub account yet is listed too."""
    lines = read_utf8(file).splitlines()
    lines = [*dropwhile(lambda line: not re.search("(?i)github.username", line), lines)]
    if not lines:
        raise BadInput(f"{file.name} has no column github_username; mend it, or take it away")
    lines[0] = re.sub(r"(?<=\w) (?=\w)", "_", lines[0].lower())
    rows = [
        defaultdict(
            str, {head.strip(): " ".join(cell.split()) for head, cell in row.items() if head}
        )
        for row in csv.DictReader(lines, delimiter=max(",;\t", key=lines[0].count), restval="")
    ]
    # Folders are named by one of these. To mix them could give one student another's work.
    columns = [[_slug(row[head]) for row in rows] for head in _FOLDER_HEADS]
    keys = max(columns, key=lambda keys: sum(bool(_owner(item, keys)) for item in items))
    roster = defaultdict(list)
    for place, (key, row) in enumerate(zip(keys, rows, strict=True)):
        user, identifier = row["github_username"] or None, row["identifier"] or None
        if _slug("".join(row.values())):
            student = Student(row["name"] or identifier, user, None, identifier)
            roster[key or f"row {place}"].append(student)
    found = {_slug(item.id) for item in items}
    return roster, [_owner(item, keys, found) or item._replace(doubt=_STRAY) for item in items]


def _owner(item: Item, keys: Sequence[str], found: Container[str] = ()) -> Item | None:
    """Give a folder its key in the roster. A second repository has a number after that."""
    key, (stem, _, number) = _slug(item.id), _slug(item.id).rpartition("-")
    if key and key in keys:
        return item._replace(id=key)
    is_next = number == "1" or (number.isdecimal() and f"{stem}-{int(number) - 1}" in found)
    if stem and stem in keys and is_next:  # as a date, that sorts after the first
        return item._replace(id=stem, when=f"0000-0-0-{number}", doubt=f"taking {item.path.name}")
    return None
