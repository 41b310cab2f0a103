"""A bot at any dealer, on a `Connection`: it comes back after a drop, and checks the shuffle."""

import asyncio
import signal
import sys
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TypeVar

from drawpoker.client import sentences
from drawpoker.client.bots.bot import Bet, Bot, Exchange, ask
from drawpoker.client.errors import ConnectionFailed, IllegalMove, UnfairDeal
from drawpoker.client.messages import (
    Acted,
    BetTurn,
    Drawn,
    End,
    Message,
    Opponent,
    OtherGame,
    Reconnected,
    Reconnecting,
    Refusal,
    Result,
    Start,
    Turn,
    Waiting,
    checked_action,
)
from drawpoker.client.net.connection import Connection
from drawpoker.common.console.progress import ProgressBar
from drawpoker.common.protocol.errors import LATE_CODES
from drawpoker.common.protocol.framing import to_json
from drawpoker.common.rules.betting import variant_of

T = TypeVar("T")
Listener = Callable[[Message], None]


@dataclass(frozen=True)
class JoinRequest:
    """What a player asks of a dealer, besides a name."""

    table: str | None = None
    hands: int | None = None
    game: str = "draw"


class BotLog(AbstractContextManager["BotLog"]):
    """Tells a bot's author what is going on, on standard error."""

    def __init__(self) -> None:
        self.opponent = ""
        self._seat = self._hands = 0
        self._progress = ProgressBar()

    def __exit__(self, *_: object) -> None:
        self._progress.clear()

    def hear(self, message: Message) -> None:
        match message:
            case Result():
                self._progress.show(message.hand, self._hands)
            case Start():
                self.opponent, self._seat = message.opponent, message.seat
                self._hands = message.hands
                if message.seeded:
                    self.say(sentences.SEEDED)
            case Acted(timed_out=True, seat=self._seat):
                self.say(f"Hand {message.hand}: the bot ran out of time to bet.")
            case Drawn(timed_out=True, seat=self._seat):
                self.say(f"Hand {message.hand}: the bot ran out of time and kept all five.")
            case Waiting() | OtherGame() | Opponent() | Reconnecting() | Reconnected():
                if line := sentences.notice(message, self.opponent):
                    self.say(line)

    def say(self, line: str) -> None:
        self._progress.clear()
        print(line, file=sys.stderr, flush=True)


async def run_bot(connection: Connection, bot: Bot, listener: Listener | None) -> End:
    """Play the match that `connection` has joined."""
    while True:
        message = await connection.receive()
        if listener:
            listener(message)
        match message:
            case Turn() | BetTurn():
                await _answer(connection, bot, message)
            case Start() if bot.on_start:
                bot.on_start(message)
            case Result() if bot.on_result:
                bot.on_result(message)
            case Refusal() if message.code not in LATE_CODES:
                raise ConnectionFailed(f"the dealer refused a legal move: {message.message}")
            case End():
                if bot.on_end:
                    bot.on_end(message)
                return message


async def _answer(connection: Connection, bot: Bot, turn: Turn | BetTurn) -> None:
    try:
        move = ask(bot, turn)
    except IllegalMove as illegal:
        if illegal.request:  # the bot may have raised one itself
            connection.send_line(to_json(illegal.request) + "\n")
        raise
    if isinstance(turn, Turn):
        await connection.exchange(turn, move)
    else:
        await connection.bet(turn, checked_action(move))


def play_as_bot(
    connection: Connection,
    bot: Bot,
    name: str,
    request: JoinRequest,
    listener: Listener | None = None,
) -> End:
    """Connect, play one match and close, blocking meanwhile."""

    async def play_one() -> End:
        async with connection:
            await connection.join(name, table=request.table, hands=request.hands, game=request.game)
            return await run_bot(connection, bot, listener)

    connection.is_bot = True
    return blocking(play_one)


def blocking(work: Callable[[], Awaitable[T]]) -> T:
    async def session() -> T:
        # asyncio makes the first Ctrl-C a cancellation, which a bot in a long loop never sees.
        if threading.current_thread() is threading.main_thread() and callable(previous):
            signal.signal(signal.SIGINT, previous)
        return await work()

    previous = signal.getsignal(signal.SIGINT)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as pool:  # a notebook runs a loop of its own
            return pool.submit(asyncio.run, session()).result()
    return asyncio.run(session())


def raise_unless_fair_and_finished(end: End) -> None:
    if end.mismatch:
        raise UnfairDeal(sentences.fairness_line(end))
    if end.reason == "shutdown":
        raise ConnectionFailed("the dealer stopped before the match was over", "shutting_down")


def play(
    exchange: Exchange,
    address: str | None = None,
    *,
    name: str = "bot",
    table: str | None = None,
    hands: int | None = None,
    on_result: Callable[[Result], object] | None = None,
    password: str | None = None,
    tls: bool = False,
    tls_ca: str | None = None,
    quiet: bool = False,
    game: str = "draw",
    bet: Bet | None = None,
    on_start: Callable[[Start], object] | None = None,
    dealer_key: str | None = None,
    encrypt: bool = True,
) -> End:
    """Play one match, calling `exchange(turn)` for the cards to throw away.

    With `game="limit"` it also calls `bet(turn)`, for "fold", "call" or "raise".
    Raises ConnectionFailed, IllegalMove, UnfairDeal, or whatever your functions raise.
    """
    if variant_of(game).has_bets and bet is None:
        raise ValueError(f"the {game} game needs bet=, a function that returns an action")
    connection = Connection(
        address, password=password, tls=tls, tls_ca=tls_ca, dealer_key=dealer_key, encrypt=encrypt
    )
    bot, request = Bot(exchange, bet, on_result, on_start=on_start), JoinRequest(table, hands, game)
    with BotLog() as log:
        end = play_as_bot(connection, bot, name, request, None if quiet else log.hear)
    raise_unless_fair_and_finished(end)
    if not quiet and end.deal != "seeded":  # which was said at the start
        log.say(sentences.fairness_line(end))
    return end
