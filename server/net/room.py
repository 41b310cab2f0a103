"""Count the connections, in all and by address, and share the places out when none is free."""

from operator import itemgetter

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.tcp import is_loopback
from drawpoker.server.net.peer import Peer
from drawpoker.server.settings import Settings

_FULL = "the dealer has no room for another connection; try again later"


class Room:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._networks: dict[str, dict[Peer, None]] = {}  # each in order of arrival
        self._count = 0
        self._spare: list[tuple[int, Peer]] | None = None

    def admit(self, peer: Peer) -> Peer | None:
        """Return whoever has had to give up their place for it, or raise ProtocolError."""
        held, most = len(self._networks.get(peer.network, ())), self._settings.max_per_address
        if held >= most and not is_loopback(peer.network):
            raise ProtocolError(
                "server_full", f"your address has {most} connections; close one first"
            )
        displaced = None
        if self._count >= self._settings.max_connections:
            self.leave(displaced := self._with_more_than(held))
        self._networks.setdefault(peer.network, {})[peer] = None
        self._count += 1
        return displaced

    def leave(self, peer: Peer) -> None:
        if peer in (peers := self._networks.get(peer.network, {})):
            del peers[peer]
            self._count -= 1
            if not peers:
                del self._networks[peer.network]

    def look_afresh(self) -> None:
        """Who is spare is found once for a batch of arrivals, since that takes milliseconds."""
        self._spare = None

    def _with_more_than(self, held: int) -> Peer:
        """Return the oldest spare connection of the address that has the most of them."""
        if self._spare is None:
            ranked: list[tuple[int, Peer]] = []
            for peers in reversed(self._networks.values()):
                ranked += enumerate((peer for peer in reversed(peers) if peer.is_spare), 1)
            self._spare = sorted(ranked, key=itemgetter(0))
        if not self._spare or self._spare[-1][0] <= held:
            raise ProtocolError("server_full", _FULL)
        return self._spare.pop()[1]
