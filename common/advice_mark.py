"""Let a contest know that a bot has used the library's advice, in whichever of its processes."""

import os
from contextlib import suppress
from functools import cache

MARK_VARIABLE = "POKER_ADVICE_MARK"  # names a file, and is set only for a bot that is graded


@cache
def mark_advice() -> None:
    if path := os.environ.get(MARK_VARIABLE):
        with suppress(OSError):
            open(path, "a").close()
