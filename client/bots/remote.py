"""Play a match with a function."""

import asyncio
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from drawpoker.client import sentences
from drawpoker.client.bots.answers import illegal_move, listed_cards, refused_line
from drawpoker.client.bots.bot import Bet, Bot, Exchange
from drawpoker.client.errors import ConnectionFailed, UnfairDeal
from drawpoker.client.messages import Acted, BetTurn, Deal, Drawn, End, Refusal, Result, Start, Turn
from drawpoker.client.net.connection import Connection
from drawpoker.common.console.progress import Progress
from drawpoker.common.protocol.errors import LATE_CODES
from drawpoker.common.rules.betting import variant_of


@dataclass(frozen=True)
class JoinRequest:
    """What a player asks of a dealer, besides a name."""

    table: str | None = None
    hands: int | None = None
    game: str = "draw"


class BotLog:
    """Tells a bot's author what is going on, on standard error."""

    def __init__(self) -> None:
        self.start: Start | None = None
        self.progress = Progress()

    def say(self, line: str) -> None:
        self.progress.clear()
        print(line, file=sys.stderr, flush=True)


async def _run_bot(connection: Connection, bot: Bot, log: BotLog | None) -> End:
    """Play the match that `connection` has joined."""
    start = None
    asked: tuple[Turn | BetTurn, object] | None = None
    async for message in connection:
        if type(message) is Turn:
            asked = message, await _move(connection, message, bot.exchange(message))
        elif type(message) is BetTurn and bot.bet:
            asked = message, await _move(connection, message, bot.bet(message))
        elif type(message) is Acted:
            if log and start and message.timed_out and message.seat == start.seat:
                log.say(f"Hand {message.hand}: the bot ran out of time to bet.")
        elif type(message) is Result:
            if bot.on_result:
                bot.on_result(message)
            if log and start:
                log.progress.show(message.hand, start.hands)
        elif type(message) is Drawn:
            if log and message.timed_out and message.cards:
                log.say(f"Hand {message.hand}: the bot ran out of time and kept all five.")
        elif type(message) is Deal:
            continue
        elif type(message) is Start:
            start = message
            if log:
                log.start = start
        elif type(message) is Refusal:
            if asked and message.code not in LATE_CODES:
                raise illegal_move(*asked, message.message)
        elif type(message) is End:
            end = message
            if bot.on_end:
                bot.on_end(end)
        elif log and (line := sentences.notice(message, start.opponent if start else "")):
            log.say(line)
    return end


async def _move(connection: Connection, turn: Turn | BetTurn, answer: Any) -> object:
    """Send a bot's answer, and return it in a form that can be shown again."""
    try:
        if isinstance(turn, BetTurn):
            await connection.bet(turn, answer)
        else:
            await connection.exchange(turn, answer := listed_cards(answer))
    except ValueError as error:
        connection.send_line(refused_line(turn, answer))
        raise illegal_move(turn, answer, error) from None
    return answer


def play_as_bot(
    connection: Connection,
    bot: Bot,
    name: str,
    request: JoinRequest,
    log: BotLog | None,
) -> End:
    """Connect, play one match and close, blocking meanwhile."""

    async def session() -> End:
        # asyncio makes the first Ctrl-C a cancellation, which a bot in a long loop never sees.
        if threading.current_thread() is threading.main_thread() and callable(previous):
            signal.signal(signal.SIGINT, previous)
        try:
            async with connection:
                await connection.join(
                    name, table=request.table, hands=request.hands, game=request.game
                )
                return await _run_bot(connection, bot, log)
        finally:
            if log:
                log.progress.clear()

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
) -> End:
    """Play one match, calling `exchange(turn)` for the cards to throw away.

    With `game="limit"` it also calls `bet(turn)`, for "fold", "call" or "raise".
    Raises ConnectionFailed, IllegalMove, UnfairDeal, or whatever your functions raise.
    """
    if variant_of(game).has_bets and bet is None:
        raise ValueError(f"the {game} game needs bet=, a function that returns an action")
    connection = Connection(address, password=password, tls=tls, tls_ca=tls_ca)
    log = None if quiet else BotLog()
    end = play_as_bot(
        connection, Bot(exchange, on_result, bet), name, JoinRequest(table, hands, game), log
    )
    raise_unless_fair_and_finished(end)
    if log:
        log.say(sentences.fairness_line(end))
    return end
