"""Turn what a terminal sends into keys: a character, a name such as "left", or a paste."""

import re
from typing import NamedTuple

from drawpoker.common.text import is_safe


class Pasted(NamedTuple):
    text: str  # on one line


Key = str | Pasted

_NAMES = {
    "\r": "enter",
    "\n": "enter",
    "\r\n": "enter",
    "\x7f": "backspace",
    "\b": "backspace",
    "\x1b": "escape",
    "\x04": "end",
    "\x1a": "end",
    "\x15": "clear",
    "\x17": "word",
    "\x0c": "redraw",
    "\x1b[A": "up",
    "\x1bOA": "up",
    "\x1b[B": "down",
    "\x1bOB": "down",
    "\x1b[C": "right",
    "\x1bOC": "right",
    "\x1b[D": "left",
    "\x1bOD": "left",
}
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_SEQUENCE = re.compile(
    r"""
      \x1b?\x1b\[200~ (?P<paste>.*?) (\x1b\[201~|\Z)
    | \x1b[]P_^] .*? (\a|\x1b\\)                  # a terminal's report
    | \x1b?\x1b\[ [0-9]+ \$                       # rxvt's keys with Shift
    | \x1b?\x1b[\[O] \[? [0-?]* [ -/]* [@-~]      # a key with no character, perhaps with Alt
    | \x1b.                                       # Alt and a key
    | \r\n
    | .
    """,
    re.DOTALL | re.VERBOSE,
)
_UNFINISHED = re.compile(r"\x1b([\[O][0-?]*)?\Z")
_MANY_LINES = re.compile(r"[\r\n]\s*[^\s\x00-\x1f\x7f]")


def keys_in(text: str) -> list[Key]:
    """Name the keys that came together. Those that mean nothing here are left out."""
    # Not every terminal marks a paste, but nobody types past Enter within one read.
    if _PASTE_START not in text and _MANY_LINES.search(text):
        return [_pasted(text)]
    keys: list[Key] = []
    for found in _SEQUENCE.finditer(text):
        if found["paste"] is not None:
            keys.append(_pasted(found["paste"]))
        elif found[0] in _NAMES:
            keys.append(_NAMES[found[0]])
        elif is_safe(found[0]):
            keys.append(found[0])
    return keys


def _pasted(text: str) -> Pasted:
    pieces = (found[0] for found in _SEQUENCE.finditer(re.sub(r"[\r\n\t]+", " ", text)))
    return Pasted("".join(filter(is_safe, pieces)))


def seconds_to_finish(text: str) -> float:
    """Return how long to wait for the rest of a paste or a key, or 0 if none is open."""
    if text.rfind(_PASTE_START) > text.rfind(_PASTE_END):
        return 1
    return 0.05 if _UNFINISHED.search(text) else 0
