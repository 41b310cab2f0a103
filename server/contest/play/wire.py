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
from drawpoker.common.match.events import Event, HandEnded, Observer, Terms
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
from drawpoker.server.contest.play.own_expert import OwnExpert
from drawpoker.server.contest.play.referee import Referee
from drawpoker.server.contest.play.seats import SeatByPort, SeatPort
from drawpoker.server.contest.play.time_bank import DealerWork, TimeBank
from drawpoker.server.net.listener import Listener
from drawpoker.server.play.lobby import Lobby
from drawpoker.server.settings import Settings

LEAST_SECONDS_TO_JOIN = 5
LONG_PAUSE_SECONDS = 1
MOST_ATTEMPTS = 10

_SEATS = (1, 2)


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
        names = [entry.seat_name for entry in leg.entries]
        self._policy = SeatByPort(leg.game, names, referee, self._settle)
        self._bank = bank = TimeBank(leg.banks, clock, work, self._overdrawn)
        observers = [referee.observe, *observers]
        self._expert = None if leg.kind == "pair" else OwnExpert()
        if self._expert:
            observers.append(self._expert.observe)
        if leg.kind == "trial":
            observers.append(self._time_hand)
        if any(leg.banks):
            observers = [bank.stop, *observers, bank.start]
        settings = Settings(
            seed=leg.seed,
            hands=leg.hands,
            matches=1,
            first_match=leg.match,
            turn_seconds=leg.turn_seconds,
            grace_seconds=0,
            max_connections=4,
            batches_writes=False,
        )
        self._lobby = Lobby(settings, clock, self._policy, observers)
        self._ports = ports = [
            SeatPort(seat, self._lobby, self._policy, referee, self._void_after_a_pause)
            for seat in _SEATS
        ]
        self._listeners = [
            Listener(settings, clock, port) for port in ports[: 1 if self._expert else 2]
        ]
        self._bots: dict[int, tuple[BotProcess, Output]] = {}
        self._copies = ExitStack()

    async def play(self, stop: Stop) -> LegResult:
        try:
            # Both before either starts, so that no bot waits for the other's copy.
            entries = self._leg.entries[: len(self._listeners)]
            folders = [await fresh_copy(entry, self._copies) for entry in entries]
            if self._expert:
                self._expert.join(self._ports[1], self._leg.game)
            for seat, folder in enumerate(folders, 1):
                await self._start(seat, folder)
            timer = self._clock.call_later(self._seconds_to_join, self._stop_waiting)
            await stop.wait_or(self._lobby.finished)
            timer.cancel()
        except OSError as error:  # the shell reports a bad command, so this is our own trouble
            raise Failure(f"cannot start a leg: {cause(error)}; try fewer --jobs") from None
        finally:
            await self._finish(0 if stop.is_urgent else SECONDS_TO_EXIT)
        gaps = [later - earlier for earlier, later in pairwise(self._times)]
        pace = (gaps[0], median(gaps[1:])) if len(gaps) > 1 else (0, 0)
        return replace(self.referee.result(), pace=pace)

    async def _start(self, seat: int, folder: str | None) -> None:
        host, port = self._listeners[seat - 1].listen("127.0.0.1", 0)
        entry, output = self._leg.entries[seat - 1], Output(folder)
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
            if not self._policy.has_joined(seat):
                self._fail(seat, Fault.NOT_JOINED, self._seconds_to_join)

    def _overdrawn(self, seat: int) -> None:
        self._fail(seat, Fault.OVERDRAWN, self._leg.banks[seat - 1])

    def _fail(self, seat: int, fault: Fault, detail: object = None) -> None:
        self._void_after_a_pause()
        if self.referee.blame(seat, fault, detail):
            self._lobby.forfeit_all(seat)
            self._settle()

    def _void_after_a_pause(self) -> None:
        if not self.referee.over and self._clock.recent_pause() > LONG_PAUSE_SECONDS:
            self.is_void = True
            self.referee.stop()
            self._lobby.abandon_all()
            self._lobby.finished.set()

    def _settle(self) -> None:
        """Give a walk-over once each seat has joined or failed, so that order cannot matter."""
        referee, policy = self.referee, self._policy
        if not referee.started and all(referee.fault_of(s) or policy.has_joined(s) for s in _SEATS):
            referee.walk_over()
            self._lobby.finished.set()
