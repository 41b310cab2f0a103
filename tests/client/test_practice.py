"""The styles, a player's record, its trends, and the drills."""

import json
import threading
import tracemalloc
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from random import Random

import pytest

from drawpoker.client.practice import lines as record_lines
from drawpoker.client.practice import record_file
from drawpoker.client.practice.drills import HOUR, Drills
from drawpoker.client.practice.ladder import BOT_LOSSES, LADDER, next_opponent
from drawpoker.client.practice.lines import RecordLine, line_text, read_line
from drawpoker.client.practice.record_file import add_line, begin_record, read_record
from drawpoker.client.practice.trends import progress_in
from drawpoker.common.advice.costs import choices_in, sound_moves
from drawpoker.common.advice.judge import judge
from drawpoker.common.advice.review import Review
from drawpoker.common.advice.storing import advice_id
from drawpoker.common.errors import BadInput
from drawpoker.common.stats import chance_of_gap
from tests.support.losses import recorded_hands
from tests.support.positions import situation

SAMPLE = Path(__file__).with_name("record-format-1.jsonl")
ACES, FULL_HOUSE = situation("AS AC 9D 5H 2S"), situation("KS KC KD 5H 5S", "rc/r", 2, 3)


@cache
def hands_of(name, game="limit"):
    return recorded_hands(name, game, 400)


def line(position, move, kind="hand", time=0):
    return RecordLine(kind, time, position.game, [judge(position, move)])


def read(path):
    notes = []
    return list(read_record(str(path), notes.append)), notes


@pytest.mark.parametrize("name", LADDER)
def test_each_bot_loses_what_the_ladder_says_and_is_recognised(name):
    (progress,) = progress_in(hands_of(name))
    assert progress.whole.loss().low <= sum(BOT_LOSSES["limit"][name]) <= progress.whole.loss().high
    assert progress.plays_like == name
    assert recorded_hands(name, "limit", 20) == hands_of(name)[:20]


def test_with_no_betting_the_ladder_differs_only_in_how_often_it_errs():
    errors = [sum(bool(hand.moves[0].cost) for hand in hands_of(name, "draw")) for name in LADDER]
    assert errors == sorted(set(errors), reverse=True) and errors[-1] == 0


def test_each_style_shows_in_twenty_hands():
    def share(name, action):
        bets = [
            one.move for hand in hands_of(name)[:20] for one in hand.moves if one.situation.is_bet
        ]
        return bets.count(action) / len(bets)

    assert share("rock", "fold") > 1.5 * share("expert", "fold")
    assert share("station", "call") > 0.85 > 0.5 > share("expert", "call")
    assert share("maniac", "raise") > 0.7 > 0.5 > share("expert", "raise")


@pytest.mark.parametrize(
    ("opponent", "hands", "loss", "suggested"),
    [
        ("novice", 20, 1, "station"),
        ("expert", 20, 40, "station"),
        ("expert", 20, 0, "regular"),
        ("rock", 20, 90, "novice"),
        ("rock", 2, 90, "regular"),
        ("pat", 20, 90, "novice"),
    ],
)
def test_whom_to_play_next(opponent, hands, loss, suggested):
    assert next_opponent(opponent, Review("limit", hands, loss * hands / 100)) == suggested


def test_a_record_of_format_1_opens_whole(tmp_path):
    (copy := tmp_path / "record.jsonl").write_bytes(SAMPLE.read_bytes())
    lines, _ = read(copy)
    stored = [json.loads(text) for text in SAMPLE.read_text().splitlines()]
    assert {(one.kind, one.game) for one in lines} >= {("hand", "draw"), ("drill", "limit")}
    for old, new in zip(stored, lines, strict=True):
        assert json.loads(line_text(new)) | {"cache": 0} == old | {"cache": 0}


def test_costs_are_a_cache_that_new_advice_renews(tmp_path, monkeypatch):
    path, fields = tmp_path / "record.jsonl", json.loads(line_text(line(FULL_HOUSE, "fold")))
    fields["cache"]["costs"] = [1.5]
    assert read_line(json.dumps(fields)).moves[0].cost == 1.5
    fields["cache"]["advice"] = "older"
    path.write_text(f"{json.dumps(fields)}\ntorn\n")
    ((first,), notes) = read(path)
    assert first.moves[0].cost > 10 and "judged again" in notes[0]
    monkeypatch.setattr(record_lines, "judge", None)
    assert read(path) == ([first], notes[1:])
    assert path.read_text().endswith("\ntorn\n") and [*tmp_path.iterdir()] == [path]


def test_a_line_that_does_not_decode_is_not_rewritten(tmp_path):
    data = line_text(line(ACES, "fold")).replace(advice_id(), "older").encode() + b"\xff\n"
    (path := tmp_path / "record.jsonl").write_bytes(data)
    assert len(read(path)[0]) == 1
    assert path.read_bytes() == data and [*tmp_path.iterdir()] == [path]


def test_a_hand_that_comes_while_costs_are_renewed_is_not_lost(tmp_path, monkeypatch):
    path = tmp_path / "record.jsonl"
    path.write_text(line_text(line(ACES, "fold")).replace(advice_id(), "older"))
    monkeypatch.setattr(record_file.os, "fsync", lambda _: add_line(str(path), line(ACES, "call")))
    assert [one.moves[0].move for one in read(path)[0]] == ["fold", "call"]


