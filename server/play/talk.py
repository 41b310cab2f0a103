"""Pass on what a player says, a few lines at a time. It is never logged or recorded."""

from collections.abc import Iterable

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import encode
from drawpoker.server.clock import Clock
from drawpoker.server.play.table import SeatMemory
from drawpoker.server.player import Player
from drawpoker.server.settings import Settings


class Talk:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings = settings
        self._clock = clock

    def say(self, seat: int, memory: SeatMemory, text: str, to: Iterable[Player | None]) -> None:
        now, each = self._clock.time(), self._settings.talk_seconds
        rested = max(now, memory.talk_rested) + each
        if rested > now + each * self._settings.talk_burst + 1e-6:
            raise ProtocolError("too_much_talk", f"wait {each:g} s before you say more")
        memory.talk_rested = rested
        line = encode("said", seat=seat, text=text)
        for listener in filter(None, to):
            listener.send(line)
