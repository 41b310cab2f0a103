"""The best response to a bot, and the names of its weaknesses, from hands with no sockets."""

import asyncio
from dataclasses import replace
from functools import cache

import pytest

from drawpoker.common.advice.costs import best_move
from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.common.solution.situation import situation_due
from drawpoker.server.contest.exploit.observed import Observed
from drawpoker.server.contest.exploit.series import Transcript, exploit
from drawpoker.server.contest.exploit.tally import Tally
from drawpoker.server.contest.legs import LegResult
from drawpoker.server.contest.plan import legs
from tests.support.contests import plan_for
from tests.support.positions import situation


def betting(rule, draw=STRATEGIES["textbook"]):
    return lambda seen, hand: rule(seen) if seen.is_bet else draw(seen, hand)


HABITS = {
    "caller": betting(lambda seen: "call"),
    "raiser": betting(lambda seen: seen.spot.legal[-1]),
    "folder": betting(lambda seen: seen.spot.legal[0] if seen.is_last_round else "call"),
    "draws five": betting(
        lambda seen: seen.spot.legal[0] if seen.is_last_round and seen.player == 2 else "call",
        lambda seen, hand: seen.cards,
    ),
}


@cache
def measured(name, fresh_deals=False):
    """Return what the series found, beliefs from all its hands, and each leg's secret."""
    tally, secrets = Tally(), []

    async def play(leg, stand_ins):
        match, transcript = leg.new_match(), Transcript()
        secrets.append(match.terms.secret)
        match.start()
        while match.to_move:
            due = match.turn
            move = stand_ins.get(due.seat, HABITS[name])(situation_due(due), due.hand)
            for event in (due, *match.play(move)):
                transcript.observe(match.terms, event)
        for record in transcript.records:
            tally.add(record, 3 - min(stand_ins))
        return LegResult(leg), transcript

    (grade,) = legs(plan_for("bot", game="limit", hands=320, is_grade=True), [])
    leg = replace(grade, kind="exploit", fresh_deals=fresh_deals)
    return asyncio.run(exploit(leg, play)).exploit, Observed(tally), secrets


@pytest.mark.parametrize(
    ("name", "enumerated", "weakness", "rate", "answers"),
    [
        (
            "caller",
            141.2,
            "never folds to a bet after the draw",
            0,
            {("7S 5C 4D 3H 2S", "crc/"): "call", ("AS AC 9D 3H 2S", "crc/"): "raise"},
        ),
        (
            "raiser",
            451.8,
            "bets too often after the draw",
            1,
            {("AS AC KD KH 2S", "rrrc/rrr"): "raise", ("7S 5C 4D 3H 2S", "rrrc/r"): "fold"},
        ),
    ],
    ids=["caller", "raiser"],
)
def test_it_wins_what_enumeration_says_and_names_why(name, enumerated, weakness, rate, answers):
    found, observed, _ = measured(name)
    assert found.won.low < enumerated < found.won.high / 0.85  # it has learnt from few hands
    assert {key: best_move(situation(*key, 3, 3), observed) for key in answers} == answers
    first, *others = found.weaknesses
    assert (first.name, first.rate) == (weakness, pytest.approx(rate))
    assert abs(first.rate - first.expert_rate) > 0.25
    assert 1 <= len(others) <= 3 and all(1 <= one.worth <= first.worth for one in others)


def test_a_bot_that_folds_is_bluffed_even_where_it_was_never_seen():
    found, observed, _ = measured("folder", fresh_deals=True)
    assert (found.weaknesses[0].name, found.weaknesses[0].rate) == (
        "folds too often to a bet after the draw",
        1,
    )
    unseen = situation("7S 5C 4D 3H 2S", "rrrc/", 3, 5)
    assert not observed.tally.count_at(unseen.spot.after("raise"), unseen.draws, "fold")
    assert best_move(unseen, observed) == "raise"


def test_a_weakness_is_placed_by_the_bots_own_draw():
    places = [one.where for one in measured("draws five")[0].weaknesses if "drew" in one.where]
    assert len(places) > 1 and all(", drew=5," in place for place in places)


def test_only_the_legs_that_count_are_mirrored_and_none_with_fresh_deals():
    mirrored, fresh = measured("caller")[2], measured("folder", fresh_deals=True)[2]
    assert [mirrored.count(one) for one in mirrored] == [1, 1, 1, 1, 2, 2, 2, 2, 1]
    assert len(set(fresh)) == 9