@pytest.mark.parametrize(
    "change",
    [
        {"move": "check"},
        {"move": ["AS"]},
        {"cards": ["AS", "AS", "9D", "5H", "2S"]},
        {"betting": "rc/"},
        {"betting": "f"},
        {"drew": 3},
    ],
)
def test_a_move_that_no_game_could_give_is_damage(change):
    fields = json.loads(line_text(line(ACES, "call")))
    fields["moves"][0] |= change
    with pytest.raises(ValueError, match="damaged"):
        read_line(json.dumps(fields))


def test_writers_at_once_and_after_a_kill(tmp_path):
    path, hand = tmp_path / "deep/record.jsonl", line(ACES, "raise")
    assert begin_record(str(path)) and not begin_record(str(path))
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    path.write_text('{"format":2}\n' + line_text(hand)[:40])

    def write():
        for _ in range(20):
            add_line(str(path), hand)

    writers = [threading.Thread(target=write) for _ in range(3)]
    for step in (threading.Thread.start, threading.Thread.join):
        for writer in writers:
            step(writer)
    lines, (later, torn) = read(path)
    assert lines == [hand] * 60
    assert "line 1" in later and "later release" in later and "line 2" in torn


def test_another_file_is_never_taken_for_a_record(tmp_path):
    (path := tmp_path / "mybot.py").write_text("def exchange(turn): return []\n")
    for use in (lambda: begin_record(str(path)), lambda: read(path)):
        with pytest.raises(BadInput, match="not a record"):
            use()


def test_a_trend_is_claimed_only_where_there_is_one():
    better, same, worse = (
        progress_in(hands)[0]
        for hands in (
            hands_of("station") + hands_of("expert"),
            hands_of("station") + recorded_hands("station", "limit", 400, seed=2),
            hands_of("expert") + hands_of("station"),
        )
    )
    assert [one.trend() for one in (better, same, worse)] == ["shrinking", "unclear", "growing"]
    assert better.leaks[0].trend == "shrinking"
    assert [leak.trend for leak in same.leaks] == ["unclear"] * 3
    assert (better.plays_like, worse.plays_like) == ("expert", "station")
    (few,) = progress_in([*hands_of("pat")[:49], line(ACES, "fold", "drill")])
    assert (few.whole.hands, few.leaks, few.plays_like) == (49, [], None)


def test_the_four_trends_share_one_chance_in_twenty():
    good, bad = line(FULL_HOUSE, "raise"), line(FULL_HOUSE, "fold")
    (progress,) = progress_in([bad] * 20 + [good] * 80 + [bad] * 8 + [good] * 92)
    assert 1 / 80 < chance_of_gap(*(half.loss() for half in progress.halves)) < 1 / 20
    assert progress.trend() == "unclear"


def test_progress_keeps_a_few_periods_however_many_hands_there_are():
    hands = hands_of("novice")
    tracemalloc.start()
    (progress,) = progress_in(islice(cycle(hands), 10_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [period.hands for period in progress.periods] == [1600] * 5 + [2000]
    assert progress.whole.loss().value == pytest.approx(progress_in(hands)[0].whole.loss().value)
    assert peak < 300_000


def test_the_costliest_mistake_comes_first_and_a_miss_comes_back_soon():
    drills = Drills(None, [line(ACES, "fold"), line(FULL_HOUSE, "fold")], 0, Random(1))
    asked = []
    for _ in range(6):
        asked.append(drill := drills.next())
        is_miss = drill == (FULL_HOUSE, "mistake")
        move = "fold" if is_miss else sound_moves(drill.situation)[0]
        drills.answered(line(drill.situation, move, "drill"))
    assert [one.source for one in asked] == [
        "mistake",
        "mistake",
        "fresh",
        "fresh",
        "again",
        "fresh",
    ]
    assert [asked[i].situation for i in (0, 1, 4)] == [FULL_HOUSE, ACES, FULL_HOUSE]


def test_a_hit_comes_back_later_and_later_until_the_next_miss():
    lines, now = [line(ACES, "fold")], 0
    for rest in (20 * HOUR, 60 * HOUR, 180 * HOUR):
        lines.append(line(ACES, "raise", "drill", now))
        assert [Drills(None, lines, now + rest + off, Random(1)).due for off in (-1, 0)] == [0, 1]
        now += rest
    lines += [line(ACES, "raise", "drill", now), line(ACES, "fold", "drill", now)]
    assert [Drills(game, lines, now, Random(1)).due for game in ("limit", "draw")] == [1, 0]


def test_hits_before_a_mistake_is_due_do_not_put_it_off():
    lines = [line(ACES, "fold"), *[line(ACES, "raise")] * 4]
    assert Drills(None, lines, 20 * HOUR, Random(1)).due == 1


def test_with_nothing_due_fresh_positions_come_from_the_leaks():
    hands = hands_of("rock")
    wrong = {one.situation for hand in hands for one in hand.moves if one.leak}
    mended = [line(one, sound_moves(one)[0], "drill") for one in wrong]
    drills = Drills(None, [*hands, *mended], 0, Random(1))
    for leak in progress_in(hands)[0].leaks:
        position, source = drills.next()
        assert source == "leak" and position not in wrong
        assert leak.name in [judge(position, action).leak for action in position.spot.legal]


def test_a_small_mistake_is_no_hit():
    position = situation("KS 9C 7D 4H 2S", is_bet=False)
    moves = [judge(position, choice.move) for choice in choices_in(position)]
    slip = next(one for one in moves if one.leak)
    assert slip.cost < 0.03 < moves[-1].cost
    lines = [line(position, moves[-1].move), line(position, slip.move, "drill")]
    assert Drills(None, lines, 0, Random(1)).due == 1
