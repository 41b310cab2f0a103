"""A leg over sockets: a dealer of its own, and a fresh process for each user's bot in it."""

import asyncio
import os
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median

from drawpoker.common.advice_mark import MARK_VARIABLE
from drawpoker.common.match.events import Event, HandEnded, MatchEnded, Observer, Terms
from drawpoker.common.opponents.built_in import STRATEGIES, Strategy
from drawpoker.common.process.bot_process import BotProcess
from drawpoker.common.process.children import SECONDS_TO_EXIT, python_command
from drawpoker.common.process.output import Output
from drawpoker.server.clock import FairClock
from drawpoker.server.contest.legs import Fault, Leg, LegResult
from drawpoker.server.contest.play.machine import path_with_our_python
from drawpoker.server.contest.play.referee import Referee
from drawpoker.server.contest.play.seats import SeatPort
from drawpoker.server.contest.play.stop import Stop
from drawpoker.server.contest.play.time_bank import TimeBank
from drawpoker.server.net.listener import Listener
from drawpoker.server.play.house_bot import HouseBot
from drawpoker.server.play.lobby import Lobby
from drawpoker.server.play.table import Table
from drawpoker.server.settings import Settings

LONG_PAUSE_SECONDS = 1

_SETTINGS = Settings(grace_seconds=0, idle_seconds=0, max_connections=4, batches_writes=False)


class WireLeg:
    """One attempt at a leg. It is void if a bot gives up on us while we are paused."""

    def __init__(
        self,
        leg: Leg,
        folder: Path,
        clock: FairClock,
        observers: Sequence[Observer],
        stand_ins: Mapping[int, Strategy],
    ) -> None:
        """A stand-in plays in place of a seat's built-in bot, under that bot's name."""
        self.is_void = False
        self.referee = referee = Referee(leg)
        self._leg = leg
        self._stand_ins = stand_ins
        self._rooms = {seat: folder / f"seat-{seat}" for seat in (1, 2)}
        self._advice_mark = self._rooms[1] / "home" / ".advice"
        self._clock = clock
        self._times = [time.monotonic()]  # of a trial's start, and the end of each of its hands
        banks = [
            0 if entry.is_built_in else bank
            for entry, bank in zip(leg.entries, leg.banks, strict=True)
        ]
        self._bank = bank = TimeBank(banks, clock, self._overdrawn)
        observers = [referee.observe, *observers, self._observe]
        if any(banks):
            observers = [bank.stop, *observers, bank.start]
        self._lobby = Lobby(_SETTINGS, clock, observers)
        self._ports = [
            SeatPort(seat, leg.game, self._lobby, referee, self._settle, self._void_after_a_pause)
            for seat in (1, 2)
        ]
        self._listeners: list[Listener] = []
        self._bots: dict[int, BotProcess] = {}
        self._table: Table | None = None
        self._is_over = asyncio.Event()

    async def play(self, stop: Stop) -> LegResult:
        try:
            # Both before either starts, so that no bot waits for the other's copy.
            folders = [await asyncio.to_thread(self._copy_for, seat) for seat in (1, 2)]
            for port, folder in zip(self._ports, folders, strict=True):
                await self._start(port, folder)
            timer = self._clock.call_later(self._leg.seconds_to_join, self._stop_waiting)
            await stop.wait_or(self._is_over)
            timer.cancel()
        finally:
            await self._finish(0 if stop.is_urgent else SECONDS_TO_EXIT)
        gaps = [later - earlier for earlier, later in pairwise(self._times)]
        pace = (gaps[0], median(gaps[1:])) if len(gaps) > 1 else (0, 0)
        uses_advice = os.path.lexists(self._advice_mark)
        return replace(self.referee.result(), pace=pace, uses_advice=uses_advice)

    def _copy_for(self, seat: int) -> str | None:
        source, room = self._leg.entries[seat - 1].submission, self._rooms[seat]
        (room / "home").mkdir(parents=True)
        return source.fresh_copy(room) if source else None

    async def _start(self, port: SeatPort, folder: str | None) -> None:
        entry = self._leg.entries[port.seat - 1]
        if entry.bot and entry.is_built_in:
            strategy = self._stand_ins.get(port.seat, STRATEGIES[entry.bot])
            port.player, port.memory.only_turns = HouseBot(strategy, self._lobby.states), True
            self._settle()
            return
        self._listeners.append(listener := Listener(_SETTINGS, self._clock, port))
        host, number = listener.listen("127.0.0.1", 0)
        variables = {"POKER_ADDRESS": f"{host}:{number}", "POKER_GAME": self._leg.game}
        if self._leg.kind == "grade":
            variables[MARK_VARIABLE] = str(self._advice_mark)
        if entry.submission:
            variables["PATH"] = path_with_our_python(self._rooms[port.seat])
        process = BotProcess(partial(self._fail, port.seat, Fault.EXITED), Output(folder))
        self._bots[port.seat] = process
        command = entry.command or [*python_command("client.bots.host"), f"--bot={entry.bot}"]
        box = entry.box(self._rooms[port.seat], number)
        if isinstance(command, str) or sys.platform == "win32":
            await process.start(command, variables, folder, box=box)
            return
        with listener.paired_socket() as paired:  # a good deal faster than TCP
            fd = paired.fileno()
            await process.start([*command, str(fd)], variables, folder, [fd], box)

    async def _finish(self, patience: float) -> None:
        self._bank.close()
        self.referee.stop()
        self._lobby.abandon_all()
        # The ports stay open meanwhile, so that a bot's last words are its own.
        await asyncio.gather(*(self._end_bot(seat, patience) for seat in self._bots))
        await asyncio.gather(*(listener.close() for listener in self._listeners))

    async def _end_bot(self, seat: int, patience: float) -> None:
        referee = self.referee
        is_stuck = referee.fault_of(seat) in (Fault.TIMED_OUT, Fault.OVERDRAWN)
        will_not_exit = is_stuck or not referee.started
        referee.add_ending(seat, await self._bots[seat].stop(0 if will_not_exit else patience))

    def _observe(self, terms: Terms, event: Event) -> None:
        if isinstance(event, MatchEnded):
            self._is_over.set()
        elif isinstance(event, HandEnded) and self._leg.kind == "trial":
            self._times.append(time.monotonic())

    def _stop_waiting(self) -> None:
        for port in self._ports:
            if not port.player:
                self._fail(port.seat, Fault.NOT_JOINED, self._leg.seconds_to_join)

    def _overdrawn(self, seat: int) -> None:
        self._fail(seat, Fault.OVERDRAWN, self._leg.banks[seat - 1])

    def _fail(self, seat: int, fault: Fault, detail: object = None) -> None:
        self._void_after_a_pause()
        if self.referee.blame(seat, fault, detail):
            if self._table:
                self._table.advance(self._table.match.forfeit(seat, "dropped"))
            self._settle()

    def _void_after_a_pause(self) -> None:
        if not self.referee.over and self._clock.recent_pause() > LONG_PAUSE_SECONDS:
            self.is_void = True
            self.referee.stop()
            self._lobby.abandon_all()
            self._is_over.set()

    def _settle(self) -> None:
        """Once each seat has joined or failed, so that order cannot matter, start or give up."""
        referee, ports = self.referee, self._ports
        if referee.started or referee.over:
            return
        ready = [port.player for port in ports if port.player and not referee.fault_of(port.seat)]
        if len(ready) == 2:
            memories = [port.memory for port in ports]
            self._table = self._lobby.seating.open_table(self._leg.terms(), ready, memories)
        elif all(port.player or referee.fault_of(port.seat) for port in ports):
            referee.walk_over()
            self._is_over.set()
