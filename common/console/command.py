"""Run a command: its error lines and exit codes."""

import argparse
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from drawpoker.common.text import safe


class Failure(Exception):
    """Ends a command with one line on standard error."""

    status = 1


class BadInput(Failure):
    status = 2


def cause(error: OSError) -> str:
    return (error.strerror or str(error) or type(error).__name__).rstrip(".")


def warn(prog: str, message: object) -> None:
    with suppress(BrokenPipeError):  # the exit status must still come out right
        print(f"{prog}: {safe(str(message))}", file=sys.stderr)


def run(parser: argparse.ArgumentParser, body: Callable[[argparse.Namespace], int]) -> NoReturn:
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
