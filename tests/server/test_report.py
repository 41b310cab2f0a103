"""From finished legs to the report and its outputs. No result here is symmetric."""

import csv
import errno
import os
import random
import re
from dataclasses import replace

import pytest

from drawpoker.common.advice.review import Review
from drawpoker.common.console.columns import columns
from drawpoker.common.console.style import Style
from drawpoker.common.errors import Failure
from drawpoker.common.stats import Estimate
from drawpoker.server.contest.legs import Exploit, Fault, Faults, LegResult
from drawpoker.server.contest.output.charts import interval_chart
from drawpoker.server.contest.output.csv_file import save_csv
from drawpoker.server.contest.output.figures import on_scale, scale_of
from drawpoker.server.contest.output.json_report import report_json
from drawpoker.server.contest.output.pages import site_pages
from drawpoker.server.contest.output.site import page_name, save_site
from drawpoker.server.contest.output.text import report_text
from drawpoker.server.contest.plan import Measure, legs
from drawpoker.server.contest.report import report_of
from tests.support.contests import hands_of, plan_for, results_of


def reported(plan, *outcomes, interrupted=False):
    return report_of(plan, results_of(plan, *outcomes), interrupted)


def csv_rows(report, folder):
    save_csv(folder / "out.csv", report, None)
    return list(csv.DictReader((folder / "out.csv").read_text("utf-8-sig").splitlines()))


@pytest.fixture
def three():
    """Ann beats 李四, who forfeits a leg to cy after two time-outs; ann and cy are level."""
    plan = plan_for("ann", "李四", "cy")
    done = results_of(plan, [1] * 40, [2] * 30 + [1] * 10, [1] * 40, [1] * 40, [2] * 40, [1] * 40)
    faults = Faults(timeouts=2, illegal=1, first_illegal="in hand 9", fault=Fault.LEFT)
    done[5] = replace(done[5], forfeited=7, faults=(Faults(), faults))
    return plan, done


def test_the_second_players_figures_mirror_the_firsts(three):
    lines = report_text(report_of(*three), Style()).splitlines()
    assert lines[14:16] == [
        "ann     70     0      10  87.50%  76.06%-92.37%          0        0",
        "李四    10     0      70  12.50%   7.63%-23.94%          0        0",
    ]
    assert [line.split()[1:] for line in lines[7:10]] == [
        ["cy", "-", "50.0%?", "100.0%"],
        ["ann", "50.0%?", "-", "87.5%"],
        ["李四", "0.0%", "12.5%", "-"],
    ]


def test_every_output_charges_a_fault_to_the_bot_that_made_it(three, tmp_path):
    report = report_of(*three)
    fields, row = report_json(report), csv_rows(report, tmp_path)[2]
    pair = fields["pairings"][2]
    assert (pair["timeouts"], pair["first_illegal_moves"]) == ([2, 0], ["in hand 9", None])
    assert [(f["player"], f["leg"], f["hands"]) for f in pair["forfeits"]] == [("李四", 2, 7)]
    assert [(one["player"], one["forfeits"]) for one in fields["standings"]] == [
        ("cy", 0),
        ("ann", 0),
        ("李四", 1),
    ]
    counts = ("wins", "timeouts", "illegal", "forfeits")
    assert [row[f"{name}_1"] for name in counts] == ["0", "2", "1", "1"]
    assert [row[f"{name}_2"] for name in counts] == ["80", "0", "0", "0"]
    assert "李四 forfeits 7 hands of leg 2: it left the match." in report_text(report, Style())
    pages = site_pages(report)
    assert ["It left" in pages[page_name(name)] for name in ("李四", "cy")] == [True, False]


def test_the_pages_show_each_result_from_its_own_side(three):
    pages = site_pages(report_of(*three))
    assert re.findall(r'title="(\w+ against \w+): [^>]*>([\d.]+)', pages["index.html"]) == [
        ("cy against ann", "50.0"),
        ("cy against 李四", "100.0"),
        ("ann against cy", "50.0"),
        ("ann against 李四", "87.5"),
        ("李四 against cy", "0.0"),
        ("李四 against ann", "12.5"),
    ]
    assert "12.5%<small>7.6% to 23.9%" in pages[page_name("李四")]


def test_chips_change_sign_for_the_second_player():
    out, back = hands_of([1] * 40, [4] * 40), hands_of([1] * 40, [1] * 40)
    report = reported(plan_for("ann", "ben", game="limit"), out, back)
    assert [line.split()[:6] for line in report_text(report, Style()).splitlines()[2:4]] == [
        ["ann", "+120", "+150.0", "+82.8", "to", "+190.9"],
        ["ben", "-120", "-150.0", "-190.9", "to", "-82.8"],
    ]
    assert [row["chips"] for row in report_json(report)["standings"]] == [120, -120]


def test_the_order_in_which_legs_end_changes_nothing(three):
    plan, done = three
    assert report_json(report_of(plan, done[::-1])) == report_json(report_of(plan, done))


@pytest.mark.parametrize("lengths", [(9, 9, 9, 9), (9, 9, 9, 9, 9, 4), (9, 9, 9, 9, 9)])
def test_unequal_schedules_rank_nobody(lengths):
    report = reported(plan_for(*"abc"), *([1] * n for n in lengths), interrupted=True)
    assert report_json(report)["standings"] == []
    assert "no standings" in report_text(report, Style())


@pytest.mark.parametrize("swept", range(11))
def test_the_standings_of_two_agree_with_their_verdict(swept):
    report = reported(plan_for("a", "b"), [1] * 10, [2] * swept + [1] * (10 - swept))
    (first, second), (pair,) = report.rows, report.pairs
    assert first.figure.interval == pytest.approx(pair.outcome.interval)
    assert (first.tier < second.tier) == bool(pair.better)


