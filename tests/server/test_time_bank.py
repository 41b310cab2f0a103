from drawpoker.common.match.events import TurnDue
from drawpoker.server.contest.time_bank import TimeBank
from tests.support.clock import SteppedClock


def turn(seat):
    return TurnDue(1, seat, False, (), None, None, None, None)


def test_only_a_seats_own_thinking_counts():
    clock, empty = SteppedClock(), []
    bank = TimeBank((10, 10), clock, empty.append)
    for seat, seconds in ((1, 4), (2, 9), (1, 5)):
        bank.start(None, turn(seat))
        clock.advance(seconds)
        bank.stop(None, None)
        clock.advance(100)  # the dealer's own work
    bank.start(None, turn(1))
    clock.advance(0.5)
    assert empty == []
    clock.advance(0.5)
    assert empty == [1]
