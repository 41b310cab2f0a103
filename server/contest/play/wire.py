"""A leg over sockets: a dealer of its own, and a fresh process for each entry."""

import asyncio
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import pairwise
from statistics import median

from drawpoker.common.errors import Failure, cause
from drawpoker.common.match.events import Event, HandEnded, MatchEnded, Observer, Terms
from drawpoker.common.process.bot_process import BotProcess, Stop
from drawpoker.common.process.children import SECONDS_TO_EXIT, python_command
from drawpoker.common.process.output import Output
from drawpoker.common.process.reaper import Reaper
from drawpoker.common.stats import Hands
from drawpoker.server.clock import FairClock
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.entries.submissions import passing_folder
from drawpoker.server.contest.legs import Fault, Leg, LegResult
from drawpoker.server.contest.play.machine import path_with_our_python
from drawpoker.server.contest.play.referee import Referee
from drawpoker.server.contest.play.seats import SeatPort
from drawpoker.server.contest.play.time_bank import DealerWork, TimeBank
from drawpoker.server.net.listener import Listener
from drawpoker.server.play.house_bot import HouseBot
from drawpoker.server.play.lobby import Lobby
from drawpoker.server.play.table import Table
from drawpoker.server.settings import Settings

LEAST_SECONDS_TO_JOIN = 5
LONG_PAUSE_SECONDS = 1
MOST_ATTEMPTS = 10

_SEATS = (1, 2)
_SETTINGS = Settings(grace_seconds=0, idle_seconds=0, max_connections=4, batches_writes=False)


async def fresh_copy(entry: Entry, copies: ExitStack) -> str | None:
    """Return the folder that an entry is to run in, unless it runs where it is."""
    if entry.submission is None:
        return None
    try:
        folder = copies.enter_context(passing_folder())
        await asyncio.to_thread(entry.submission.copy_to, folder)
    except OSError as error:
        raise Failure(f"cannot make a copy of {entry.name}: {cause(error)}") from None
    return os.path.join(folder, *entry.submission.folder.parts)


class WireLeg:
    def __init__(
        self,
        leg: Leg,
        reaper: Reaper,
        clock: FairClock,
        work: DealerWork,
        observers: Sequence[Observer],
        variables: Mapping[str, str],
    ) -> None:
        """`variables` are for seat 1's environment."""
        self.hands = Hands()  # so far
        self._leg = leg
        self._new_attempt = partial(_Attempt, reaper, clock, work, observers, variables)

    @property
    def played(self) -> int:
        return len(self.hands)

    async def play(self, stop: Stop) -> LegResult:
        """Play it; and again, if a bot gives up on us while we are paused."""
        leg = self._leg
        for _ in range(MOST_ATTEMPTS):
            attempt = self._new_attempt(leg)
            self.hands = attempt.referee.hands
            result = await attempt.play(stop)
            if stop.is_set() or not attempt.is_void:
                return result
            if leg.fresh_deals:  # a pair's other leg has the next number
                leg = replace(leg, match=leg.match + 2)
        raise Failure("this machine keeps stalling, so a leg cannot be judged; try fewer --jobs")


class _Attempt:
    def __init__(
        self,
        reaper: Reaper,
        clock: FairClock,
        work: DealerWork,
        observers: Sequence[Observer],
        variables: Mapping[str, str],
        leg: Leg,
    ) -> None:
        self.is_void = False
        self.referee = referee = Referee(leg)
        self._leg = leg
        self._variables = variables
        self._reaper = reaper
        self._clock = clock
        self._seconds_to_join = max(LEAST_SECONDS_TO_JOIN, leg.turn_seconds)
        self._times = [time.monotonic()]  # of a trial's start, and the end of each of its hands
        self._bank = bank = TimeBank(leg.banks, clock, work, self._overdrawn)
        observers = [referee.observe, *observers, self._notice_end]
        if leg.kind == "trial":
            observers.append(self._time_hand)
        if any(leg.banks):
            observers = [bank.stop, *observers, bank.start]
        self._is_over = asyncio.Event()
        self._table: Table | None = None
        self._lobby = Lobby(_SETTINGS, clock, observers)
        self._ports = [
            SeatPort(seat, leg.game, self._lobby, referee, self._settle, self._void_after_a_pause)
            for seat in _SEATS
        ]
        self._listeners: list[Listener] = []
        self._bots: dict[int, tuple[BotProcess, Output]] = {}
        self._copies = ExitStack()

    async def play(self, stop: Stop) -> LegResult:
        try:
            # Both before either starts, so that no bot waits for the other's copy.
            folders = [await fresh_copy(entry, self._copies) for entry in self._leg.entries]
            for seat, folder in enumerate(folders, 1):
                await self._start(seat, folder)
            timer = self._clock.call_later(self._seconds_to_join, self._stop_waiting)
            await stop.wait_or(self._is_over)
            timer.cancel()
        except OSError as error:  # the shell reports a bad command, so this is our own trouble
            raise Failure(f"cannot start a leg: {cause(error)}; try fewer --jobs") from None
        finally:
            await self._finish(0 if stop.is_urgent else SECONDS_TO_EXIT)
        gaps = [later - earlier for earlier, later in pairwise(self._times)]
        pace = (gaps[0], median(gaps[1:])) if len(gaps) > 1 else (0, 0)
        return replace(self.referee.result(), pace=pace)

    async def _start(self, seat: int, folder: str | None) -> None:
        entry, output, door = self._leg.entries[seat - 1], Output(folder), self._ports[seat - 1]
        if entry.bot and entry.is_built_in:
            door.player, door.memory.only_turns = HouseBot(entry.bot, self._lobby.states), True
            self._settle()
            return
        self._listeners.append(listener := Listener(_SETTINGS, self._clock, door))
        host, port = listener.listen("127.0.0.1", 0)
        process = BotProcess(self._reaper, output.add, partial(self._fail, seat, Fault.EXITED))
        self._bots[seat] = process, output
        command = entry.command or [*python_command("client.bots.host"), f"--bot={entry.bot}"]
        variables = {"POKER_ADDRESS": f"{host}:{port}", "POKER_GAME": self._leg.game}
        if seat == 1:
            variables |= self._variables
        if entry.submission and entry.command:
            variables["PATH"] = path_with_our_python()
        await process.start(command, variables, folder)

    async def _finish(self, patience: float) -> None:
        self._bank.close()
        self.referee.stop()
        self._lobby.abandon_all()
        # The ports stay open meanwhile, so that a bot's last words are its own.
        await asyncio.gather(*(self._end_bot(seat, patience) for seat in self._bots))
        await asyncio.gather(*(listener.close() for listener in self._listeners))
        if any(entry.submission for entry in self._leg.entries):
            await asyncio.to_thread(self._copies.close)

    async def _end_bot(self, seat: int, patience: float) -> None:
        (process, output), referee = self._bots[seat], self.referee
        is_stuck = referee.fault_of(seat) in (Fault.TIMED_OUT, Fault.OVERDRAWN)
        will_not_exit = is_stuck or not referee.started
        referee.add_exit(seat, await process.stop(0 if will_not_exit else patience), output)

    def _time_hand(self, terms: Terms, event: Event) -> None:
        if isinstance(event, HandEnded):
            self._times.append(time.monotonic())

    def _stop_waiting(self) -> None:
        for seat in _SEATS:
            if not self._ports[seat - 1].player:
                self._fail(seat, Fault.NOT_JOINED, self._seconds_to_join)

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

    def _notice_end(self, terms: Terms, event: Event) -> None:
        if isinstance(event, MatchEnded):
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
