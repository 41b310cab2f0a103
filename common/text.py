"""Small helpers for wording, and for keeping others' text from acting on a terminal or a log."""

import re
from collections.abc import Iterable

# Controls, line separators, direction overrides and lone surrogates. Joiners are
# not here: several scripts and many emoji need them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def is_safe(text: str) -> bool:
    return _UNSAFE.search(text) is None


def safe(text: str) -> str:
    """Return `text` with each unsafe character spelled out as an escape."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def quoted(text: str, limit: int = 40) -> str:
    """Return `text` fit to stand inside a one-line message."""
    shown = safe(text[:limit]).replace('"', '\\"')
    return f'"{shown}{"..." if len(text) > limit else ""}"'


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], word: str = "and") -> str:
    """Return "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} {word} {last}" if others else last


def sentence(why: object) -> str:
    """Return an error's words with a capital and a full stop."""
    return f"{str(why)[:1].upper()}{str(why)[1:]}."
