"""Telling legs to end early."""

import asyncio

from drawpoker.common.tasks import race


class Stop:
    """Gently, so that bots can finish, or at once."""

    def __init__(self) -> None:
        self.is_urgent = False
        self._event = asyncio.Event()

    def gently(self) -> None:
        self._event.set()

    def at_once(self) -> None:
        self.is_urgent = True
        self._event.set()

    def is_set(self) -> bool:
        return self._event.is_set()

    async def wait_or(self, other: asyncio.Event) -> None:
        await race(self._event.wait(), other.wait())
