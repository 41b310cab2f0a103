"""--save: a contest's settings and finished legs, so that none is played twice.

The first line has the settings. Each later one has results, under keys that say who played what.
"""

import json
import os
import re
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from hashlib import file_digest, sha256
from pathlib import Path

from drawpoker.client.bots.builtin import BOTS
from drawpoker.common.advice.storing import advice_id
from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.common.files import LineLog, try_lock
from drawpoker.common.protocol.fields import MALFORMED
from drawpoker.common.protocol.framing import Fields, to_json
from drawpoker.server.contest.entries.command_line import words_of
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.leg_json import read_result, result_fields
from drawpoker.server.contest.legs import Leg, LegResult
from drawpoker.server.contest.plan import Plan

SAVE_FORMAT = 1
_OPENING = b'{"type":"contest",'


def settings_of(plan: Plan) -> Fields:
    """Return all that decides a leg besides its entries, by the flags that set it."""
    return {
        "--game": plan.game,
        "--grade": plan.is_grade,
        "--exploit": plan.exploits,
        "--class": plan.is_class,
        "--hands": plan.hands if plan.is_grade else 2 * plan.hands,
        "--seed": str(plan.seed),
        "--fresh-deals": plan.fresh_deals,
        "--turn-seconds": plan.turn_seconds,
        "--time-bank": plan.time_bank,
        "--until-clear": plan.margin is not None,
        "--margin": plan.margin,
        "--in-process": plan.in_process,
        "--sandbox": plan.is_sandboxed,
    }


class Save:
    def __init__(self, log: LineLog, say: Callable[[str], None]) -> None:
        self._log = log
        self._say = say
        self._head: Fields = {}
        self._results: dict[str, Fields] = {}
        self._digests: dict[str, str] = {}  # by name
        self._error = ""

    def resume(self, plan: Plan, has_seed: bool) -> Plan:
        """Return the plan with the saved seed, unless one was asked for. Refuse other settings."""
        self._read()
        if not self._head:
            self._head = {"settings": settings_of(plan), "advice": advice_id()}
            self._append({"type": "contest", "format": SAVE_FORMAT, **self._head})
            self.check_written()
        saved = {"--sandbox": plan.is_sandboxed, **self._head["settings"]}  # 1.2.0 does not say
        plan = plan if has_seed else replace(plan, seed=int(saved["--seed"]))
        given = settings_of(plan)
        if flags := [flag for flag in given if saved.get(flag) != given[flag]]:
            raise BadInput(
                f"{self._log.path} was saved with {_settings_text(saved, flags)}; but this command "
                f"has {_settings_text(given, flags)}. Use the saved settings, or another file"
            )
        # Now, since a file may be edited while the contest runs.
        self._digests = {entry.name: _digest(entry, self._log.path) for entry in plan.entries}
        return plan

    def _read(self) -> None:
        path = self._log.path
        if not self._log.is_ours(_OPENING):
            raise BadInput(f"{path} is not a saved contest, in UTF-8; give --save another file")
        for number, line in enumerate(self._log.read(), 1):
            try:
                if line.strip():
                    self._take(json.loads(line))
            except MALFORMED:
                if not self._head:
                    raise BadInput(f"the first line of {path} is damaged") from None
                self._say(f"line {number} of {path} is damaged, and is skipped")

    def _take(self, fields: Fields) -> None:
        if self._head:
            if fields["check"] != _check(fields["results"]):
                raise ValueError
            self._results |= fields["results"]
        elif fields["format"] != SAVE_FORMAT:
            raise BadInput(f"{self._log.path} was saved by a later release")
        else:
            settings = {**fields["settings"], "--seed": str(int(fields["settings"]["--seed"]))}
            self._head = {"settings": settings, "advice": fields["advice"]}

    def has(self, leg: Leg) -> bool:
        return self._key(leg) in self._results

    def result_of(self, leg: Leg) -> LegResult:
        return read_result(leg, self._results[self._key(leg)])

    @property
    def has_other_advice(self) -> bool:
        return bool(self._results) and self._head["advice"] != advice_id()

    def add(self, results: Sequence[LegResult]) -> None:
        """They are saved all together, or not at all."""
        fields = {self._key(result.leg): result_fields(result) for result in results}
        self._append({"type": "legs", "results": fields, "check": _check(fields)})

    def _append(self, fields: Fields) -> None:
        try:
            if not self._error:
                self._log.append(to_json(fields) + "\n")
        except OSError as error:
            self._error = cause(error)

    def check_written(self) -> None:
        if self._error:
            raise Failure(f"cannot write {self._log.path}: {self._error}; legs are missing from it")

    def _key(self, leg: Leg) -> str:
        # Outside a pair, the second is our own expert, even if an entry has that name too.
        entries = leg.entries if leg.kind == "pair" else leg.entries[:1]
        players = [f"{entry.name} {self._digests[entry.name]}" for entry in entries]
        return " | ".join([leg.kind, *players, f"match {leg.match}", f"leg {leg.number}"])


@contextmanager
def open_save(path: str, say: Callable[[str], None]) -> Iterator[Save]:
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            raise BadInput(f"--save needs an ordinary file, and {path} is none")
        log = LineLog(path)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {cause(error)}") from None
    with closing(log):
        if not try_lock(log.file):
            raise BadInput(f"another contest is using {path}")
        yield Save(log, say)


def _settings_text(settings: Fields, flags: Sequence[str]) -> str:
    return ", ".join(_setting(flag, settings.get(flag)) for flag in flags)


def _setting(flag: str, value: object) -> str:
    if value is None or value is False:
        return f"no {flag}"
    return flag if value is True else f"{flag} {value}"


def _check(results: Fields) -> int:
    return zlib.crc32(to_json(results).encode())


def _digest(entry: Entry, save: str) -> str:
    digest = sha256(to_json([entry.bot, entry.command]).encode())
    for name, path in _files_of(entry):
        if path.samefile(save):
            continue
        with path.open("rb") as file:
            digest.update(to_json(name).encode() + file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def _files_of(entry: Entry) -> Iterator[tuple[str, Path]]:
    """Yield the files whose change makes it another bot, each with a name that stays."""
    if source := entry.submission:
        paths = [(path.as_posix(), source.root / path) for path in source.paths]
    elif entry.command:
        paths = [(word, Path(word)) for word in words_of(entry.command)]
    else:
        paths = [(path.name, path) for path in _with_imports(entry.bot)]
    return ((name, path) for name, path in paths if os.path.isfile(path))


def _with_imports(bot: str | None) -> list[Path]:
    """Return a Python file, and those beside it that it imports."""
    if not bot or bot in BOTS:
        return []
    files, unread = [], deque([Path(bot)])
    while unread:
        if (file := unread.popleft()) not in files and file.is_file():
            files.append(file)
            unread += _imported_by(file, Path(bot).parent)
    return files


def _imported_by(file: Path, folder: Path) -> Iterator[Path]:
    for line in re.findall(
        r"(?m)^\s*(?:from|import)\s(.*)", file.read_text("utf-8-sig", "replace")
    ):
        for word in re.findall(r"\w+", line):
            yield from sorted([folder / f"{word}.py", *(folder / word).glob("**/*.py")])
