"""One leg of a pairing: start a dealer and two fresh processes, and end them after one match."""

import asyncio
from collections.abc import Sequence
from functools import partial

from drawpoker.common.console.command import Failure, cause
from drawpoker.server.contest.doors import ByDoor, Door
from drawpoker.server.contest.fixture import Fixture
from drawpoker.server.contest.process import BotProcess, Reaper
from drawpoker.server.contest.referee import Fault, Referee
from drawpoker.server.net.listener import Listener
from drawpoker.server.play.clock import FairClock
from drawpoker.server.play.events import Observer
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
        self._lobby = Lobby(settings, clock, self._policy, [referee.observe, *observers])
        self._listeners = [
            Listener(
                settings,
                clock,
                Door(seat, self._lobby, self._policy, referee, self._void_after_a_pause),
            )
            for seat in _SEATS
        ]
        self._processes: dict[int, BotProcess] = {}

    async def play(self, reaper: Reaper, stop: asyncio.Event) -> None:
        waits = [asyncio.create_task(event.wait()) for event in (self._lobby.finished, stop)]
        try:
            for seat in _SEATS:
                await self._start(seat, reaper)
            timer = self._clock.call_later(self._seconds_to_join, self._close_the_doors)
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            timer.cancel()
        except OSError as error:  # the shell reports a bad command, so this is our own trouble
            raise Failure(f"cannot start a leg: {cause(error)}; try fewer --jobs") from None
        finally:
            for wait in waits:
                wait.cancel()
            await self._finish(0 if stop.is_set() else SECONDS_TO_EXIT)

    async def _start(self, seat: int, reaper: Reaper) -> None:
        host, port = self._listeners[seat - 1].listen("127.0.0.1", 0)
        process = self._processes[seat] = BotProcess(
            reaper, partial(self._wrote, seat), partial(self._fail, seat, Fault.EXITED)
        )
        command, game = self._fixture.contestants[seat - 1].command, self._fixture.game
        await process.start(command, {"POKER_ADDRESS": f"{host}:{port}", "POKER_GAME": game})

    async def _finish(self, patience: float) -> None:
        self._referee.stop()
        self._lobby.abandon_all()
        # The doors stay open meanwhile, so that a bot's last words are its own.
        await asyncio.gather(*(self._stop(seat, patience) for seat in self._processes))
        await asyncio.gather(*(listener.close() for listener in self._listeners))

    async def _stop(self, seat: int, patience: float) -> None:
        process, referee = self._processes[seat], self._referee
        hopeless = not referee.started or referee.fault_of(seat) is Fault.TIMED_OUT
        status = await process.stop(0 if hopeless else patience)
        referee.post_mortem(seat, status, process.error_tail())

    def _close_the_doors(self) -> None:
        for seat in _SEATS:
            if not self._policy.has_joined(seat):
                self._fail(seat, Fault.NOT_JOINED, self._seconds_to_join)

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
