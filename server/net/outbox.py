"""Gather what the peers are sent."""

import asyncio
from typing import Protocol


class _Writer(Protocol):
    def flush(self) -> None: ...


class Outbox:
    """Writes for all peers once in a turn of the loop, which is faster than between moves."""

    def __init__(self) -> None:
        self._peers: list[_Writer] = []

    def add(self, peer: _Writer) -> None:
        if not self._peers:
            asyncio.get_running_loop().call_soon(self._flush)
        self._peers.append(peer)

    def _flush(self) -> None:
        peers, self._peers = self._peers, []
        for peer in peers:
            peer.flush()
