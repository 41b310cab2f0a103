"""Keep a board or a match up to date from the dealer, on the screen or as a log."""

import argparse
import asyncio
import os
from collections import deque

from drawpoker.client.errors import ConnectionFailed
from drawpoker.client.net.dialling import failure_of
from drawpoker.client.net.endpoint import Endpoint, find_endpoint
from drawpoker.client.net.line_socket import MAX_DEALER_LINE
from drawpoker.client.net.reconnector import Reconnector
from drawpoker.client.screen.colour import BAND, colour
from drawpoker.client.screen.display import Display, has_screen
from drawpoker.client.watch.board import Board
from drawpoker.client.watch.match_view import MatchView
from drawpoker.common.console.columns import spread
from drawpoker.common.errors import BadInput
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.fields import MALFORMED
from drawpoker.common.protocol.framing import decode, to_json
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.tasks import race

_SECONDS_BETWEEN_BOARDS = 1
_SECONDS_BETWEEN_PAINTS = 0.1
_MOST_UNPRINTED = 100_000


class Spectator:
    def __init__(self, endpoint: Endpoint, password: str | None, number: int | None) -> None:
        """`number` is the match to follow, or None for the board."""
        self._endpoint = endpoint
        self._password = password
        self._view = Board() if number is None else MatchView(number)
        self._reconnector = Reconnector(endpoint, self._on_line, self._on_trouble)
        self._failure: ConnectionFailed | None = None
        self._unprinted: deque[str] = deque(maxlen=_MOST_UNPRINTED)
        self._last_news = ""

    async def run(self, on_screen: bool) -> None:
        await self._reconnector.open()
        try:
            self._ask()
            await race(self._paint() if on_screen else self._print(), self._ask_again())
        finally:
            await self._reconnector.close(gently=False)

    async def _paint(self) -> None:
        with Display(lambda: self._last_news and f"{self._last_news}\n") as display:
            while not {"q", "Q", "escape", "end"} & set(
                await display.keys(_SECONDS_BETWEEN_PAINTS)
            ):
                if self._failure and not self._view.is_over:
                    raise self._failure
                width, height = display.size
                state = (
                    "Reconnecting..." if self._reconnector.is_reconnecting else str(self._endpoint)
                )
                foot = colour(spread(f" {state}", "q quits ", width), BAND)
                rows = self._view.lines(width, height, display.style)
                display.paint([*rows[: height - 1], *[""] * (height - 1 - len(rows)), foot])

    async def _print(self) -> None:
        while not self._view.is_over and not self._failure:
            await asyncio.sleep(_SECONDS_BETWEEN_PAINTS)
            while self._unprinted:
                print(self._unprinted.popleft(), flush=True)
        if not self._view.is_over and self._failure:
            raise self._failure

    async def _ask_again(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_BOARDS)
            if isinstance(self._view, Board):
                self._ask()

    def _ask(self) -> None:
        requests = [self._view.request()]
        if isinstance(self._view, Board) and "club" in self._reconnector.features:
            requests[:0] = [{"type": "top", "game": game} for game in VARIANTS]
        for request in requests:
            self._reconnector.send(to_json({**request, "password": self._password}) + "\n")

    def _on_trouble(self, reason: str) -> None:
        if not (self._reconnector.is_reconnecting or self._failure or self._view.is_over):
            self._reconnector.start_reconnecting(self._ask, self._fail, reason)

    def _fail(self, failure: ConnectionFailed) -> None:
        self._failure = self._failure or failure

    def _on_line(self, line: bytes) -> None:
        self._reconnector.stop_reconnecting()
        try:
            fields = decode(line, MAX_DEALER_LINE)
            if fields and fields["type"] == "error":
                self._fail(failure_of(fields))
            elif fields and (news := self._view.take(fields)):
                self._last_news = news
                self._unprinted.append(news)
        except (ProtocolError, *MALFORMED):
            self._fail(ConnectionFailed(f"{self._endpoint} broke the protocol"))


def run_spectator(args: argparse.Namespace) -> int:
    try:
        endpoint = find_endpoint(args.address, args.tls, args.tls_ca, args.dealer_key, args.encrypt)
        number = int(args.watch) if args.watch else None
    except ValueError as error:
        raise BadInput(str(error)) from None
    spectator = Spectator(endpoint, args.password or os.environ.get("POKER_PASSWORD"), number)
    asyncio.run(spectator.run(has_screen() and not args.plain))
    return 0
