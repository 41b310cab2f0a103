"""Run a command, and turn however it ends into an exit status."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Callable
from typing import Any, NoReturn, TextIO

from drawpoker.common.console.terminal import is_terminal
from drawpoker.common.errors import Failure, cause, warn


class PipeWriter(io.FileIO):
    """Raises BrokenPipeError when the reader has gone, which Windows reports as EINVAL."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise


def _telling_of_broken_pipes(stream: TextIO) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper) or is_terminal(stream):
        return stream
    return io.TextIOWrapper(
        io.BufferedWriter(PipeWriter(stream.fileno(), "w", closefd=False)),
        stream.encoding,
        stream.errors,
        line_buffering=stream.line_buffering or stream.write_through,
    )


def run(parser: argparse.ArgumentParser, body: Callable[[argparse.Namespace], int]) -> NoReturn:
    run_as(parser.prog, lambda: body(parser.parse_intermixed_args()))


def run_as(prog: str, body: Callable[[], int]) -> NoReturn:
    """Run a command and exit with its status."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if sys.platform == "win32":
        sys.stdout, sys.stderr = map(_telling_of_broken_pipes, (sys.stdout, sys.stderr))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    status = 0
    try:
        status = body()
        sys.stdout.flush()
    except Failure as failure:
        failure.report(prog)
        status = failure.status
    except KeyboardInterrupt:
        print(file=sys.stderr)
        status = 130
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            warn(prog, cause(error))
            status = 1
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
