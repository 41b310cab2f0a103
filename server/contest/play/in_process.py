"""The worker for --in-process: one leg, with both bots in this process and no clock.

It warns where sockets may give another result, and fails where it cannot give theirs at all.
"""

import atexit
import io
import os
import sys
from contextlib import redirect_stderr
from dataclasses import replace
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any, TextIO

from drawpoker.client.bots.bot import Bot
from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.bots.loader import load_script
from drawpoker.client.bots.local import play_locally
from drawpoker.client.bots.script import Script
from drawpoker.client.errors import IllegalMove
from drawpoker.common.advice_mark import MARK_VARIABLE
from drawpoker.common.errors import Failure
from drawpoker.common.match.events import HandEnded, MatchEnded
from drawpoker.common.process.opened_files import Watch
from drawpoker.common.process.output import Output
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.text import listed
from drawpoker.server.contest.legs import Fault, Leg
from drawpoker.server.contest.play.referee import Referee
from drawpoker.server.contest.play.worker import SECONDS_BETWEEN_NEWS, Order, Parent, serve
from drawpoker.server.play.requests import read_move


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


class _Leg:
    def __init__(self, parent: Parent, leg: Leg, advice_mark: Path) -> None:
        self._parent = parent
        self._advice_mark = advice_mark
        self._leg = leg
        self._authors = listed(leg.authors)
        self._match = leg.new_match()
        self._referee = Referee(leg)
        self._outputs = {seat: Output() for seat in (1, 2)}
        self._errors: dict[int, TextIO] = {}
        self._statuses: dict[int, int] = {}  # with which a bot's own process would have exited
        self._scripts: list[Script] = []

    def run(self) -> None:
        if self._leg.kind == "grade":
            os.environ[MARK_VARIABLE] = str(self._advice_mark)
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
        match, referee = self._match, self._referee
        dealt_at = sent_at = monotonic()
        for event in play_locally(match, bots, self._on_fault):
            referee.observe(match.terms, event)
            if isinstance(event, HandEnded):
                now = monotonic()
                if now - dealt_at > self._leg.turn_seconds:
                    self._warn_of_the_clock()
                if now - sent_at > SECONDS_BETWEEN_NEWS and not match.ending:
                    if self._parent.send_news(referee.hands) is not Order.GO_ON:
                        match.abandon()
                        referee.stop()
                        self._send_result()
                    sent_at = now = monotonic()
                dealt_at = now
            elif isinstance(event, MatchEnded):
                self._send_result()

    def _on_fault(self, seat: int, error: Failure) -> None:
        """Do what the bot's own process, and the dealer, would."""
        if self._leg.entries[seat - 1].is_built_in:
            raise RuntimeError(error)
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
            self._referee.add_ending(seat, output.ending(self._statuses.get(seat)))
        uses_advice = self._advice_mark.exists()
        self._parent.send_result(replace(self._referee.result(), uses_advice=uses_advice))

    def _warn_of(self, shared: list[str]) -> None:
        if shared:
            self._parent.send(
                "warning",
                text=f"{self._authors} shared {listed(shared)}, so a seed or a setting "
                "of one may have reached the other; leave out --in-process to keep them apart",
            )

    def _warn_of_the_clock(self) -> None:
        self._parent.send(
            "warning",
            text=f"{self._authors} took over {self._leg.turn_seconds:g} s for a hand. "
            "--in-process has no clock, but without it a move that long is a time-out",
        )


def _work(parent: Parent) -> None:
    for job in islice(parent.jobs(), 1):
        if job.opened_files:
            Watch(str(job.opened_files))
        _Leg(parent, job.leg, job.folder / "advice").run()


if __name__ == "__main__":
    serve(_work)
