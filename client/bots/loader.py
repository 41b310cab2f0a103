"""Load a bot by its name or from its author's file, and show its errors as the author's own."""

import os
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from drawpoker.client.bots.bot import Bot, as_list
from drawpoker.client.bots.builtin import BOTS, built_in
from drawpoker.client.bots.script import Script
from drawpoker.client.errors import BotCrashed
from drawpoker.client.messages import BetTurn, Result, Turn
from drawpoker.client.sentences import showdown_text, turn_code, turn_text
from drawpoker.common.errors import BadInput
from drawpoker.common.files import read_python
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.solution.situation import situation_at
from drawpoker.common.text import quoted, safe

Function = Callable[[Any], Any]


def command_in(bot: str) -> str | None:
    """Return the shell command of "cmd:COMMAND", or None for any other kind of bot."""
    if not bot.startswith("cmd:"):
        return None
    if not (command := bot.removeprefix("cmd:").strip()):
        raise BadInput('cmd: needs a command after it, such as "cmd:node bot.js"')
    return command


def check_bot(bot: str) -> None:
    """Refuse what is neither a built-in bot's name nor an existing Python file."""
    if bot in BOTS:
        return
    if not bot.lower().endswith(".py"):
        names = ", ".join(BOTS)
        raise BadInput(f"{quoted(bot, 200)} is not a .py file or a built-in bot ({names})")
    if not os.path.isfile(bot):
        raise BadInput(f"there is no bot file {bot}")


def bot_name(bot: str) -> str:
    return os.path.splitext(os.path.basename(bot))[0]


def load_bot(bot: str, game: str) -> Bot:
    """Raise BadInput or BotCrashed."""
    Script.leave()  # an earlier bot may have changed the working folder
    check_bot(bot)
    return built_in(bot) if bot in BOTS else load_script(Script(bot), bot, game)


def load_script(script: Script, name: str, game: str) -> Bot:
    source = read_python(Path(script.path))

    def run_file(_: None) -> None:
        exec(compile(source, script.path, "exec"), vars(script.module))

    guard = partial(_guarded, script, name)
    guard(run_file)(None)
    return bot_of(script.module, name, game, guard)


def bot_of(holder: object, name: str, game: str, wrap: Callable[[Function], Function]) -> Bot:
    """Take a bot's functions from a module, or from anything else that has them."""
    functions = {
        field.name: wrap(function)
        for field in fields(Bot)
        if callable(function := getattr(holder, field.name, None))
    }
    if "exchange" not in functions:
        raise BadInput(f"{name} has no function exchange(turn)")
    if VARIANTS[game].has_bets and "bet" not in functions:
        raise BadInput(
            f"{name} has no function bet(turn), which the {game} game needs; "
            'it returns "fold", "call" or "raise"'
        )
    return Bot(**functions)


def _guarded(script: Script, name: str, function: Function) -> Function:
    process = os.getpid()

    def call(message: object) -> Any:
        script.enter()
        try:
            answer = as_list(function(message))  # a generator runs the author's code as it is read
        except BaseException as error:
            if os.getpid() != process:
                _end_fork(error)
            if isinstance(error, KeyboardInterrupt):
                raise
            crash = f"{name} raised {type(error).__name__}"
            raise BotCrashed(crash, _trace(script, error, message)) from None
        if os.getpid() != process:
            _end_fork(SystemExit())
        return answer

    return call


def _end_fork(error: BaseException) -> NoReturn:
    """A child that a bot has forked must not come back here, and play a second seat."""
    status = error.code if isinstance(error, SystemExit) else 1
    if not isinstance(error, SystemExit):
        traceback.print_exception(error)
    sys.stdout.flush()
    os._exit(status if isinstance(status, int) else int(status is not None))


def _trace(script: Script, error: BaseException, message: object) -> str:
    """Return the traceback without our frames, and with what led to it. The error stays last."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith("drawpoker."):
        frames = frames.tb_next
    *calls, last = traceback.format_exception(type(error), error, frames)
    notes = _misplaced_file(script.path, error), *_circumstances(message)
    return "".join([*calls, *(f"  {safe(note)}\n" for note in notes if note), last])


def _circumstances(message: object) -> Iterator[str]:
    if isinstance(message, Turn | BetTurn):
        yield f"That was in {turn_text(message)}."
        yield f"For a test: {turn_code(situation_at(message))}"
    elif isinstance(message, Result):
        yield f"That was at the result of hand {message.hand}: {showdown_text(message)}."


def _misplaced_file(path: str, error: BaseException) -> str | None:
    name = error.filename if isinstance(error, FileNotFoundError) else None
    if isinstance(name, str) and os.path.exists(os.path.join(os.path.dirname(path), name)):
        return (
            f"{name} lies beside the bot, not in the working folder. "
            f"Open it as pathlib.Path(__file__).parent / {name!r}."
        )
    return None
