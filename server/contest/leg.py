"""One leg of a pairing: a dealer of its own, two fresh processes, one match.

Each contestant gets a port to itself. The port decides the seat, so nothing that a
bot puts in `join` can change its seat, its opponent or the number of hands.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from drawpoker.common.command import cause
from drawpoker.common.protocol import LATE_CODES, Fields, ProtocolError
from drawpoker.server.connection import Connection
from drawpoker.server.contest.contestants import Contestant
from drawpoker.server.contest.process import BotProcess, Reaper
from drawpoker.server.dealer import Dealer
from drawpoker.server.lobby import Lobby
from drawpoker.server.match import Match, Observer
from drawpoker.server.requests import Join
from drawpoker.server.settings import Settings

LEAST_SECONDS_TO_JOIN = 5
SECONDS_TO_EXIT = 2
OUTPUT_BYTES = 2**20
OUTPUT_BYTES_PER_HAND = 4096

_CAUSES = {
    "left": "left the match",
    "dropped": "closed its connection",
    "timed_out": "ran out of time three turns in a row",
    "dismissed": "was dismissed by the dealer",
}


@dataclass
class Conduct:
    """How one seat behaved."""

    timeouts: int = 0
    illegal: int = 0
    last_refusal: str = ""
    forfeit: str = ""  # the reason, if it did
    output: str = ""


@dataclass
class LegResult:
    winners: bytearray = field(default_factory=bytearray)  # a seat or 0, for each hand
    forfeited: int = 0  # how many of those were not played
    seats: tuple[Conduct, Conduct] = field(default_factory=lambda: (Conduct(), Conduct()))


class Leg(Lobby, Observer):
    def __init__(
        self,
        contestants: Sequence[Contestant],
        settings: Settings,
        observers: Sequence[Observer],
        result: LegResult,
    ) -> None:
        super().__init__(settings, asyncio.get_running_loop(), [self, *observers])
        self._contestants = contestants
        self._result = result
        self._doors = [Dealer(self), Dealer(self)]
        self._processes: list[BotProcess] = []
        self._joined: dict[int, Connection] = {}

    async def play(self, reaper: Reaper, stop: asyncio.Event) -> None:
        seconds = max(LEAST_SECONDS_TO_JOIN, self.settings.turn_seconds)
        waits = [asyncio.create_task(event.wait()) for event in (self.finished, stop)]
        try:
            for i, door in enumerate(self._doors):
                await self._start(i, door, reaper)
            await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            for i in (0, 1):
                if not self._matches and i not in self._joined and not stop.is_set():
                    self._fail(i, f"did not join within {seconds:g} s")
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
            await self._finish(0 if stop.is_set() else SECONDS_TO_EXIT)

    async def _start(self, i: int, door: Dealer, reaper: Reaper) -> None:
        host, port = door.listen("127.0.0.1", 0)
        process = BotProcess(reaper, partial(self._wrote, i), partial(self._fail, i, "exited"))
        self._processes.append(process)
        try:
            await process.start(self._contestants[i].command, f"{host}:{port}")
        except OSError as error:
            self._fail(i, f"could not be started: {cause(error)}")

    async def _finish(self, patience: float) -> None:
        self.finished.set()
        self.abandon_all()
        # The doors stay open meanwhile, so that a bot's last words are its own.
        await asyncio.gather(*(self._stop(i, patience) for i in range(len(self._processes))))
        await asyncio.gather(*(door.close() for door in self._doors))

    async def _stop(self, i: int, patience: float) -> None:
        process, conduct = self._processes[i], self._result.seats[i]
        hopeless = not self._matches or conduct.forfeit == _CAUSES["timed_out"]
        await process.stop(0 if hopeless else patience)
        if not conduct.forfeit:
            return
        conduct.output = process.error_tail()
        # A crash shows as an exit, a closed socket or a `leave`, whichever is seen first.
        if conduct.forfeit == "exited" or (
            conduct.forfeit in (_CAUSES["left"], _CAUSES["dropped"]) and process.ended_itself
        ):
            status = process.status or 0
            conduct.forfeit = (
                f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
            )
        if conduct.last_refusal:
            conduct.forfeit += f" (last refusal: {conduct.last_refusal})"

    def _wrote(self, i: int) -> None:
        allowed = OUTPUT_BYTES + OUTPUT_BYTES_PER_HAND * len(self._result.winners)
        if self._processes[i].written > allowed:
            self._fail(i, "flooded its output")
            self._processes[i].kill()

    def _fail(self, i: int, reason: str) -> None:
        conduct = self._result.seats[i]
        if self.finished.is_set() or conduct.forfeit:
            return
        conduct.forfeit = reason
        if player := self._joined.pop(i, None):
            self.stop_waiting(player)
        for table in list(self._tables):
            table.advance(table.match.forfeit(i + 1, "dropped"))
        self._start_or_settle()

    def _start_or_settle(self) -> None:
        """Go on once each seat has joined or failed, so that the order of the two cannot matter."""
        failed = [i for i in (0, 1) if self._result.seats[i].forfeit]
        if self._matches or len(failed) + len(self._joined) < 2:
            return
        if failed:
            self._award(0 if len(failed) == 2 else 2 - failed[0])
            self.finished.set()
            return
        one, two = (Join(contestant.seat_name) for contestant in self._contestants)
        self._joined[0].waiting = self._joined[1].waiting = None
        self.pair(self._joined[0], one, self._joined[1], two)

    def _award(self, winner: int) -> None:
        self._result.forfeited = self.settings.hands - len(self._result.winners)
        self._result.winners += bytes([winner]) * self._result.forfeited

    # As a lobby

    def join(self, player: Connection, request: Join) -> None:
        i = self._doors.index(player.dealer)
        if self.finished.is_set() or self._result.seats[i].forfeit:
            raise ProtocolError("shutting_down", "this leg is over")
        if i in self._joined:
            raise ProtocolError("wrong_state", "this contestant has its seat already")
        self._joined[i] = player
        self._start_or_settle()
        if not player.table:
            self.wait(player, Join(request.name))

    def stop_waiting(self, player: Connection) -> None:
        if player.waiting:
            player.waiting = None
            self._joined.pop(self._doors.index(player.dealer), None)

    def refused(self, player: Connection, error: ProtocolError) -> None:
        conduct = self._result.seats[self._doors.index(player.dealer)]
        # An answer that came too late has been counted already, as a time-out.
        seat = player.table and player.table.match.seats[player.seat - 1]
        late = error.code in LATE_CODES and seat and seat.time_outs
        if not late and not self.finished.is_set():
            conduct.illegal += not error.fatal
            conduct.last_refusal = str(error)
        super().refused(player, error)

    # As an observer

    def showdown(self, match: Match, winner: int, outcome: str) -> None:
        self._result.winners.append(winner)

    def ended(self, match: Match, ending: Fields) -> None:
        for seat, conduct in zip(match.seats, self._result.seats, strict=True):
            conduct.timeouts = seat.time_outs
        if ending["reason"] == "forfeit":
            loser = self._result.seats[2 - ending["winner"]]
            loser.forfeit = loser.forfeit or _CAUSES[ending["cause"]]
            self._award(ending["winner"])
