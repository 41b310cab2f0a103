"""Keep a socket to the dealer open for as long as its owner needs one."""

import asyncio
import ssl
from collections.abc import Callable

from drawpoker.client.errors import ConnectionFailed
from drawpoker.client.net.dialling import Greeting, NoGreeting, OtherDealer, Silence, dial
from drawpoker.client.net.endpoint import Endpoint
from drawpoker.client.net.line_socket import LineSocket, SocketOwner

GiveUp = Callable[[ConnectionFailed], None]

_SECONDS_TO_WAKE = 0.5
_SECONDS_PAST_GRACE = 1.0


class Reconnector:
    def __init__(
        self,
        endpoint: Endpoint,
        on_line: Callable[[bytes], None],
        on_trouble: Callable[[str], None],
    ) -> None:
        """`on_trouble` gets the reason when the socket is lost or silent."""
        self.features = frozenset[str]()
        self.dealer_key: str | None = None  # which must be the same when we come back
        self.grace = 30.0
        self.socket: LineSocket | None = None
        self._endpoint = endpoint
        self._on_line = on_line
        self._on_trouble = on_trouble
        self._reconnecting: asyncio.Task[None] | None = None

    @property
    def is_reconnecting(self) -> bool:
        return self._reconnecting is not None

    async def open(self, has_secret: bool = False) -> None:
        """Between matches a dealer may have a new key, unless we would tell it a secret."""
        known_key = self.dealer_key if has_secret else None
        for pause in (0.1, 0.3, None):
            try:
                self._take_if_new_enough(await dial(self._endpoint, known_key))
                return
            except NoGreeting:
                if pause is None:
                    raise
                await asyncio.sleep(pause)
            except OSError as error:
                raise ConnectionFailed(self._endpoint.explain(error)) from None

    def send(self, line: str) -> None:
        if self.socket:
            self.socket.send(line)

    def drop(self) -> None:
        socket, self.socket = self.socket, None
        if socket:
            socket.abort()

    async def close(self, gently: bool) -> None:
        self.stop_reconnecting()
        socket, self.socket = self.socket, None
        if socket:
            if not gently:
                socket.abort()
            await socket.close()

    def start_reconnecting(self, greet: Callable[[], None], give_up: GiveUp, why: str) -> None:
        """Dial and `greet` until `stop_reconnecting` says that the dealer has answered.

        `why` is the failure if it turns us away for too long.
        """
        self._reconnecting = asyncio.create_task(self._reconnect(greet, give_up, why))

    def stop_reconnecting(self) -> None:
        if self._reconnecting:
            self._reconnecting.cancel()
            self._reconnecting = None

    def _take_if_new_enough(self, greeting: Greeting) -> None:
        if "features" not in greeting.hello:  # 1.0.0, which would seat a player of limit at draw
            greeting.socket.abort()
            raise ConnectionFailed(
                f"the dealer at {self._endpoint} is too old for this client; "
                "upgrade drawpoker on the dealer's machine"
            )
        self._take(greeting)

    def _take(self, greeting: Greeting) -> None:
        socket, hello, self.dealer_key = greeting
        names = hello["features"] if type(hello.get("features")) is list else ()
        self.socket, self.features = socket, frozenset(name for name in names if type(name) is str)
        if (seconds := hello["restart_seconds"] or hello["grace"]) is not None:
            self.grace = seconds
        socket.hand_to(SocketOwner(self._heard, self._silent, self._lost))

    async def _reconnect(self, greet: Callable[[], None], give_up: GiveUp, why: str) -> None:
        # A paused or sleeping dealer holds the seat however long that lasts, so only the time
        # in which its machine turns us away counts against the grace.
        pause, turned_away = 0.05, 0.0
        while turned_away <= self.grace + _SECONDS_PAST_GRACE:
            try:
                await self._try_once(greet)
                turned_away += pause
            except Silence:
                pass
            except OtherDealer as other:
                why = str(other)
                break
            except (ConnectionFailed, ConnectionError, ssl.SSLError):
                turned_away += 0 if self.socket else pause
            except OSError:
                pass
            await asyncio.sleep(pause)
            pause = min(2 * pause, 2)
        self._reconnecting = None
        give_up(ConnectionFailed(why))

    async def _try_once(self, greet: Callable[[], None]) -> None:
        greeting = await dial(self._endpoint, self.dealer_key)
        socket = greeting.socket
        silent = self.socket  # it stays open meanwhile: with no grace, closing it would forfeit
        try:
            if silent:
                await asyncio.sleep(_SECONDS_TO_WAKE)  # a dealer that wakes answers there too
            self._take(greeting)
            greet()
            await socket.closed.wait()
        finally:
            for unused in {socket, silent} - {self.socket}:
                if unused:
                    unused.abort()

    def _heard(self, source: LineSocket, line: bytes) -> None:
        if source is self.socket:
            self._on_line(line)

    def _silent(self, source: LineSocket) -> None:
        if source is self.socket:
            self._on_trouble("the dealer has gone silent")

    def _lost(self, source: LineSocket) -> None:
        if source is self.socket:
            self.socket = None
            self._on_trouble("the connection was lost")
