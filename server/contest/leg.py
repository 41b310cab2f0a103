"""One leg of a pairing: start a dealer and two fresh processes, and end them after one match."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

from drawpoker.common.console.exit import Failure, cause
from drawpoker.common.match.events import Observer
from drawpoker.server.contest.doors import ByDoor, Door
from drawpoker.server.contest.fixture import Fixture
from drawpoker.server.contest.process import BotProcess, Reaper
from drawpoker.server.contest.referee import Fault, Referee
from drawpoker.server.contest.time_bank import TimeBank
from drawpoker.server.net.listener import Listener
from drawpoker.server.play.clock import FairClock
from drawpoker.server.play.lobby import Lobby

LEAST_SECONDS_TO_JOIN = 5
SECONDS_TO_EXIT = 2
LONG_PAUSE_SECONDS = 1
MOST_REPLAYS = 10
OUTPUT_BYTES = 2**20
OUTPUT_BYTES_PER_HAND = 4096

_SEATS = (1, 2)


async def play_leg(
    fixture: Fixture,
    clock: FairClock,
    observers: Sequence[Observer],
    reaper: Reaper,
    stop: asyncio.Event,
) -> None:
    """Play a leg; and again, if a bot gives up on us while we are paused."""
    for _ in range(MOST_REPLAYS):
        leg = _Leg(fixture, clock, observers)
        await leg.play(reaper, stop)
        if stop.is_set() or not leg.is_void:
            return
        if fixture.fresh_deals:  # a pair's other leg has the next number
            match = fixture.settings.first_match + 2
            fixture = replace(fixture, settings=replace(fixture.settings, first_match=match))
    raise Failure("this machine keeps stalling, so a leg cannot be judged; try fewer --jobs")


class _Leg:
    def __init__(self, fixture: Fixture, clock: FairClock, observers: Sequence[Observer]) -> None:
        self.is_void = False
        self._fixture = fixture
        settings, names = fixture.settings, [one.seat_name for one in fixture.contestants]
        self._clock = clock
        self._seconds_to_join = max(LEAST_SECONDS_TO_JOIN, settings.turn_seconds)
        self._referee = referee = Referee(fixture.game, settings.hands, fixture.result)
        self._policy = ByDoor(fixture.game, names, referee, self._settle)
        self._bank = bank = TimeBank(fixture.banks, clock, self._overdrawn)
        observers = [referee.observe, *fixture.watchers, *observers]
        if any(fixture.banks):
            observers = [bank.stop, *observers, bank.start]
        self._lobby = Lobby(settings, clock, self._policy, observers)
        self._listeners = [
            Listener(
                settings,
                clock,
                Door(seat, self._lobby, self._policy, referee, self._void_after_a_pause),
            )
            for seat in _SEATS
        ]
        self._processes: dict[int, BotProcess] = {}
        self._copies = ExitStack()

    async def play(self, reaper: Reaper, stop: asyncio.Event) -> None:
        waits = [asyncio.create_task(event.wait()) for event in (self._lobby.finished, stop)]
        try:
            # Both before either starts, so that no bot waits for the other's copy.
            folders = [await self._fresh_copy(seat) for seat in _SEATS]
            for seat, folder in zip(_SEATS, folders, strict=True):
                await self._start(seat, reaper, folder)
            timer = self._clock.call_later(self._seconds_to_join, self._close_the_doors)
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            timer.cancel()
        except OSError as error:  # the shell reports a bad command, so this is our own trouble
            raise Failure(f"cannot start a leg: {cause(error)}; try fewer --jobs") from None
        finally:
            for wait in waits:
                wait.cancel()
            await self._finish(0 if stop.is_set() else SECONDS_TO_EXIT)

    async def _fresh_copy(self, seat: int) -> str | None:
        contestant = self._fixture.contestants[seat - 1]
        if contestant.submission is None:
            return None
        try:
            copy = TemporaryDirectory(prefix="poker-match-", ignore_cleanup_errors=True)
            folder = os.path.realpath(self._copies.enter_context(copy))
            await asyncio.to_thread(contestant.submission.copy_to, folder)
        except OSError as error:
            raise Failure(f"cannot make a copy of {contestant.name}: {cause(error)}") from None
        return folder

    async def _start(self, seat: int, reaper: Reaper, folder: str | None) -> None:
        host, port = self._listeners[seat - 1].listen("127.0.0.1", 0)
        process = self._processes[seat] = BotProcess(
            reaper, partial(self._wrote, seat), partial(self._fail, seat, Fault.EXITED)
        )
        command, game = self._fixture.contestants[seat - 1].command, self._fixture.game
        variables = {"POKER_ADDRESS": f"{host}:{port}", "POKER_GAME": game}
        if folder:  # or a bot that is killed would take its last prints with it
            variables["PYTHONUNBUFFERED"] = "1"
        await process.start(command, variables, folder)

    async def _finish(self, patience: float) -> None:
        self._bank.close()
        self._referee.stop()
        self._lobby.abandon_all()
        # The doors stay open meanwhile, so that a bot's last words are its own.
        await asyncio.gather(*(self._stop(seat, patience) for seat in self._processes))
        await asyncio.gather(*(listener.close() for listener in self._listeners))
        if any(one.submission for one in self._fixture.contestants):
            await asyncio.to_thread(self._copies.close)

    async def _stop(self, seat: int, patience: float) -> None:
        process, referee = self._processes[seat], self._referee
        hopeless = not referee.started or referee.fault_of(seat) in (
            Fault.TIMED_OUT,
            Fault.OVERDRAWN,
        )
        status = await process.stop(0 if hopeless else patience)
        referee.post_mortem(seat, status, process.error_tail(), process.output_tail())

    def _close_the_doors(self) -> None:
        for seat in _SEATS:
            if not self._policy.has_joined(seat):
                self._fail(seat, Fault.NOT_JOINED, self._seconds_to_join)

    def _overdrawn(self, seat: int) -> None:
        self._fail(seat, Fault.OVERDRAWN, self._fixture.banks[seat - 1])

    def _wrote(self, seat: int) -> None:
        allowed = OUTPUT_BYTES + OUTPUT_BYTES_PER_HAND * len(self._referee.result.winners)
        if self._processes[seat].written > allowed:
            self._fail(seat, Fault.FLOODED)
            self._processes[seat].kill()

    def _fail(self, seat: int, fault: Fault, detail: object = None) -> None:
        self._void_after_a_pause()
        if self._referee.blame(seat, fault, detail):
            self._lobby.forfeit_all(seat)
            self._settle()

    def _void_after_a_pause(self) -> None:
        if not self._referee.over and self._clock.recent_pause() > LONG_PAUSE_SECONDS:
            self.is_void = True
            self._referee.stop()
            self._lobby.abandon_all()
            self._lobby.finished.set()

    def _settle(self) -> None:
        """Give a walk-over once each seat has joined or failed, so that order cannot matter."""
        referee, policy = self._referee, self._policy
        if not referee.started and all(referee.fault_of(s) or policy.has_joined(s) for s in _SEATS):
            referee.walk_over()
            self._lobby.finished.set()
