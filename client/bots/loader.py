"""Load a bot by its name or from its author's file."""

import importlib.util
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from itertools import islice
from types import ModuleType
from typing import Any

from drawpoker.client.bots.answers import MOST_ITEMS, situation
from drawpoker.client.bots.bot import Bot
from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.errors import PokerError
from drawpoker.client.messages import BetTurn, Result, Turn
from drawpoker.common.console.bot_names import bot_name, check_bot
from drawpoker.common.console.exit import BadInput, cause
from drawpoker.common.console.textfile import encoding_of
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.cards import code_line
from drawpoker.common.text import safe

_loaded: list[tuple[str, set[str]]] = []  # the last bot's folder, and the modules before it


class BotCrashed(PokerError):
    """Holds the author's own traceback, without our frames, and what led to it."""

    def __init__(self, path: str, error: BaseException, message: object = None) -> None:
        super().__init__(f"{path} raised {type(error).__name__}")
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename == __file__:
            frames = frames.tb_next
        self.trace = "".join(traceback.format_exception(type(error), error, frames))
        for note in (_misplaced_file(path, error), _circumstances(message)):
            self.trace += f"{safe(note)}\n" if note else ""


def _circumstances(message: object) -> str | None:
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
    plain = bot_of(module, bot, game)
    guarded = {name: _guarded(bot, module, hook) for name, hook in vars(plain).items() if hook}
    return Bot(**guarded)


def bot_of(holder: object, name: str, game: str) -> Bot:
    """Take a bot's functions from a module, or from anything else that has them."""
    exchange, on_result, bet, on_end = (
        hook if callable(hook := getattr(holder, field.name, None)) else None
        for field in fields(Bot)
    )
    if not exchange:
        raise BadInput(f"{name} has no function exchange(turn)")
    if VARIANTS[game].has_bets and not bet:
        raise BadInput(
            f"{name} has no function bet(turn), which the {game} game needs; "
            'it returns "fold", "call" or "raise"'
        )
    return Bot(exchange, on_result, bet, on_end)


@contextmanager
def script_of_its_own() -> Iterator[None]:
    """Undo what loading bot files does to the program that we are part of."""
    argv, main = sys.argv, sys.modules["__main__"]
    try:
        yield
    finally:
        _forget_last_bot()
        sys.argv, sys.modules["__main__"] = argv, main


def _forget_last_bot() -> None:
    """Two bots in one process may each have a neighbour of the same name."""
    if _loaded:
        folder, before = _loaded.pop()
        for name in set(sys.modules) - before:
            path = getattr(sys.modules[name], "__file__", None) or ""
            top = os.path.join(folder, name.partition(".")[0])
            if path == f"{top}.py" or path.startswith(top + os.sep):
                del sys.modules[name]
        with suppress(ValueError):  # last, where its late imports still find it
            sys.path.append(sys.path.pop(sys.path.index(folder)))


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
    _forget_last_bot()
    _loaded.append((os.path.dirname(path), set(sys.modules)))
    name = bot_name(path)
    # Pickles and child processes find a module by its name. But a bot called random.py must
    # replace nothing, and takes the name that multiprocessing gives to a script.
    taken = "." in name or name in sys.modules
    if taken or ((other := importlib.util.find_spec(name)) and other.origin != path):
        name = "__mp_main__"
    module = ModuleType(name)
    module.__file__ = path
    # Pickles name it __main__ if `python FILE` saved them, and __bot__ if release 1.0 did.
    sys.modules.update(dict.fromkeys((name, "__main__", "__bot__"), module))
    sys.path.insert(0, os.path.dirname(path))
    sys.argv = [path]
    return module


def _guarded(path: str, module: ModuleType, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def call(message: object) -> Any:
        sys.modules["__main__"] = module  # another bot may share this process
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
