"""Measure two bots from Python, as `poker-match --in-process` does."""

import os
from types import SimpleNamespace

from drawpoker.client.bots.bot import Bot
from drawpoker.client.bots.direct import DirectMatch
from drawpoker.client.bots.loader import BotCrashed, bot_of, load_bot, script_of_its_own
from drawpoker.common.console.exit import BadInput
from drawpoker.common.rules.betting import variant_of
from drawpoker.common.rules.shuffle import shuffle_deck
from drawpoker.common.strategy.score import Outcome, score_legs


def simulate(
    one: object, two: object, *, hands: int = 10_000, game: str = "draw", seed: int | None = None
) -> Outcome:
    """Play mirrored deals with no sockets, and return the outcome from `one`'s side.

    A bot is a built-in name, a file, an `exchange` function, or a module or object with the
    functions of a bot file. Raises IllegalMove, or whatever your functions raise.
    """
    variant_of(game)
    if type(hands) is not int or hands < 1:
        raise ValueError(f"hands must be a whole number, 1 or more, not {hands!r}")
    shuffle_deck(seed)  # to refuse a bad seed
    seed = int.from_bytes(os.urandom(16)) if seed is None else seed
    legs = []
    for pair in ((one, two), (two, one)):
        with script_of_its_own():
            legs.append(leg := DirectMatch([_as_bot(bot, game) for bot in pair], game, seed, 1))
            try:
                leg.play_out((hands + 1) // 2)
            except BotCrashed as crash:
                crash.add_note(crash.trace)
                raise
    return score_legs(legs[0], legs[1])


def _as_bot(bot: object, game: str) -> Bot:
    try:
        if isinstance(bot, str | os.PathLike):
            return load_bot(os.fspath(bot), game)
        holder = bot if hasattr(bot, "exchange") else SimpleNamespace(exchange=bot)
        return bot_of(holder, getattr(bot, "__name__", "a bot"), game)
    except BadInput as error:
        raise ValueError(str(error)) from None
