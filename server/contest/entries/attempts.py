"""From all that one student has handed in to their latest bot, with its files' own names."""

import errno
import re
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.server.contest.entries.archives import check_unpacked
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.entries.find_code import (
    COPY_NUMBER,
    NoBot,
    holds_a_bot,
    read_submission,
)
from drawpoker.server.contest.entries.rosters import is_receipt
from drawpoker.server.contest.entries.sources import has_name, source_of
from drawpoker.server.contest.entries.submissions import COMMAND_FILES, passing_folder, whole_folder
from drawpoker.server.contest.entries.systems import WHOLE_TREES, Item, read_time

# As in bot-1.py, Makefile-1 and a-1.tar.gz. From the ninth on, it is a UUID.
_CANVAS_COPY = re.compile(r"-(?:(\d\d?)|\w{8}(?:-\w{4}){3}-\w{12})(?=((\.[A-Za-z]\w*)*\.\w*)?$)")
_SAME_TIME = 120  # seconds; unzipping may give all files nearly the same


def latest_attempt(
    system: str, items: Sequence[Item], refused: Mapping[Path, str], copies: ExitStack
) -> Entry:
    """An attempt that holds no bot, such as a report sent afterwards, replaces none."""
    attempts: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        attempts[item.when].append(item)
    times = {when: read_time(when) for when in attempts}
    order, notes = sorted(attempts, key=lambda when: times[when] or ()), []
    if len(order) > 1 and None in times.values():
        order.sort(key=lambda when: max(map(_changed_at, attempts[when])))
        notes.append(f"guessing from the files' times that the attempt of {order[-1]} is the last")
    botless: list[Entry | NoBot] = []
    for when in reversed(order):
        folder = Path(copies.enter_context(passing_folder()))
        own = [*notes, *dict.fromkeys(item.doubt for item in attempts[when])]
        try:
            own += _gather(system, attempts[when], folder, refused)
            found = read_submission(str(folder), copies)
        except NoBot as error:
            botless.append(error)
            continue
        if found.is_bot:
            earlier = "running an earlier attempt, since the last holds no bot" if botless else ""
            return found.as_entry("", *own, earlier)
        botless.append(found.as_entry("", *own))
    if entries := [one for one in botless if isinstance(one, Entry)]:
        return entries[0]
    raise NoBot(botless[0])


def _changed_at(item: Item) -> float:
    return max(file.lstat().st_mtime for file in [*item.path.glob("*")] or [item.path])


def _gather(
    system: str, items: Sequence[Item], folder: Path, refused: Mapping[Path, str]
) -> list[str]:
    """Put an attempt's files in a folder, under the names that the student gave them."""
    uploads = {}
    try:
        for item in sorted(items, key=lambda item: int(item.upload)):
            check_unpacked(item.path, refused)
            name = unicodedata.normalize("NFC", item.file or "")
            if item.path.is_dir():  # with a name, it is an archive that the teacher has unzipped
                (folder / name).mkdir(exist_ok=True)
                whole_folder(item.path).copy_to(str(folder / name))
            elif not is_receipt(item):
                shutil.copy2(item.path, folder / (name := name or item.path.name))
                uploads[name] = int(item.upload)
        number = _CANVAS_COPY if system == "Canvas" else COPY_NUMBER
        return [] if system in WHOLE_TREES else [*_undo_renaming(folder, uploads, number)]
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise Failure(f"cannot make a copy of {items[0].path.name}: {cause(error)}") from None
        raise BadInput(f"cannot read {Path(error.filename or '').name}: {cause(error)}") from None


def _undo_renaming(
    folder: Path, uploads: Mapping[str, int], number: re.Pattern[str]
) -> Iterator[str]:
    """A file that is handed in twice gets a number. Give the latest its own name back."""

    def rank(file: Path) -> tuple[int, int]:
        found = number.search(file.name)
        return uploads.get(file.name, 0), int(found[1] or 8) if found else 0

    versions = defaultdict(list)
    for file in sorted(filter(Path.is_file, folder.iterdir())):
        versions[COPY_NUMBER.sub("", number.sub("", file.name))].append(file)
    has_command = any(name.lower() in COMMAND_FILES for name in versions)
    for name, files in versions.items():
        bots = [file for file in files if len(files) > 1 and _may_hold_a_bot(file)] or files
        newest = max(file.stat().st_mtime for file in bots)
        recent = [file for file in bots if file.stat().st_mtime > newest - _SAME_TIME]
        latest = max(bots if any(uploads.values()) else recent, key=rank)
        if name and latest.name != name and not (folder / name).is_dir():
            shutil.copy2(latest, folder / name)
        # data-1.csv may be no copy, and a command may name player-2.py, so those stay too.
        if name.lower().endswith(".zip") or (name.lower().endswith(".py") and not has_command):
            for file in files:
                if file.name != name:
                    file.unlink()
        if len(files) > 1:
            yield f"taking {latest.name} as the latest {name}{' with a bot' * (bots != files)}"


def _may_hold_a_bot(file: Path) -> bool:
    is_python = file.suffix.lower() == ".py"
    return holds_a_bot(file) or (is_python and has_name(source_of(file), "exchange"))
