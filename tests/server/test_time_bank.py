from drawpoker.common.match.events import TurnDue
from drawpoker.server.contest.play.time_bank import TimeBank
from tests.support.clock import SteppedClock


async def test_only_a_seats_own_thinking_counts():
    clock, empty = SteppedClock(), []
    bank = TimeBank((10, 10), clock, empty.append)

    def think(seat, seconds):
        bank.start(None, TurnDue(1, seat, False, (), None, None, None, None))
        clock.advance(seconds)

    for seat, seconds in ((1, 4), (2, 9), (1, 5)):
        think(seat, seconds)
        bank.stop(None, None)
        clock.advance(100)  # the dealer's own work
    think(1, 0.5)
    assert empty == []
    clock.advance(0.5)
    assert empty == [1]
