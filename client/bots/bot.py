"""What a bot is made of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from drawpoker.client.messages import BetTurn, End, Result, Turn

Exchange = Callable[[Turn], Iterable[int | str]]
Bet = Callable[[BetTurn], str]


@dataclass(frozen=True)
class Bot:
    exchange: Exchange
    on_result: Callable[[Result], object] | None = None
    bet: Bet | None = None
    on_end: Callable[[End], object] | None = None
