import random
from itertools import combinations

import pytest

from drawpoker.common.console.columns import columns
from drawpoker.common.match.events import CardsDrawn
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.server.contest import report
from drawpoker.server.contest.referee import Fault, LegResult, Referee
from drawpoker.server.contest.results import Pairing, Results, standings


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
    assert lines[14:16] == [
        "ann     70     0      10  87.50%  76.06%-92.37%          0        0",
        "李四    10     0      70  12.50%   7.63%-23.94%          0        0",
    ]
    assert [line.split()[1:] for line in lines[7:10]] == [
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


@pytest.mark.parametrize("swept", range(11))
def test_the_standings_of_two_agree_with_their_verdict(swept):
    pair = pairing("a", "b", [1] * 10, [2] * swept + [1] * (10 - swept))
    first, second = standings([pair])
    assert first["interval"] == pytest.approx(pair.score.interval)
    assert (first["tier"] < second["tier"]) == bool(pair.better())


def test_a_late_answer_is_a_time_out_and_not_also_an_illegal_move():
    referee, late = Referee("draw", 9, LegResult()), ProtocolError("not_your_turn", "")
    referee.observe(None, CardsDrawn(1, 1, True, [], (), ()))
    for seat in (1, 2):
        referee.refused(seat, late)
    assert [(c.timeouts, c.illegal) for c in referee.result.seats] == [(1, 0), (0, 1)]


@pytest.mark.parametrize("size", [3, 12])
def test_standings_come_first_and_fit_80_columns(size):
    names = [f"{'李' * 50} {i}" for i in range(size)]
    pairings = [pairing(*pair, [1] * 40, [2] * 40) for pair in combinations(names, 2)]
    text = report.report_text(Results(pairings, len(pairings), 1, False, set_apart={}))
    assert text.split()[:2] == ["Standings", "Tier"]
    assert max(map(columns, text.splitlines())) <= 80
    assert ("Cross-table" in text) == (size == 3)
    assert all(f"李 {i} " in text for i in range(size))


def test_the_intervals_of_standings_hold_on_fresh_deals():
    chance, held, split = random.Random(1), 0, 0
    for _ in range(400):
        pairings = [
            pairing(*pair, *(chance.choices((1, 2), k=150) for _ in "12"))
            for pair in combinations("abc", 2)
        ]
        held += sum(row["interval"][0] < 0.5 < row["interval"][1] for row in standings(pairings))
        split += standings(pairings[:1])[1]["tier"] == 2
    assert 0.93 < held / 1200 < 0.97
    assert 0.02 < split / 400 < 0.08
