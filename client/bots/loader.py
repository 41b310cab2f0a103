"""Load a bot by its name or from its author's file."""

import importlib.util
import os
import sys
import traceback
from collections.abc import Callable, Iterable
from itertools import islice
from types import ModuleType
from typing import Any

from drawpoker.client.bots.answers import MOST_ITEMS, situation
from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.bots.kit import Bot
from drawpoker.client.errors import PokerError
from drawpoker.client.messages import BetTurn, Result, Turn
from drawpoker.common.console.bot_names import bot_name, check_bot
from drawpoker.common.console.command import BadInput, cause
from drawpoker.common.console.textfile import encoding_of
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.cards import code_line
from drawpoker.common.text import safe


class BotCrashed(PokerError):
    """Holds the author's own traceback, without our frames, and what led to it."""

    def __init__(self, path: str, error: BaseException, message: object = None) -> None:
        super().__init__(f"{path} raised {type(error).__name__}")
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename == __file__:
            frames = frames.tb_next
        self.trace = "".join(traceback.format_exception(type(error), error, frames))
        for note in (_misplaced_file(path, error), _situation(message)):
            self.trace += f"{safe(note)}\n" if note else ""


def _situation(message: object) -> str | None:
    if isinstance(message, Turn | BetTurn):
        return f"That was in {situation(message)}."
    if isinstance(message, Result):
        mine, theirs = (
            code_line(h.cards) or "hidden cards" for h in (message.mine, message.theirs)
        )
        return f"That was at the result of hand {message.hand}: {mine} against {theirs}."
    return None


def _misplaced_file(path: str, error: BaseException) -> str | None:
    name = error.filename if isinstance(error, FileNotFoundError) else None
    if isinstance(name, str) and os.path.exists(os.path.join(os.path.dirname(path), name)):
        return (
            f"{name} lies beside the bot, not in the working folder. "
            f"Open it as pathlib.Path(__file__).parent / {name!r}."
        )
    return None


def load_bot(bot: str, game: str) -> Bot:
    check_bot(bot)
    if bot in BOTS:
        return BOTS[bot]
    module = _run_file(bot)
    exchange, on_result, bet = (
        getattr(module, name, None) for name in ("exchange", "on_result", "bet")
    )
    if not callable(exchange):
        raise BadInput(f"{bot} has no function exchange(turn)")
    if VARIANTS[game].has_bets and not callable(bet):
        raise BadInput(
            f"{bot} has no function bet(turn), which --game {game} needs; "
            'it returns "fold", "call" or "raise"'
        )
    return Bot(
        _guarded(bot, exchange),
        _guarded(bot, on_result) if on_result else None,
        _guarded(bot, bet) if callable(bet) else None,
    )


def _run_file(path: str) -> ModuleType:
    try:
        with open(path, "rb") as file:
            source: bytes | str = (data := file.read())
    except OSError as error:
        raise BadInput(f"cannot read {path}: {cause(error)}") from None
    if (encoding := encoding_of(data)) != "utf-8-sig":
        source = data.decode(encoding, "replace")  # as Windows PowerShell saves it
    module = _as_script(os.path.abspath(path))
    try:
        exec(compile(source, os.path.abspath(path), "exec"), vars(module))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise BotCrashed(path, error) from None
    return module


def _as_script(path: str) -> ModuleType:
    """Return a module that finds all as `python FILE` would, but for `__name__`."""
    name = bot_name(path)
    # Pickles and child processes find a module by its name. But a bot called random.py must
    # replace nothing, and takes the name that multiprocessing gives to a script.
    if "." in name or name in sys.modules or importlib.util.find_spec(name):
        name = "__mp_main__"
    module = ModuleType(name)
    module.__file__ = path
    # Pickles name it __main__ if `python FILE` saved them, and __bot__ if release 1.0 did.
    sys.modules.update(dict.fromkeys((name, "__main__", "__bot__"), module))
    sys.path.insert(0, os.path.dirname(path))
    sys.argv = [path]
    return module


def _guarded(path: str, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def call(message: object) -> Any:
        try:
            answer = function(message)
            # A generator runs the author's code as it is read.
            lazy = isinstance(answer, Iterable) and not isinstance(answer, str | list)
            return list(islice(answer, MOST_ITEMS)) if lazy else answer
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise BotCrashed(path, error, message) from None

    return call
