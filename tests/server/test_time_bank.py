import asyncio

import pytest

from drawpoker.common.match.events import TurnDue
from drawpoker.server.contest.play.time_bank import DealerWork, TimeBank
from tests.support.clock import SteppedClock


class Leg:
    """Two seats with 10 s each, at a dealer whose every second of work is made up."""

    def __init__(self):
        self.clock, self.empty, self.spent = SteppedClock(), [], 0
        self.work = DealerWork(lambda: self.spent)
        self.bank = TimeBank((10, 10), self.clock, self.work, self.empty.append)

    def ask(self, seat):
        self.bank.start(None, TurnDue(1, seat, False, (), None, None, None, None))

    def work_elsewhere(self, seconds):
        self.work.note_round()
        self.spent += seconds
        self.clock.advance(seconds)

    def is_empty_after(self, seconds):
        self.ask(1)
        self.clock.advance(seconds - 0.5)
        was_early = bool(self.empty)
        self.clock.advance(0.5)
        return not was_early and self.empty == [1]


async def test_only_a_seats_own_thinking_counts():
    leg = Leg()
    for seat, seconds in ((1, 4), (2, 9), (1, 5)):
        leg.ask(seat)
        leg.clock.advance(seconds)
        leg.bank.stop(None, None)
        leg.clock.advance(100)  # the dealer's own work
    assert leg.is_empty_after(1)


@pytest.mark.parametrize(("rounds", "left"), [(1, 9), (2, 9), (4, 7)])
async def test_work_on_other_legs_is_not_charged_if_it_may_have_held_up_a_bot(rounds, left):
    leg = Leg()
    leg.ask(1)
    leg.work_elsewhere(3)  # before the turn is sent
    await asyncio.sleep(0)
    leg.clock.advance(1)
    for _ in range(rounds):
        await asyncio.sleep(0)
        leg.work_elsewhere(1)
    leg.bank.stop(None, None)
    assert leg.is_empty_after(left)
