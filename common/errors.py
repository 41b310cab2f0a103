"""The errors that end a command, and their one line on standard error."""

import os
import sys
from contextlib import suppress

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


def cause(error: OSError) -> str:
    """Say in a few words what went wrong, with a file or with a socket."""
    words = error.strerror or str(error) or type(error).__name__
    if error.errno and words.startswith("Connect call failed"):  # all that asyncio says
        words = os.strerror(error.errno)
    return _WINSOCK.get(error.errno or 0, words).rstrip(".")


def warn(prog: str, message: object) -> None:
    with suppress(BrokenPipeError):  # the exit status must still come out right
        print(f"{prog}: {safe(str(message))}", file=sys.stderr)
