"""Read JSON values that cannot be trusted. A bad one raises one of MALFORMED."""

from typing import Any

from drawpoker.common.protocol import MAX_HANDS
from drawpoker.common.text import safe

MALFORMED = (LookupError, TypeError, ValueError)


def whole(value: Any, least: int = 0, most: int = MAX_HANDS) -> int:
    if type(value) is not int or not least <= value <= most:
        raise ValueError
    return value


def text(value: Any) -> str:
    if type(value) is not str:
        raise TypeError
    return safe(value[:500])
