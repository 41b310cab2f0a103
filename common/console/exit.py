"""Run a command: its error lines and exit codes."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn, TextIO

from drawpoker.common.console.terminal import is_terminal
from drawpoker.common.text import safe

# Windows' C library has no words for Winsock's errors, and its own are sometimes missing.
_WINSOCK = {
    10013: "Permission denied",
    10024: "Too many open files",
    10047: "Address family not supported by protocol",
    10048: "Address already in use",
    10049: "Cannot assign requested address",
    10050: "Network is down",
    10051: "Network is unreachable",
    10053: "Software caused connection abort",
    10054: "Connection reset by peer",
    10055: "No buffer space available",
    10060: "Connection timed out",
    10061: "Connection refused",
    10064: "Host is down",
    10065: "No route to host",
    11001: "Name or service not known",
    11002: "Temporary failure in name resolution",
}


class Failure(Exception):
    """Ends a command with one line on standard error."""

    status = 1

    def report(self, prog: str) -> None:
        warn(prog, self)


class BadInput(Failure):
    status = 2


class PipeWriter(io.FileIO):
    """Raises BrokenPipeError when the reader has gone, which Windows reports as EINVAL."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise


def cause(error: OSError) -> str:
    """Say in a few words what went wrong, with a file or with a socket."""
    words = error.strerror or str(error) or type(error).__name__
    if error.errno and words.startswith("Connect call failed"):  # all that asyncio says
        words = os.strerror(error.errno)
    return _WINSOCK.get(error.errno or 0, words).rstrip(".")


def warn(prog: str, message: object) -> None:
    with suppress(BrokenPipeError):  # the exit status must still come out right
        print(f"{prog}: {safe(str(message))}", file=sys.stderr)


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
