"""The lines of a history, typed and checked field by field."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from drawpoker.common.match.record import HandRecord, SeatRecord
from drawpoker.common.protocol.fields import (
    MALFORMED,
    from_hex,
    hex_pair,
    read_cards,
    read_chips,
    read_score,
    read_spot,
    read_text,
    read_whole,
)
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import MOST_WON, VARIANTS, Spot
from drawpoker.common.rules.ranking import showdown_order
from drawpoker.common.rules.score import ReportedScore
from drawpoker.server.store.history_format import FORMATS, match_id

T = TypeVar("T")


@dataclass(eq=False, slots=True)
class StartLine:
    place: int  # counting the file's matches from 1
    intact: bool  # its fields are the ones that its id was made from
    game: str
    time: str
    players: list[str]
    hands: int
    seeded: bool
    commitment: bytes
    entropy_hashes: list[bytes | None]

    @property
    def has_bets(self) -> bool:
        return VARIANTS[self.game].has_bets


@dataclass(slots=True)
class HandLine:
    """A hand's record, and what else the file says of it. Pairs are in seat order."""

    match: StartLine
    record: HandRecord
    first: int
    discards: list[list[int]]  # in the order thrown; empty if no draw was reached
    timed_out: list[bool]
    late_bets: list[int]
    spot: Spot
    won: tuple[int, int]
    score: ReportedScore
    fields: Fields = field(repr=False)

    @property
    def hand(self) -> int:
        return self.record.hand


@dataclass(slots=True)
class EndLine:
    match: StartLine
    reason: str
    winner: int
    score: ReportedScore
    spot: Spot | None  # of a hand that was cut short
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


Line = StartLine | HandLine | EndLine | Unreadable


class LineReader:
    """Ties each record to the `start` of its match."""

    def __init__(self) -> None:
        self._open: dict[str, StartLine] = {}
        self._count = 0

    def read(self, fields: Fields) -> Line:
        try:
            return self._line(fields)
        except ValueError as error:
            return Unreadable(str(error))

    def _line(self, fields: Fields) -> Line:
        version = _get(fields, "format", lambda value: read_whole(value, 1))
        kind, key = _get(fields, "type", read_text), _get(fields, "id", read_text)
        if kind == "start":
            self._count += 1
            self._open[key] = _read_start(fields, version, self._count)
            return self._open[key]
        if kind not in ("hand", "end"):
            raise ValueError('its "type" is not start, hand or end')
        if key not in self._open:
            raise ValueError("it belongs to no match that is under way")
        start = self._open[key]
        if version != FORMATS[start.game]:
            raise ValueError('its "format" is not that of its match')
        if kind == "hand":
            return _read_hand(fields, start)
        end = _read_end(fields, start)
        del self._open[key]
        return end


def _get(fields: Fields, name: str, read: Callable[[Any], T]) -> T:
    try:
        return read(fields[name])
    except MALFORMED:
        raise ValueError(f'its "{name}" is missing or malformed') from None


def _read_start(fields: Fields, version: int, place: int) -> StartLine:
    return StartLine(
        place=place,
        intact=fields["id"] == match_id(fields, version),
        game="draw" if version == 1 else _get(fields, "game", _betting_game),
        time=_get(fields, "time", read_text),
        players=_get(fields, "players", _pair(read_text)),
        hands=_get(fields, "hands", read_whole),
        seeded=_get(fields, "seeded", _flag),
        commitment=_get(fields, "commitment", from_hex),
        entropy_hashes=_get(fields, "entropy_hashes", hex_pair),
    )


def _read_score(fields: Fields, start: StartLine) -> ReportedScore:
    try:
        return read_score(fields, start.has_bets)
    except MALFORMED:
        raise ValueError('its score ("wins", "ties" or "chips") is missing or malformed') from None


def _read_end(fields: Fields, start: StartLine) -> EndLine:
    return EndLine(
        match=start,
        winner=_get(fields, "winner", _winner),
        score=_read_score(fields, start),
        spot=_get(fields, "betting", _spot_or_null) if start.has_bets else None,
        secret=_get(fields, "secret", from_hex),
        entropy=_get(fields, "entropy", hex_pair),
        reason=_get(fields, "reason", read_text),
    )


def _read_hand(fields: Fields, start: StartLine) -> HandLine:
    winner, score = _get(fields, "winner", _winner), _read_score(fields, start)
    spot = _get(fields, "betting", read_spot) if start.has_bets else VARIANTS[start.game].opening
    hand, dealt = _get(fields, "hand", read_whole), _get(fields, "dealt", _HANDS)
    discards = _get(fields, "discards", _CARD_LISTS if spot.after_draw else _null) or [[], []]
    draws = _get(fields, "draws", _CARD_LISTS if spot.after_draw else _null) or [[], []]
    finals = _get(fields, "showdown", _null if spot.folded else _SHOWDOWN)
    finals = finals or list(map(_final_cards, dealt, discards, draws))
    one, two = map(SeatRecord, dealt, draws, finals, map(len, draws))
    won = _get(fields, "won", _hands_chips) if start.has_bets else (0, 0)
    return HandLine(
        match=start,
        record=HandRecord(hand, (one, two), spot.betting, winner, won[0]),
        first=_get(fields, "first", lambda value: read_whole(value, 1, 2)),
        discards=discards,
        timed_out=_get(fields, "timed_out", _FLAGS if spot.after_draw else _null) or [False, False],
        late_bets=_get(fields, "late_bets", _places) if start.has_bets else [],
        spot=spot,
        won=won,
        score=score,
        fields=fields,
    )


def _final_cards(dealt: list[int], thrown: list[int], new: list[int]) -> list[int]:
    """Work out a hand that was not shown."""
    if len(thrown) != len(new) or not {*thrown} <= {*dealt} or {*new} & {*dealt}:
        raise ValueError('its "discards" do not fit its deal and its draw')
    return list(showdown_order([card for card in dealt if card not in thrown] + new))


def _spot_or_null(value: Any) -> Spot | None:
    return None if value is None else read_spot(value)


def _hands_chips(value: Any) -> tuple[int, int]:
    return read_chips(value, MOST_WON)


def _null(value: Any) -> Any:
    if value is not None:
        raise ValueError


def _betting_game(value: Any) -> str:
    if FORMATS[value] != 2:
        raise ValueError
    return str(value)


def _places(value: Any) -> list[int]:
    if type(value) is not list:
        raise TypeError
    return [read_whole(place) for place in value]


def _flag(value: Any) -> bool:
    if type(value) is not bool:
        raise TypeError
    return value


def _winner(value: Any) -> int:
    return read_whole(value, 0, 2)


def _pair(read: Callable[[Any], T]) -> Callable[[Any], list[T]]:
    def read_both(value: Any) -> list[T]:
        if type(value) is not list or len(value) != 2:
            raise ValueError
        return [read(value[0]), read(value[1])]

    return read_both


_FLAGS = _pair(_flag)
_CARD_LISTS = _pair(read_cards)
_HANDS = _pair(lambda value: read_cards(value, 5))
_SHOWDOWN = _pair(lambda entry: read_cards(entry["cards"], 5))
