"""A few shared bytes in which a process says how far it is, and what it is asking its bot.

They can still be read when the bot has hung the process, or killed it.
"""

import mmap
import struct
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from drawpoker.common.solution.situation import Situation

_STATE = struct.Struct("<QQ?")  # hands, calls, and whether the last call is still under way
_CALL = struct.Struct("<12s5s16sBB")  # the function; and for a turn its cards, betting and draws
_NOT_DRAWN = 6
_NO_TURN = Situation((), False, "", None, None)


class State(NamedTuple):
    hands: int
    calls: int
    is_in_call: bool


class ProgressFile(AbstractContextManager["ProgressFile"]):
    def __init__(self, path: Path) -> None:
        self.hands = self._calls = 0
        with open(path, "a+b") as file:
            if not file.tell():  # Windows cannot size a file that the other process has mapped
                file.truncate(_STATE.size + _CALL.size)
            self._bytes = mmap.mmap(file.fileno(), 0)

    def __exit__(self, *_: object) -> None:
        self._bytes.close()

    def begin_call(self, function: str, situation: Situation | None = None) -> None:
        cards, _, betting, drew, opponent_drew = situation or _NO_TURN
        mine = _NOT_DRAWN if drew is None else drew
        theirs = _NOT_DRAWN if opponent_drew is None else opponent_drew
        call = function.encode(), bytes(cards), betting.encode(), mine, theirs
        _CALL.pack_into(self._bytes, _STATE.size, *call)
        self._calls += 1
        _STATE.pack_into(self._bytes, 0, self.hands, self._calls, True)

    def end_call(self) -> None:
        _STATE.pack_into(self._bytes, 0, self.hands, self._calls, False)

    def state(self) -> State:
        return State(*_STATE.unpack_from(self._bytes))

    def last_call(self) -> tuple[str, Situation]:
        name, cards, betting, *counts = _CALL.unpack_from(self._bytes, _STATE.size)
        function, betting = (text.rstrip(b"\0").decode() for text in (name, betting))
        drew, opponent_drew = (None if count == _NOT_DRAWN else count for count in counts)
        return function, Situation(tuple(cards), function == "bet", betting, drew, opponent_drew)
