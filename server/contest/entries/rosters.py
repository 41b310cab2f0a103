"""Students' names, from the files that some course systems put beside the submissions."""

import ast
import csv
import re
import warnings
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import dropwhile
from pathlib import Path

from drawpoker.common.errors import BadInput
from drawpoker.common.files import read_utf8
from drawpoker.server.contest.entries.entry import Student
from drawpoker.server.contest.entries.systems import Item

GRADESCOPE_FILE, GITHUB_FILE = "submission_metadata.yml", "classroom_roster.csv"
Roster = dict[str, list[Student]]  # by the id in a submission's name; a group has several


def read_roster(system: str, folder: Path, items: Sequence[Item]) -> Roster:
    if system == "Blackboard":
        return _from_receipts(items)
    if system == "Gradescope" and (folder / GRADESCOPE_FILE).is_file():
        return _from_metadata(folder / GRADESCOPE_FILE)
    if system == "GitHub Classroom":
        for file in (folder / GITHUB_FILE, folder.parent / GITHUB_FILE):
            if file.is_file():
                return _from_table(file, items)
    return {}


def is_receipt(item: Item) -> bool:
    """Blackboard writes one for each attempt."""
    return not item.file and item.path.suffix == ".txt" and item.path.is_file()


def _from_receipts(items: Sequence[Item]) -> Roster:
    roster = {}
    for item in filter(is_receipt, items):
        text = item.path.read_text("utf-8-sig", "replace")  # below, it quotes the student
        if found := re.match(r"[^:\n]+: *(.+) \((.+)\)", text):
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


def _from_table(file: Path, items: Sequence[Item]) -> Roster:
    """A student who has no GitHub account yet is listed too."""
    ids = {item.id.lower(): item.id for item in items}
    roster: defaultdict[str, list[Student]] = defaultdict(list)
    lines = read_utf8(file).splitlines()
    lines = [*dropwhile(lambda line: not re.search("(?i)github.username", line), lines)]
    if not lines:
        raise BadInput(f"{file.name} has no column github_username; mend it, or take it away")
    lines[0] = re.sub(r"(?<=\w) (?=\w)", "_", lines[0].lower())
    for row in csv.DictReader(lines, delimiter=max(",;\t", key=lines[0].count), restval=""):
        row = {head.strip(): " ".join(cell.split()) for head, cell in row.items() if head}
        user, name = row.get("github_username"), row.get("name") or row.get("identifier")
        team = re.sub(r"[^a-z0-9_]+", "-", row.get("group_name", "").lower())
        if key := ids.get(team) or ids.get((user or "").lower()) or user or name:
            roster[key].append(Student(name or None, user or None))
    return roster
