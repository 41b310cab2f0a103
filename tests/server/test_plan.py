"""From flags to a plan, its legs, and what the referee makes of one."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.bots.local import play_locally, seeded_match
from drawpoker.common.errors import BadInput
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.server.contest.entries.command_line import read_entries
from drawpoker.server.contest.legs import Fault, Faults, LegResult
from drawpoker.server.contest.plan import excluded, legs, trial_legs
from drawpoker.server.contest.play.forecast import forecast
from drawpoker.server.contest.play.referee import Referee
from tests.support.contests import PAT, hands_of, plan_for, plan_from, write

CRASHED = Faults(fault=Fault.EXITED, detail=1)


def deals(plan):
    return [(leg.seed, leg.match) for leg in legs(plan, [])]


def test_the_defaults(tmp_path):
    pair, grade = plan_from("pat pat --hands 199"), plan_from("--grade pat")
    assert (pair.hands, pair.jobs, pair.time_bank, pair.fresh_deals) == (100, 1, 0, False)
    assert (grade.hands, grade.seed != pair.seed, pair.seed > 2**64) == (4000, True, True)
    plan = plan_from(f"--no-sandbox --class {write(tmp_path, {'a.py': PAT})} --grade")
    assert (plan.jobs, plan.time_bank, plan.fresh_deals) == (None, 60, True)
    assert plan_from("pat pat --until-clear --game limit").margin == 2


def test_until_clear_warns_of_a_bot_that_may_learn(tmp_path, capsys):
    write(tmp_path, {"fixed.py": PAT, "learner.py": PAT + "def on_result(result): pass"})
    plan_from(f"{tmp_path}/fixed.py {tmp_path}/learner.py --until-clear")
    (warning,) = capsys.readouterr().err.splitlines()
    assert "assumes that learner plays as well at first as later" in warning


def test_each_pair_gets_deals_of_its_own_in_both_legs():
    plan = plan_for(*"abc")
    assert ["".join(leg.names) for leg in legs(plan, [])] == ["ab", "ba", "ac", "ca", "bc", "cb"]
    assert deals(plan) == [(1, 1), (1, 1), (1, 2), (1, 2), (1, 3), (1, 3)]


def test_fresh_deals_are_never_repeated_and_do_not_depend_on_who_else_entered():
    plan = plan_for(*"abc", fresh_deals=True, is_class=True)
    assert len({*deals(plan), (trial_legs(plan)[0].seed, 1)}) == 7
    assert deals(plan)[4:] == deals(plan_for(*"bc", fresh_deals=True))


@pytest.mark.parametrize("is_class", [True, False])
def test_only_a_class_sets_apart_a_bot_that_forfeits(is_class):
    plan, done = plan_for(*"abc", is_class=is_class), []
    for leg in legs(plan, done):
        faults = (Faults(), CRASHED) if leg.names == ("a", "b") else (Faults(), Faults())
        done.append(LegResult(leg, faults=faults))
    assert (len(done), excluded(plan, done)) == ((4, {"b": CRASHED}) if is_class else (6, {}))


def test_who_is_set_apart_does_not_depend_on_which_legs_were_under_way():
    plan = plan_for(*"abc", is_class=True)
    forfeits = {("a", "b"): (CRASHED, Faults()), ("a", "c"): (Faults(), CRASHED)}
    done = [
        LegResult(leg, faults=forfeits[leg.names])
        for leg in legs(plan, [])
        if leg.names in forfeits
    ]
    assert excluded(plan, done[1:]) == {"c": CRASHED}
    assert excluded(plan, done) == excluded(plan, done[::-1]) == {"a": CRASHED}


def test_the_forecast_counts_the_legs_and_the_time_bank():
    plan = plan_for(*"abcd", hands=1000, is_class=True, time_bank=30)
    paces = (1, 0.001), (1, 0.001), (1, 1), (0, 0)
    trials = [LegResult(leg, pace=p) for leg, p in zip(trial_legs(plan), paces, strict=True)]
    trials[3] = replace(trials[3], forfeited=20)
    assert forecast(plan, trials, 2).endswith("every pair will take roughly 65 seconds")
    assert forecast(replace(plan, is_grade=True), trials, 2).endswith("roughly 30 seconds")


def test_names_stay_apart_even_when_cut_for_the_protocol(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"ann/bot.py": PAT, "ben/bot.py": PAT}))
    entries = read_entries(["ann/bot.py", "ben/bot.py", "pat", "pat", "\x1b=pat"], ExitStack())
    assert [one.name for one in entries] == ["ann/bot.py", "ben/bot.py", "pat", "pat (2)", r"\x1b"]
    entries = read_entries([f"{name}{'x' * 40}=pat" for name in ("ann", "ben")], ExitStack())
    assert len({one.seat_name for one in entries}) == 2
    assert max(len(one.seat_name) for one in entries) == 32


def test_a_pattern_that_the_shell_left_is_expanded(tmp_path, monkeypatch):
    files = dict.fromkeys(("class [2]/ben.py", "class [2]/ann.py", "class [2]/notes.txt"), "")
    monkeypatch.chdir(write(tmp_path, files))
    found = read_entries(["pat", "class [2]/*.py", "cmd:run *"], ExitStack())
    assert [one.name for one in found] == ["pat", "ann", "ben", "run *"]
    with pytest.raises(BadInput, match=r"no bot file \*\.py"):
        read_entries(["*.py"], ExitStack())


def refereed(**settings):
    leg = next(legs(plan_for("a", "b", **settings), []))
    return Referee(leg), seeded_match(leg.game, leg.hands, leg.seed)


def test_a_late_answer_is_a_time_out_and_not_also_an_illegal_move():
    referee, match = refereed()
    for event in match.start() + match.time_out():
        referee.observe(match.terms, event)
    for seat in (1, 2):
        referee.refused(seat, ProtocolError("not_your_turn", ""))
    assert [(one.timeouts, one.illegal) for one in referee.result().faults] == [(1, 0), (0, 1)]


@pytest.mark.parametrize(("seat", "won"), [(1, [-2, -2, -2]), (2, [4, 2, 2])])
def test_a_forfeit_costs_the_stake_and_then_a_big_blind_a_hand(seat, won):
    referee, match = refereed(game="limit", hands=3)
    for event in match.start() + match.play("raise") + match.forfeit(seat, "left"):
        referee.observe(match.terms, event)
    result = referee.result()
    assert (result.hands, result.forfeited) == (hands_of([3 - seat] * 3, won), 3)
    assert (sum(won), result.faults[seat - 1].fault) == (match.score.chips, Fault.LEFT)


def test_a_grade_judges_the_first_seat_alone():
    def loss(*names):
        referee, match = refereed(is_grade=True)
        for event in play_locally(match, [BOTS[name] for name in names]):
            referee.observe(match.terms, event)
        return referee.result().review.loss

    assert (loss("expert", "pat"), loss("pat", "expert") > 10) == (0, True)


@pytest.mark.parametrize(("hands", "forfeited", "illegal"), [(8, 2, 1), (6, 0, 0)])
def test_what_came_after_a_clear_result_is_forgotten(hands, forfeited, illegal):
    faults = replace(CRASHED, illegal=1, first_illegal="in hand 7", first_illegal_hand=7)
    whole = LegResult(None, hands_of([2] * 10), 4, (faults, Faults()))
    cut = whole.cut_to(hands)
    assert (len(cut.hands), cut.forfeited, cut.faults[0].illegal) == (hands, forfeited, illegal)
    assert bool(cut.faults[0].fault) == bool(forfeited)
