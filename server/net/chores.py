"""Work that waits for the loop's next turn."""

import asyncio
from collections.abc import Callable


class Chores:
    def __init__(self, most_in_a_turn: int | None = None) -> None:
        self._chores: list[Callable[[], None]] = []
        self._a_turns_worth = slice(most_in_a_turn)

    def add(self, chore: Callable[[], None]) -> None:
        if not self._chores:
            asyncio.get_running_loop().call_soon(self._do)
        self._chores.append(chore)

    def _do(self) -> None:
        due = self._chores[self._a_turns_worth]
        del self._chores[self._a_turns_worth]
        loop = asyncio.get_running_loop()
        if self._chores:
            loop.call_soon(self._do)
        for chore in due:
            try:
                chore()
            except Exception as error:  # the others are for other peers
                loop.call_exception_handler({"message": "a chore failed", "exception": error})
