from itertools import combinations

import pytest

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.server.contest import report
from drawpoker.server.contest.referee import Fault, LegResult, Referee
from drawpoker.server.contest.results import Pairing, Results, standings
from drawpoker.server.play.events import CardsDrawn


def pairing(one, two, out, back):
    return Pairing(
        (one, two), tuple(LegResult(bytearray(leg), [0] * len(leg)) for leg in (out, back))
    )


def test_the_second_players_figures_mirror_the_firsts():
    pairings = [
        pairing("ann", "李四", [1] * 40, [2] * 30 + [1] * 10),
        pairing("ann", "cy", [1] * 40, [1] * 40),
        pairing("李四", "cy", [2] * 40, [1] * 40),
    ]
    pairings[2].legs[1].seats[1].fault = Fault.LEFT
    lines = report.report_text(Results(pairings, 3, 1, False)).splitlines()
    assert lines[2:4] == [
        "ann     70     0      10  87.50%  76.06%-92.37%          0        0",
        "李四    10     0      70  12.50%   7.63%-23.94%          0        0",
    ]
    assert [line.split()[1:] for line in lines[-6:-3]] == [
        ["cy", "-", "50.0%?", "100.0%"],
        ["ann", "50.0%?", "-", "87.5%"],
        ["李四", "0.0%", "12.5%", "-"],
    ]
    forfeits = {row["player"]: row["forfeits"] for row in standings(pairings)}
    assert forfeits == {"ann": 0, "李四": 1, "cy": 0}


@pytest.mark.parametrize("lengths", [(9, 9), (9, 9, 4)])
def test_unequal_schedules_rank_nobody(lengths):
    pairs = combinations("abc", 2)
    pairings = [pairing(*pair, [1] * 9, [1] * n) for pair, n in zip(pairs, lengths, strict=False)]
    results = Results(pairings, 3, 1, True)
    assert report.report_json(results)["standings"] == []
    assert "no standings" in report.report_text(results)


def test_a_late_answer_is_a_time_out_and_not_also_an_illegal_move():
    referee, late = Referee("draw", 9, LegResult()), ProtocolError("not_your_turn", "")
    referee.observe(None, CardsDrawn(1, 1, True, [], (), ()))
    for seat in (1, 2):
        referee.refused(seat, late)
    assert [(c.timeouts, c.illegal) for c in referee.result.seats] == [(1, 0), (0, 1)]
