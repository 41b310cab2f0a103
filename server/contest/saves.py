"""--save: a contest's settings and finished legs, so that none is played twice.

The first line has the settings. Each later one has results, under keys that say who played what.
A result is used again only if its bots are known to be the same, and nobody forfeited in it.
"""

import json
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path

from drawpoker.common.advice.storing import advice_id
from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.common.files import LineLog, try_lock
from drawpoker.common.process.opened_files import digest_of
from drawpoker.common.protocol.fields import MALFORMED
from drawpoker.common.protocol.framing import Fields, to_json
from drawpoker.common.text import listed
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.entries.submissions import Submission, passing_folder
from drawpoker.server.contest.leg_json import read_result, result_fields
from drawpoker.server.contest.legs import Leg, LegResult
from drawpoker.server.contest.plan import Plan

SAVE_FORMAT = 1
_OPENING = b'{"type":"contest",'
_HOW_TO_SAVE = "To have it saved, enter a folder that holds all its files (and a command.txt)"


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
        self._digests: dict[str, str | None] = {}  # by name
        self._digest_now = cache(digest_of)  # once, so that all legs get the same answer
        self._unknown: set[str] = set()
        self._error = ""

    def resume(self, plan: Plan, has_seed: bool, copies: ExitStack) -> Plan:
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
        entries = _frozen(plan.entries, self._log.path, copies)
        self._digests = {entry.name: _digest(entry) for entry in entries}
        for name in (name for name, digest in self._digests.items() if not digest):
            self._say(f"{name} is a command, so it is not saved. {_HOW_TO_SAVE}")
        return replace(plan, entries=tuple(entries))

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
        if self._key(leg) not in self._results or (result := self.result_of(leg)).has_forfeit:
            return False  # 1.2.0 saved forfeits too
        return all(self._digest_now(path) == then for path, then in (result.opened or {}).items())

    def result_of(self, leg: Leg) -> LegResult:
        fields = self._results[self._key(leg) or ""]
        return replace(read_result(leg, fields), opened=dict(fields.get("opened", ())))

    @property
    def has_other_advice(self) -> bool:
        return bool(self._results) and self._head["advice"] != advice_id()

    def add(self, results: Sequence[LegResult]) -> None:
        """They are saved all together, or not at all."""
        fields = {}
        for result in results:
            if not (key := self._key(result.leg)) or result.has_forfeit:
                return
            if result.opened is None:
                self._tell_of_unknown(result.leg)
                return
            fields[key] = result_fields(result) | {"opened": sorted(result.opened.items())}
        self._append({"type": "legs", "results": fields, "check": _check(fields)})

    def _tell_of_unknown(self, leg: Leg) -> None:
        names = listed((entry.name for entry in leg.entries if entry.is_loose_file), "or")
        if names not in self._unknown:
            self._unknown.add(names)
            self._say(f"{names} starts another program, so it is not saved. {_HOW_TO_SAVE}")

    def _append(self, fields: Fields) -> None:
        try:
            if not self._error:
                self._log.append(to_json(fields) + "\n")
        except OSError as error:
            self._error = cause(error)

    def check_written(self) -> None:
        if self._error:
            raise Failure(f"cannot write {self._log.path}: {self._error}; legs are missing from it")

    def _key(self, leg: Leg) -> str | None:
        # Outside a pair, the second is our own expert, even if an entry has that name too.
        entries = leg.entries if leg.kind == "pair" else leg.entries[:1]
        if not all(self._digests[entry.name] for entry in entries):
            return None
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
        try:
            if not try_lock(log.file):
                raise BadInput(f"another contest is using {path}")
        except OSError as error:
            raise BadInput(f"cannot lock {path}: {cause(error)}; save on another disk") from None
        yield Save(log, say)


def _settings_text(settings: Fields, flags: Sequence[str]) -> str:
    return ", ".join(_setting(flag, settings.get(flag)) for flag in flags)


def _setting(flag: str, value: object) -> str:
    if value is None or value is False:
        return f"no {flag}"
    return flag if value is True else f"{flag} {value}"


def _check(results: Fields) -> int:
    return zlib.crc32(to_json(results).encode())


def _frozen(entries: Sequence[Entry], save: str, copies: ExitStack) -> list[Entry]:
    """Have each folder play from one copy, since its files may be edited while the contest runs."""
    frozen: dict[int, Submission] = {}  # a group's members share theirs
    for source in filter(None, (entry.submission for entry in entries)):
        if id(source) not in frozen:
            paths = [path for path in source.paths if source.root / path != Path(save).resolve()]
            own = replace(source, paths=tuple(paths))
            own.fresh_copy(room := Path(copies.enter_context(passing_folder())))
            frozen[id(source)] = replace(own, root=room / "copy")
    return [replace(entry, submission=frozen.get(id(entry.submission))) for entry in entries]


def _digest(entry: Entry) -> str | None:
    """A Python file is known by the files that it opens too, which its results name."""
    if entry.command and not entry.submission:
        return None
    digest = sha256(to_json([entry.bot, entry.command]).encode())
    if entry.is_loose_file:
        digest.update(ascii([os.path.abspath(entry.bot or ""), os.getcwd()]).encode())
    if source := entry.submission:
        for name, path in ((path.as_posix(), source.root / path) for path in source.paths):
            if path.is_file():
                with path.open("rb") as file:
                    digest.update(to_json(name).encode() + file_digest(file, "sha256").digest())
            elif path.is_symlink():  # to a folder
                digest.update(to_json([name, os.readlink(path)]).encode())
    return digest.hexdigest()[:16]
