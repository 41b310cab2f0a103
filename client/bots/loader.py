"""Load a bot by its name or from its author's file."""

import os
import sys
import traceback
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.bots.kit import Bot
from drawpoker.client.errors import PokerError
from drawpoker.common.console.bot_names import check_bot
from drawpoker.common.console.command import BadInput, cause
from drawpoker.common.console.textfile import encoding_of


class BotCrashed(PokerError):
    """Holds the author's own traceback, without our frames."""

    def __init__(self, path: str, error: BaseException) -> None:
        super().__init__(f"{path} raised {type(error).__name__}")
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename == __file__:
            frames = frames.tb_next
        self.trace = "".join(traceback.format_exception(type(error), error, frames))


def load_bot(bot: str) -> Bot:
    check_bot(bot)
    if bot in BOTS:
        return Bot(BOTS[bot])
    module = _run_file(bot)
    exchange, on_result = getattr(module, "exchange", None), getattr(module, "on_result", None)
    if not callable(exchange):
        raise BadInput(f"{bot} has no function exchange(turn)")
    return Bot(_guarded(bot, exchange), _guarded(bot, on_result) if on_result else None)


def _run_file(path: str) -> ModuleType:
    try:
        with open(path, "rb") as file:
            source: bytes | str = (data := file.read())
    except OSError as error:
        raise BadInput(f"cannot read {path}: {cause(error)}") from None
    if (encoding := encoding_of(data)) != "utf-8-sig":
        source = data.decode(encoding, "replace")  # as Windows PowerShell saves it
    # Under a name of its own, so that a bot called random.py replaces nothing.
    module = sys.modules["__bot__"] = ModuleType("__bot__")
    module.__file__ = os.path.abspath(path)
    sys.path.insert(0, os.path.dirname(module.__file__))
    try:
        exec(compile(source, module.__file__, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise BotCrashed(path, error) from None
    return module


def _guarded(path: str, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def call(argument: object) -> Any:
        try:
            answer = function(argument)
            # A generator runs the author's code as it is read.
            lazy = isinstance(answer, Iterable) and not isinstance(answer, str | list)
            return list(answer) if lazy else answer
        except (Exception, SystemExit) as error:
            raise BotCrashed(path, error) from None

    return call
