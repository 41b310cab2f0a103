"""The built-in bots as the kit calls them: with a `Turn` or a `BetTurn`."""

from typing import Any

from drawpoker.client.bots.bot import Bot
from drawpoker.client.messages import BetTurn, Turn
from drawpoker.common.advice_mark import mark_advice
from drawpoker.common.opponents.built_in import STRATEGIES, Strategy
from drawpoker.common.solution.situation import situation_at


def _as_bot(strategy: Strategy) -> Bot:
    def move(turn: Turn | BetTurn) -> Any:
        return strategy(situation_at(turn), turn.hand)

    return Bot(exchange=move, bet=move)


BOTS = {name: _as_bot(strategy) for name, strategy in STRATEGIES.items()}


def built_in(name: str) -> Bot:
    """Return a built-in bot, which has `exchange(turn)` and `bet(turn)`."""
    if not isinstance(name, str) or name not in BOTS:
        raise ValueError(f"the built-in bots are {', '.join(BOTS)}, not {name!r}")
    mark_advice()
    return BOTS[name]