@pytest.mark.parametrize("size", [3, 12])
def test_standings_come_first_and_fit_80_columns(size):
    plan = plan_for(*(f"{'李' * 50} {i}" for i in range(size)), is_class=True)
    text = report_text(reported(plan, *[[1] * 40, [2] * 40] * size**2), Style())
    assert text.split()[:2] == ["Standings", "Tier"]
    assert max(map(columns, text.splitlines())) <= 80
    assert ("Cross-table" in text) == (size == 3)
    assert all(f"李 {i} " in text for i in range(size))


def test_the_intervals_of_standings_hold_on_fresh_deals():
    chance, held, split = random.Random(1), 0, 0
    for _ in range(400):
        outcomes = [chance.choices((1, 2), k=150) for _ in range(6)]
        rows = reported(plan_for(*"abc"), *outcomes).rows
        held += sum(row.figure.low < 0.5 < row.figure.high for row in rows)
        split += reported(plan_for(*"ab"), *outcomes).rows[1].tier == 2
    assert 0.93 < held / 1200 < 0.97
    assert 0.02 < split / 400 < 0.08


def test_grades_go_by_loss_with_forfeits_last_and_a_part_of_one_left_out(tmp_path):
    plan = plan_for("crash", "weak", "cut short", "twin", "strong", hands=100, is_grade=True)
    done = [
        LegResult(leg, hands_of([1] * 100), review=Review("draw", 100, cost, cost**2 / 100))
        for leg, cost in zip(legs(plan, []), (0.0, 9.0, 0.0, 1.01, 1.0), strict=True)
    ]
    done[0] = replace(done[0], forfeited=3, faults=(Faults(fault=Fault.DROPPED), Faults()))
    done[2] = replace(done[2], hands=hands_of([1] * 99))
    rows = csv_rows(report_of(plan, done, True), tmp_path)
    assert [(row["player"], row["tier"], row["loss"], row["forfeit"]) for row in rows] == [
        ("strong", "1", "1.00000", ""),
        ("twin", "1", "1.01000", ""),
        ("weak", "2", "9.00000", ""),
        ("crash", "3", "", "closed its connection"),
    ]


@pytest.mark.parametrize(("won", "is_loss"), [(-20, True), (50, False)])
def test_exploitability_is_never_below_the_loss(won, is_loss):
    plan = plan_for("ann", game="limit", hands=100, is_grade=True, exploits=True)
    (grade, series), won = legs(plan, []), Estimate(won, won - 5, won + 5)
    graded = LegResult(grade, hands_of([1] * 100), review=Review("limit", 100, 9.0, 1.0))
    (row,) = report_of(plan, [graded, LegResult(series, exploit=Exploit(won))]).rows
    assert row.figure == (row.loss if is_loss else won)


@pytest.mark.parametrize(
    ("forfeited", "verdict"),
    [
        (0, "equal within 2 points"),
        (2, "too close to call, counting forfeited hands"),
        (2000, "none, since no hand was played"),
    ],
)
def test_bots_are_called_equal_only_on_hands_that_they_played(forfeited, verdict):
    plan = plan_for("a", "b", margin=2)
    faults = (Faults(fault=Fault.LEFT if forfeited else None),) * 2
    done = results_of(plan, [0] * 2000, [0] * 2000)
    done = [replace(one, forfeited=forfeited, faults=faults) for one in done]
    assert report_of(plan, done).pairs[0].verdict == verdict


def test_pages_are_replaced_all_together_or_not_at_all(tmp_path, monkeypatch):
    def fsync(fd):
        if os.fstat(fd).st_size > 1000:
            raise OSError(errno.ENOSPC, "No space left on device")

    save_site(tmp_path, {"a": "old", "b": "old"})
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(Failure, match="it is left as it was"):
        save_site(tmp_path, {"a": "first", "b": "long" * 1000})
    assert [path.read_text()[:3] for path in tmp_path.iterdir()] == ["old", "old"]


def test_a_name_that_looks_like_a_formula_stays_text(tmp_path):
    (row,) = csv_rows(reported(plan_for("=1+1", " @x"), [1], [1]), tmp_path)
    assert (row["player_1"], row["player_2"]) == ("'=1+1", "' @x")


def test_entries_that_forfeit_alike_have_not_played_alike():
    plan = plan_for(*"abcd", is_grade=True)
    done = [
        LegResult(leg, hands_of([1] * 40), lost, review=Review("draw", 40), moves_digest="x")
        for leg, lost in zip(legs(plan, []), (0, 0, 40, 40), strict=True)
    ]
    assert [row.same_as for row in report_of(plan, done).rows] == [["b"], ["a"], [], []]


def test_two_very_weak_bots_do_not_flatten_the_chart():
    figures = [Estimate(loss, loss - 1, loss + 1) for loss in (2, 3, 4, 5, 6, 8, 300, 400)]
    assert on_scale(figures) == [True] * 6 + [False] * 2
    scale = scale_of(Measure.LOSS, "limit")
    chart = interval_chart("abc", [("1", f"bot{n}", one) for n, one in enumerate(figures)], scale)
    dots = [float(left) for left in re.findall(r'<b style="left:([\d.]+)%', chart)]
    assert (len(dots), chart.count("off the scale")) == (6, 2)
    assert max(dots) - min(dots) > 50


def test_bots_that_are_evenly_spread_all_stay_on_the_chart():
    assert all(on_scale([Estimate(loss, loss - 1, loss + 1) for loss in range(0, 100, 10)]))
