"""Read JSON values that cannot be trusted. A bad one raises one of MALFORMED."""

import re
from typing import Any

from drawpoker.common.protocol.limits import MAX_HANDS
from drawpoker.common.rules.betting import MOST_WON, Spot, limit_spots
from drawpoker.common.rules.cards import BY_CODE
from drawpoker.common.rules.score import ReportedScore
from drawpoker.common.text import safe

MALFORMED = (LookupError, TypeError, ValueError)


def read_whole(value: Any, least: int = 0, most: int = MAX_HANDS) -> int:
    if type(value) is not int or not least <= value <= most:
        raise ValueError
    return value


def read_count(value: Any) -> int:
    """Read a number that has no limit of its own, such as a match's."""
    return read_whole(value, 0, 2**63)


def read_text(value: Any) -> str:
    if type(value) is not str:
        raise TypeError
    return safe(value[:500])


def read_seconds(value: Any) -> float | None:
    if value is None:
        return None
    if type(value) not in (int, float) or not 0 <= value <= 1e9:
        raise ValueError
    return float(value)


def from_hex(text: object) -> bytes:
    """Read a secret, a hash or entropy."""
    if not isinstance(text, str) or not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise ValueError("must be 32 bytes, written as 64 hex digits")
    return bytes.fromhex(text)


def hex_pair(pair: Any) -> list[bytes | None]:
    """Read one hex value or null for each seat."""
    one, two = pair
    return [None if text is None else from_hex(text) for text in (one, two)]


def read_cards(codes: Any, least: int = 0) -> list[int]:
    """Read up to five different cards."""
    if type(codes) is not list or not least <= len(set(codes)) == len(codes) <= 5:
        raise ValueError
    return [BY_CODE[code] for code in codes]


def read_spot(betting: Any) -> Spot:
    return limit_spots()[betting]


def read_chips(pair: Any, most: int = MOST_WON * MAX_HANDS) -> tuple[int, int]:
    one, two = pair
    return read_whole(one, -most, most), read_whole(two, -most, most)


def read_score(fields: Any, has_bets: bool) -> ReportedScore:
    """Read the score in a `result` or an `end`."""
    one, two = fields["wins"]
    chips = read_chips(fields["chips"]) if has_bets else (0, 0)
    return ReportedScore((read_whole(one), read_whole(two)), read_whole(fields["ties"]), chips)
