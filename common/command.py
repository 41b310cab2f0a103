"""What the five commands share: arguments, error lines and exit codes."""

import argparse
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from drawpoker.common.protocol import check_label
from drawpoker.common.text import quoted, safe
from drawpoker.common.version import __version__

# Here because poker-match names the client's bots without importing the client.
BUILT_IN_BOTS = ("pat", "random", "textbook", "expert")


class Failure(Exception):
    """Ends a command with one line on standard error."""

    status = 1


class BadInput(Failure):
    status = 2


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, examples: str) -> None:
        super().__init__(
            prog=prog,
            description=description,
            epilog="examples:\n" + examples,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # or each new flag could break a script's abbreviation
        )
        self.add_argument("--version", action="version", version=f"{prog} {__version__}")

    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message} (see --help)")


def whole(least: int, most: int | None = None) -> Callable[[str], int]:
    """Return an argument type for a whole number in a range."""

    def parse(text: str) -> int:
        try:
            number = int(text)
        except ValueError:
            number = least - 1
        if number < least or (most is not None and number > most):
            span = f", {least} or more" if most is None else f" from {least} to {most}"
            raise argparse.ArgumentTypeError(f"{quoted(text)} is not a whole number{span}")
        return number

    return parse


def seconds(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = -1
    if not 0 <= number <= 1_000_000:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not seconds, from 0 to 1000000")
    return int(number) if number == int(number) else number


def label(limit: int) -> Callable[[str], str]:
    def parse(text: str) -> str:
        try:
            return check_label(text, limit)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse


def check_bot(bot: str) -> None:
    """Refuse what is neither a built-in bot's name nor an existing Python file."""
    if bot in BUILT_IN_BOTS:
        return
    if not bot.lower().endswith(".py"):
        names = ", ".join(BUILT_IN_BOTS)
        raise BadInput(f"{quoted(bot, 200)} is not a .py file or a built-in bot ({names})")
    if not os.path.isfile(bot):
        raise BadInput(f"there is no bot file {bot}")


def bot_name(bot: str) -> str:
    return os.path.splitext(os.path.basename(bot))[0]


def python_command(module: str) -> list[str]:
    """Return how to start one of our modules. -P keeps a user's random.py off its path."""
    return [sys.executable, "-P", "-m", f"drawpoker.{module}"]


def cause(error: OSError) -> str:
    return (error.strerror or str(error) or type(error).__name__).rstrip(".")


def warn(prog: str, message: object) -> None:
    with suppress(BrokenPipeError):  # the exit status must still come out right
        print(f"{prog}: {safe(str(message))}", file=sys.stderr)


def run(parser: Parser, body: Callable[[argparse.Namespace], int]) -> NoReturn:
    """Run a command and exit with its status."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    status = 0
    try:
        status = body(parser.parse_intermixed_args())
        sys.stdout.flush()
    except Failure as failure:
        warn(parser.prog, failure)
        status = failure.status
    except KeyboardInterrupt:
        print(file=sys.stderr)
        status = 130
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            warn(parser.prog, cause(error))
            status = 1
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
