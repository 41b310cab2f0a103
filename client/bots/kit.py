"""Play a match with a function."""

import asyncio
import reprlib
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

from drawpoker.client import words
from drawpoker.client.errors import ConnectionFailed, IllegalMove, UnfairDeal
from drawpoker.client.messages import Deal, Drawn, End, Refusal, Result, Start, Turn
from drawpoker.client.net.connection import Connection
from drawpoker.common.console.progress import Progress
from drawpoker.common.protocol.errors import LATE_CODES
from drawpoker.common.protocol.framing import encode
from drawpoker.common.rules.cards import code_line, split_cards

MOST_ITEMS = 53  # read from an answer; a generator may never end

Exchange = Callable[[Turn], Iterable[int | str]]


@dataclass(frozen=True)
class Bot:
    exchange: Exchange
    on_result: Callable[[Result], object] | None = None


class Narrator:
    """Tells a bot's author what is going on, on standard error."""

    def __init__(self) -> None:
        self.start: Start | None = None
        self.progress = Progress()

    def say(self, line: str) -> None:
        self.progress.clear()
        print(line, file=sys.stderr, flush=True)


async def _run_bot(connection: Connection, bot: Bot, narrator: Narrator | None) -> End:
    """Play the match that `connection` has joined."""
    start, asked = None, None
    async for message in connection:
        if type(message) is Turn:
            asked = message, await _move(connection, message, bot.exchange(message))
        elif type(message) is Result:
            if bot.on_result:
                bot.on_result(message)
            if narrator and start:
                narrator.progress.show(message.hand, start.hands)
        elif type(message) is Drawn:
            if narrator and message.timed_out and message.cards:
                narrator.say(f"Hand {message.hand}: the bot ran out of time and kept all five.")
        elif type(message) is Deal:
            continue
        elif type(message) is Start:
            start = message
            if narrator:
                narrator.start = start
        elif type(message) is Refusal:
            if asked and message.code not in LATE_CODES:
                raise _illegal(*asked, message.message)
        elif type(message) is End:
            end = message
        elif narrator and (line := words.notice(message, start.opponent if start else "")):
            narrator.say(line)
    return end


async def _move(connection: Connection, turn: Turn, answer: object) -> object:
    """Send a bot's answer, and return it in a form that can be shown again."""
    try:
        if not isinstance(answer, Iterable):
            raise ValueError("return a list of the cards to throw away; [] keeps all five")
        cards: list[int | str] = [
            *islice(split_cards(answer) if isinstance(answer, str) else answer, MOST_ITEMS)
        ]
        await connection.exchange(turn, cards)
    except ValueError as error:
        # The dealer gets it all the same, since it is the one that counts illegal moves.
        connection.send_line(encode("exchange", hand=turn.hand, discard=_shown(answer)))
        raise _illegal(turn, answer, error) from None
    return cards


def _shown(answer: object) -> str:
    try:
        return reprlib.repr(answer)
    except ValueError:  # a number too long to print
        return type(answer).__name__


def _illegal(turn: Turn, answer: object, why: object) -> IllegalMove:
    if isinstance(answer, list) and answer and all(type(n) is int and n <= 5 for n in answer):
        why = f"{why} (a number means a card from 0 to 51, not a position)"
    return IllegalMove(
        f"illegal move in hand {turn.hand}: holding {code_line(turn.cards)}, "
        f"exchange() returned {_shown(answer)}: {why}"
    )


def play_as_bot(
    connection: Connection,
    bot: Bot,
    name: str,
    table: str | None,
    hands: int | None,
    narrator: Narrator | None,
) -> End:
    """Connect, play one match and close, blocking meanwhile."""

    async def session() -> End:
        # asyncio makes the first Ctrl-C a cancellation, which a bot in a long loop never sees.
        if threading.current_thread() is threading.main_thread() and callable(previous):
            signal.signal(signal.SIGINT, previous)
        try:
            async with connection:
                await connection.join(name, table=table, hands=hands)
                return await _run_bot(connection, bot, narrator)
        finally:
            if narrator:
                narrator.progress.clear()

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
        raise UnfairDeal(words.fairness_line(end))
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
) -> End:
    """Play one match, calling `exchange(turn)` for the cards to throw away.

    Raises ConnectionFailed, IllegalMove, UnfairDeal, or whatever your functions raise.
    """
    connection = Connection(address, password=password, tls=tls, tls_ca=tls_ca)
    narrator = None if quiet else Narrator()
    end = play_as_bot(connection, Bot(exchange, on_result), name, table, hands, narrator)
    raise_unless_fair_and_finished(end)
    if narrator:
        narrator.say(words.fairness_line(end))
    return end
