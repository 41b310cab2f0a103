"""The records of a history, typed and checked field by field."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from drawpoker.common.protocol.fields import (
    MALFORMED,
    from_hex,
    hex_pair,
    read_chips,
    read_spot,
    read_text,
    read_whole,
)
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import MOST_WON, VARIANTS, Spot
from drawpoker.common.rules.cards import BY_CODE
from drawpoker.common.rules.ranking import showdown_order
from drawpoker.common.rules.score import ReportedScore
from drawpoker.common.rules.shuffle import stacked_deck
from drawpoker.server.history.layout import FORMATS, match_id

T = TypeVar("T")


@dataclass(eq=False, slots=True)
class StartRecord:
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
class HandRecord:
    match: StartRecord
    hand: int
    first: int
    dealt: list[list[int]]
    discards: list[list[int]]  # like the next two, empty or false if no draw was reached
    draws: list[list[int]]
    timed_out: list[bool]
    showdown: list[list[int]] | None
    spot: Spot
    late_bets: list[int]
    winner: int
    won: tuple[int, int]
    score: ReportedScore
    fields: Fields = field(repr=False)

    def by_player(self, pair: list[T]) -> list[T]:
        return pair if self.first == 1 else pair[::-1]

    def deck(self) -> list[int]:
        return stacked_deck(self.by_player(self.dealt), self.by_player(self.draws))

    def final(self, seat: int) -> list[int]:
        if self.showdown:
            return self.showdown[seat - 1]
        kept = [card for card in self.dealt[seat - 1] if card not in self.discards[seat - 1]]
        return list(showdown_order(kept + self.draws[seat - 1]))


@dataclass(slots=True)
class EndRecord:
    match: StartRecord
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


Record = StartRecord | HandRecord | EndRecord | Unreadable


class RecordReader:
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

        version = get("format", lambda value: read_whole(value, 1))
        kind, key = get("type", read_text), get("id", read_text)
        if kind == "start":
            self._count += 1
            self._open[key] = StartRecord(
                self._count,
                key == match_id(fields, version),
                "draw" if version == 1 else get("game", _betting_game),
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
        start, winner = self._open[key], get("winner", _winner)
        if version != FORMATS[start.game]:
            raise ValueError('its "format" is not that of its match')
        bets = start.has_bets
        one, two = get("wins", _COUNTS)
        score = ReportedScore(
            (one, two), get("ties", read_whole), get("chips", read_chips) if bets else (0, 0)
        )
        if kind == "end":
            cut_at = (
                get("betting", lambda line: None if line is None else read_spot(line))
                if bets
                else None
            )
            revealed = get("secret", from_hex), get("entropy", hex_pair)
            end = EndRecord(start, get("reason", read_text), winner, score, cut_at, *revealed)
            del self._open[key]
            return end
        spot = get("betting", read_spot) if bets else VARIANTS[start.game].opening
        drew = spot.after_draw
        hand = HandRecord(
            start,
            get("hand", read_whole),
            get("first", lambda value: read_whole(value, 1, 2)),
            get("dealt", _HANDS),
            get("discards", _CARD_LISTS if drew else _null) or [[], []],
            get("draws", _CARD_LISTS if drew else _null) or [[], []],
            get("timed_out", _FLAGS if drew else _null) or [False, False],
            get("showdown", _null if spot.folded else _SHOWDOWN),
            spot,
            get("late_bets", _places) if bets else [],
            winner,
            get("won", lambda pair: read_chips(pair, MOST_WON)) if bets else (0, 0),
            score,
            fields,
        )
        for dealt, thrown, new in zip(hand.dealt, hand.discards, hand.draws, strict=True):
            # With no showdown, the final hand is worked out from these.
            fits = len(thrown) == len(new) and {*thrown} <= {*dealt} and {*new}.isdisjoint(dealt)
            if spot.folded and not fits:
                raise ValueError('its "discards" do not fit its deal and its draw')
        return hand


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
