"""Where the commands start, so that Ctrl-C gives no traceback while Python imports them.

That is why it is here: `server` is the one package whose own import loads nothing.
"""

import os
import signal
from importlib import import_module


def _start(module: str) -> None:
    # Not KeyboardInterrupt: in an import, Python may print that or turn it into another error.
    usual = signal.getsignal(signal.SIGINT)
    if callable(usual):
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    try:
        command = import_module(f"drawpoker.{module}")
    finally:
        signal.signal(signal.SIGINT, usual)
    try:
        command.main()
    except KeyboardInterrupt:  # while it sets up its flags
        raise SystemExit(130) from None


def poker_server() -> None:
    _start("server.cli")


def poker_client() -> None:
    _start("client.cli")


def poker_hand() -> None:
    _start("client.hand.cli")


def poker_match() -> None:
    _start("server.contest.cli")


def poker_replay() -> None:
    _start("server.replay.cli")


def poker_club() -> None:
    _start("server.club.cli")
