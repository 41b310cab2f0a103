"""Read a history file as a stream of typed records."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from drawpoker.common.console.command import BadInput
from drawpoker.common.console.textfile import read_lines
from drawpoker.common.protocol.fields import MALFORMED, from_hex, hex_pair, read_text, read_whole
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.cards import BY_CODE
from drawpoker.server.history.layout import FORMAT, match_id, may_be_torn

T = TypeVar("T")
_DEEPEST = 50
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"?')


@dataclass(eq=False, slots=True)
class StartRecord:
    place: int  # counting the file's matches from 1
    intact: bool  # its fields are the ones that its id was made from
    time: str
    players: list[str]
    hands: int
    seeded: bool
    commitment: bytes
    entropy_hashes: list[bytes | None]


@dataclass(slots=True)
class HandRecord:
    match: StartRecord
    hand: int
    first: int
    dealt: list[list[int]]
    discards: list[list[int]]
    draws: list[list[int]]
    timed_out: list[bool]
    final: list[list[int]]
    winner: int
    wins: list[int]
    ties: int
    fields: Fields = field(repr=False)


@dataclass(slots=True)
class EndRecord:
    match: StartRecord
    reason: str
    winner: int
    wins: list[int]
    ties: int
    secret: bytes
    entropy: list[bytes | None]

    def abandons_a_hand(self) -> bool:
        """Once all entropy is in there is always a hand on the table, until the last is played."""
        pairs = zip(self.match.entropy_hashes, self.entropy, strict=True)
        return self.reason == "forfeit" and all(value or not digest for digest, value in pairs)


@dataclass(slots=True)
class Unreadable:
    why: str
    torn: bool = False


Record = StartRecord | HandRecord | EndRecord | Unreadable


def read_history(path: str) -> Iterator[tuple[int, Record]]:
    """Yield each record with its line number. Only matches under way are remembered."""
    matches = _Matches()
    # Held back until a record shows that this is a history file at all.
    doubts: list[tuple[int, Unreadable]] | None = []
    for number, line in read_lines(path):
        fields = _fields(line)
        if not isinstance(fields, Unreadable):
            yield from doubts or ()
            doubts = None
            yield number, matches.read(fields)
        elif doubts is None:
            yield number, fields
        else:
            doubts.append((number, fields))
            if len(doubts) > 20:
                if not all(doubt.torn for _, doubt in doubts):
                    break
                yield from doubts  # torn lines are ours, and records may still follow
                doubts = None
    for number, doubt in doubts or ():
        if not doubt.torn:
            raise BadInput(f"{path} is not a history file: line {number} is no record")
    yield from doubts or ()


def _fields(line: str | None) -> Fields | Unreadable:
    if line is None:
        return Unreadable("it is far too long for a record")
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        bare = _STRING.sub("", line)
        torn = may_be_torn(line.lstrip()) and bare.count("{") > bare.count("}")
        return Unreadable("it is cut short" if torn else "it is not JSON", torn)
    if not isinstance(fields, dict) or type(fields.get("format")) is not int:
        return Unreadable('it has no "format" number')
    if line.count("[") + line.count("{") > _DEEPEST and _is_too_deep(fields):
        return Unreadable("it is nested too deeply")
    if fields["format"] > FORMAT:
        raise BadInput(f"this history has format {fields['format']}; upgrade drawpoker to read it")
    return fields


def _is_too_deep(fields: Fields) -> bool:
    """What Python can only just read, it cannot write again."""
    level: list[Any] = [fields]
    for _ in range(_DEEPEST):
        groups = [item.values() if type(item) is dict else item for item in level]
        level = [item for group in groups for item in group if type(item) in (dict, list)]
    return bool(level)


class _Matches:
    """Ties each record to the `start` of its match."""

    def __init__(self) -> None:
        self._open: dict[str, StartRecord] = {}
        self._count = 0

    def read(self, fields: Fields) -> Record:
        try:
            return self._record(fields)
        except ValueError as error:
            return Unreadable(str(error))

    def _record(self, fields: Fields) -> Record:
        def get(name: str, read: Callable[[Any], T]) -> T:
            try:
                return read(fields[name])
            except MALFORMED:
                raise ValueError(f'its "{name}" is missing or malformed') from None

        get("format", lambda value: read_whole(value, FORMAT))
        kind, key = get("type", read_text), get("id", read_text)
        if kind == "start":
            self._count += 1
            self._open[key] = StartRecord(
                self._count,
                key == match_id(fields),
                get("time", read_text),
                get("players", _pair(read_text)),
                get("hands", read_whole),
                get("seeded", _flag),
                get("commitment", from_hex),
                get("entropy_hashes", hex_pair),
            )
            return self._open[key]
        if kind not in ("hand", "end"):
            raise ValueError('its "type" is not start, hand or end')
        if key not in self._open:
            raise ValueError("it belongs to no match that is under way")
        score = get("winner", _winner), get("wins", _COUNTS), get("ties", read_whole)
        if kind == "end":
            reason = get("reason", read_text)
            revealed = get("secret", from_hex), get("entropy", hex_pair)
            return EndRecord(self._open.pop(key), reason, *score, *revealed)
        return HandRecord(
            self._open[key],
            get("hand", read_whole),
            get("first", lambda value: read_whole(value, 1, 2)),
            get("dealt", _HANDS),
            get("discards", _CARD_LISTS),
            get("draws", _CARD_LISTS),
            get("timed_out", _FLAGS),
            get("showdown", _SHOWDOWN),
            *score,
            fields,
        )


def _flag(value: Any) -> bool:
    if type(value) is not bool:
        raise TypeError
    return value


def _winner(value: Any) -> int:
    return read_whole(value, 0, 2)


def _cards(value: Any, least: int = 0) -> list[int]:
    if type(value) is not list or not least <= len(set(value)) == len(value) <= 5:
        raise ValueError
    return [BY_CODE[code] for code in value]


def _pair(read: Callable[[Any], T]) -> Callable[[Any], list[T]]:
    def read_both(value: Any) -> list[T]:
        if type(value) is not list or len(value) != 2:
            raise ValueError
        return [read(value[0]), read(value[1])]

    return read_both


_COUNTS = _pair(read_whole)
_FLAGS = _pair(_flag)
_CARD_LISTS = _pair(_cards)
_HANDS = _pair(lambda value: _cards(value, 5))
_SHOWDOWN = _pair(lambda entry: _cards(entry["cards"], 5))
