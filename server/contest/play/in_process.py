"""The process that plays one leg for --in-process, whole and in order.

It reads a `Leg`. It sends its `Hands` now and then, and goes on only if they are answered. It
sends a `LegResult` when the match ends, and again after the bots' last hooks. Text is a warning
that the wire may differ, and a `Failure` says why it cannot give the wire's result at all.
"""

import atexit
import io
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from time import monotonic
from typing import Any, BinaryIO, TextIO

from drawpoker.client.bots.bot import Bot
from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.bots.loader import load_script
from drawpoker.client.bots.local import play_locally
from drawpoker.client.bots.script import Script
from drawpoker.client.errors import BotCrashed, IllegalMove
from drawpoker.common.errors import Failure
from drawpoker.common.match.events import HandEnded, MatchEnded
from drawpoker.common.process.output import Output
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.server.contest.legs import Fault, Leg
from drawpoker.server.contest.play.referee import Referee
from drawpoker.server.play.requests import read_move

NO_DEALER = "(--in-process has no dealer)"  # as POKER_ADDRESS, which it is not fit to be
_SECONDS_BETWEEN_NEWS = 0.05


def as_line(message: object) -> bytes:
    return pickle.dumps(message).hex().encode() + b"\n"


def from_line(line: bytes) -> Any:
    return pickle.loads(bytes.fromhex(line.decode()))


def authors_of(leg: Leg) -> str:
    """Name the bots that are not built in."""
    names = sorted(entry.name for entry in leg.entries if entry.bot not in BOTS)
    return " and ".join(names or leg.names)


class _Stream(io.FileIO):
    """Standard output or error, for one bot: what Python writes goes to its `Output`."""

    def __init__(self, stream: int, output: Output) -> None:
        super().__init__(stream, "w", closefd=False)
        self._output = output

    def write(self, data: Any, /) -> int:
        self._output.add(self.fileno(), bytes(data))
        return len(data)


def _text_stream(like: TextIO, output: Output) -> TextIO:
    stream = _Stream(like.fileno(), output)
    return io.TextIOWrapper(stream, like.encoding, like.errors, write_through=True)


class _Worker:
    def __init__(self, requests: BinaryIO, results: BinaryIO) -> None:
        self._requests = requests
        self._results = results
        self._leg: Leg = from_line(requests.readline())
        leg = self._leg
        self._match = leg.new_match()
        self._referee = Referee(leg)
        self._outputs = {seat: Output() for seat in (1, 2)}
        self._errors: dict[int, TextIO] = {}
        self._statuses: dict[int, int] = {}  # with which a bot's own process would have exited
        self._scripts: list[Script] = []

    def run(self) -> None:
        environment = dict(os.environ)
        bots = [bot for seat in (1, 2) if (bot := self._load(seat))]
        if len(bots) == 2:
            self._play(bots)
        else:
            self._referee.walk_over()
            self._send_result()
        if len(self._scripts) == 2:
            one, two = self._scripts
            shared = sorted(one.packages() & two.packages())
            self._warn_of(shared if dict(os.environ) == environment else [*shared, "os.environ"])
        self._send_result()

    def send(self, message: object) -> None:
        self._results.write(as_line(message))
        self._results.flush()

    def _load(self, seat: int) -> Bot | None:
        name, output = self._leg.entries[seat - 1].bot or "", self._outputs[seat]
        if name in BOTS:
            return BOTS[name]
        Script.leave()
        self._errors[seat] = _text_stream(sys.stderr, output)
        script = Script(name, (_text_stream(sys.stdout, output), self._errors[seat]))
        self._scripts.append(script)
        try:
            return load_script(script, name, self._leg.game)
        except Failure as error:
            self._on_fault(seat, error)
            self._referee.blame(seat, Fault.EXITED)
            return None
        finally:
            atexit.register(script.enter)  # it runs before those that the bot has registered

    def _play(self, bots: list[Bot]) -> None:
        match, referee, sent = self._match, self._referee, 0
        dealt_at = sent_at = monotonic()
        for event in play_locally(match, bots, self._on_fault):
            referee.observe(match.terms, event)
            if isinstance(event, HandEnded):
                now = monotonic()
                if now - dealt_at > self._leg.turn_seconds:
                    self._warn_of_the_clock()
                if now - sent_at > _SECONDS_BETWEEN_NEWS and not match.ending:
                    self.send(referee.hands.part(sent))
                    if not self._requests.readline():
                        match.abandon()
                        referee.stop()
                        self._send_result()
                    sent, sent_at = len(referee.hands), (now := monotonic())
                dealt_at = now
            elif isinstance(event, MatchEnded):
                self._send_result()

    def _on_fault(self, seat: int, error: Failure) -> None:
        """Do what the bot's own process, and the dealer, would."""
        if isinstance(error, BotCrashed) and NO_DEALER in error.trace:
            name = self._leg.names[seat - 1]
            raise Failure(f"{name} connects to the dealer itself; leave out --in-process")
        if isinstance(error, IllegalMove) and error.request:
            try:
                read_move(error.request)(self._match, seat)
            except ProtocolError as refusal:
                self._referee.refused(seat, refusal)
        with redirect_stderr(self._errors[seat]):
            error.report("poker-client")
        self._statuses[seat] = error.status

    def _send_result(self) -> None:
        for seat, output in self._outputs.items():
            self._referee.add_exit(seat, self._statuses.get(seat), output)
        self.send(self._referee.result())

    def _warn_of(self, shared: list[str]) -> None:
        if shared:
            self.send(
                f"{authors_of(self._leg)} shared {' and '.join(shared)}, so a seed or a setting "
                "of one may have reached the other; leave out --in-process to keep them apart"
            )

    def _warn_of_the_clock(self) -> None:
        self.send(
            f"{authors_of(self._leg)} took over {self._leg.turn_seconds:g} s for a hand. "
            "--in-process has no clock, but without it a move that long is a time-out"
        )


@contextmanager
def private_pipes(output_to: int | None = None) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """Yield standard input and output, and put them out of reach of a bot and its children."""
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as results:
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(output_to or nowhere, 1)
        yield requests, results


def _main() -> None:
    with private_pipes() as (requests, results):
        worker = _Worker(requests, results)
        try:
            worker.run()
        except Failure as refusal:
            worker.send(refusal)


if __name__ == "__main__":
    _main()
