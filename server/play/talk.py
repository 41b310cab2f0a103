"""Pass on what a player says, a few lines at a time. It is never logged or recorded."""

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import encode
from drawpoker.server.play.clock import Clock
from drawpoker.server.play.player import Player
from drawpoker.server.settings import Settings


class Talk:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings = settings
        self._clock = clock
        self._rested: dict[Player, float] = {}  # when each may say a whole burst again

    def say(self, player: Player, seat: int, text: str, opponent: Player | None) -> None:
        now, each = self._clock.time(), self._settings.talk_seconds
        rested = max(now, self._rested.get(player, now)) + each
        if rested > now + each * self._settings.talk_burst + 1e-6:
            raise ProtocolError("too_much_talk", f"wait {each:g} s before you say more")
        self._rested[player] = rested
        line = encode("said", seat=seat, text=text)
        for listener in filter(None, (player, opponent)):
            listener.send(line)

    def lost(self, player: Player) -> None:
        self._rested.pop(player, None)
