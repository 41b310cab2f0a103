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
from drawpoker.client.practice.ladder import BOT_LOSSES, BOT_SKILLS, next_opponent
from drawpoker.client.practice.lines import RecordLine, line_text, read_line
from drawpoker.client.practice.record_file import Record, add_line, begin_record
from drawpoker.client.practice.trend_text import progress_text
from drawpoker.client.practice.trends import progress_in
from drawpoker.common.advice.costs import choices_in, sound_moves
from drawpoker.common.advice.judge import judge
from drawpoker.common.advice.review import Review
from drawpoker.common.advice.storing import advice_id
from drawpoker.common.console.style import Style
from drawpoker.common.errors import BadInput
from drawpoker.common.files import draft_of
from drawpoker.common.stats import chance_of_gap
from drawpoker.server.store.history import History
from tests.support.losses import recorded_hands
from tests.support.positions import situation

LADDER = list(BOT_SKILLS["draw"])
SAMPLE = Path(__file__).with_name("record-format-1.jsonl")
ACES, FULL_HOUSE = situation("AS AC 9D 5H 2S"), situation("KS KC KD 5H 5S", "rc/r", 2, 3)


@cache
def hands_of(name, game="limit"):
    return recorded_hands(name, game, 400 if game == "limit" else 500)


def line(position, move, kind="hand", time=0):
    return RecordLine(kind, time, position.game, [judge(position, move)])


def read(path, name=None):
    notes = []
    record = Record(str(path), notes.append)
    return list(record.lines_of(record.choose(name, "login"))), notes


def write(path, lines):
    path.write_text("".join(map(line_text, lines)))
    return path


@pytest.mark.parametrize("name", LADDER)
def test_each_bot_loses_what_the_ladder_says_and_is_recognised(name):
    (progress,) = progress_in(hands_of(name))
    assert progress.whole.loss().low <= sum(BOT_LOSSES["limit"][name]) <= progress.whole.loss().high
    assert progress.plays_like == name
    assert (
        progress.whole.skill().low <= BOT_SKILLS["limit"][name] <= progress.whole.skill().high + 1
    )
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


@pytest.mark.parametrize(("game", "cost"), [("draw", 0.052), ("limit", 0.21)])
def test_skill_halves_with_each_novices_cost_of_a_move(game, cost):
    for halvings, skill in enumerate((100, 50, 25)):
        each_hand = 3 * cost * halvings
        review = Review(game, 200, 200 * each_hand, 200 * each_hand**2 * 2, moves=600)
        assert review.skill.low < review.skill.value == pytest.approx(skill)
        assert review.skill.value <= review.skill.high <= 100
    assert Review(game, 60).skill is None


@pytest.mark.parametrize(
    ("plays_as", "game", "hands", "suggested"),
    [
        ("pat", "draw", 8, None),
        ("pat", "draw", 12, "novice"),
        ("expert", "draw", 20, None),
        ("expert", "draw", 50, "expert"),
        ("textbook", "limit", 400, "regular"),
    ],
)
def test_whom_to_play_next(plays_as, game, hands, suggested):
    (progress,) = progress_in(hands_of(plays_as, game)[:hands])
    assert next_opponent(game, hands, progress.whole.skill()) == suggested


def test_a_bot_is_outplayed_by_more_skill_in_enough_hands_against_it():
    against = {"novice": 50, "station": 49, "rock": 500, "regular": 200, "Ann": 200}
    hands = [
        hand._replace(opponent=name)
        for name, count in against.items()
        for hand in [
            *hands_of("pat", "draw")[: 300 * (name == "rock")],
            *hands_of("textbook", "draw")[:count],
        ]
    ]
    assert progress_in(hands)[0].outplayed == ["novice", "rock"]


def test_each_name_has_its_own_lines_and_those_from_before(tmp_path):
    names = [None, "Zoë", "Ben", "zoe\u0308"]
    lines = [line(ACES, "call", time=at)._replace(player=name) for at, name in enumerate(names)]
    path = write(tmp_path / "record", lines)
    lines = [*map(read_line, map(line_text, lines))]
    assert read(path, "ZOË") == ([lines[0], lines[1], lines[3]], [])
    assert read(path, "Ben") == ([lines[0], lines[2]], [])
    latest, (note,) = read(path)
    assert len(latest) == 3 and "for that of Ben, add --name" in note
    assert read(path, "Cy")[0] == lines[:1] and "Ben or zoe" in read(path, "Cy")[1][0]
    write(path, [lines[2]._replace(player="login"), lines[3]])
    assert [one.player for one in read(path)[0]] == ["login"]


def test_joined_and_repeated_records_give_each_hand_once_and_in_order(tmp_path):
    """Without ids, as before, and with hands that have no move, several in a second."""
    lines = [
        hand._replace(time=at // 5 * 60, moves=hand.moves if at % 5 < 3 else [])
        for at, hand in enumerate(hands_of("station", "draw")[:400])
    ]
    clean, notes = read(write(tmp_path / "clean", lines))
    assert (len(clean), notes) == (400, [])
    joined, notes = read(write(tmp_path / "joined", lines[200:] + lines[:200] + lines[210:]))
    assert joined == clean
    assert "line 401 of" in notes[0] and "a copy" in notes[0] and "put in order" in notes[1]
    twins = [line(ACES, "fold")._replace(id=id_) for id_ in "aba"]
    assert len(read(write(tmp_path / "twins", twins))[0]) == 2


def test_a_clock_that_was_ahead_is_noted_and_puts_off_no_drill(tmp_path):
    lines, (note,) = read(write(tmp_path / "record", [line(ACES, "fold", time=2**33)]))
    assert "dated in the future" in note and Drills(None, lines, 10**9, Random(1)).due == 1
    add_line(str(tmp_path / "record"), line(ACES, "raise", "drill", 10**9))
    assert Drills(None, read(tmp_path / "record")[0], 10**9, Random(1)).due == 0


def test_hands_with_no_move_show_no_skill_and_no_likeness():
    (progress,) = progress_in([RecordLine("hand", 0, "limit", [])] * 80 + [line(ACES, "raise")])
    assert progress.plays_like is None and "Skill: " not in progress_text(progress, "", Style(), 80)


def test_a_move_that_follows_a_tip_is_no_mistake_when_it_is_judged_again(tmp_path):
    checked = line(situation("QS 8D 6D 4S 2S", "crc/", 0, 4), "call")
    lines = [checked._replace(opponent=name) for name in ("station", "Ann")]
    path = write(tmp_path / "record", lines)
    path.write_text(path.read_text().replace(advice_id(), "older"))
    assert [bool(one.moves[0].leak) for one in read(path)[0]] == [False, True]


def test_a_kill_while_it_is_judged_again_leaves_nothing_behind(tmp_path):
    path = write(tmp_path / "record", [line(ACES, "fold")])
    drafts = [draft_of(target, [b"half"], True) for target in (path, tmp_path / "other")]
    mine, other = (draft.__enter__() for draft in drafts)
    assert len(read(path)[0]) == 1 and not mine.exists() and other.exists()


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
    fields["cache"]["advice"], fields["later"] = "older", "kept"
    path.write_text(f"{json.dumps(fields)}\ntorn\n")
    ((first,), notes) = read(path)
    assert first.moves[0].cost > 10 and "judged again" in notes[0]
    monkeypatch.setattr(record_lines, "judge", None)
    assert read(path) == ([first], notes[1:])
    assert path.read_text().endswith('"later":"kept"}\ntorn\n') and [*tmp_path.iterdir()] == [path]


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
    assert begin_record(str(path))
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    path.write_text('{"format":2}\n' + line_text(hand)[:40])

    def add(writer):
        for number in range(20):
            add_line(str(path), hand._replace(id=f"{writer} {number}"))

    writers = [threading.Thread(target=add, args=[writer]) for writer in range(3)]
    for step in (threading.Thread.start, threading.Thread.join):
        for writer in writers:
            step(writer)
    lines, (later, torn) = read(path)
    assert [one._replace(id=None) for one in lines] == [hand] * 60
    assert "line 1" in later and "later release" in later and "line 2" in torn


@pytest.mark.parametrize(
    "name", ["conftest.py", *(f"server/history-format-{n}.jsonl" for n in "12")]
)
def test_another_file_is_never_taken_for_a_record(tmp_path, name):
    (path := tmp_path / "other").write_bytes(data := (SAMPLE.parents[1] / name).read_bytes())
    for use in (lambda: begin_record(str(path)), lambda: read(path)):
        with pytest.raises(BadInput, match="not a record"):
            use()
    assert path.read_bytes() == data


def test_a_record_and_a_history_are_not_mixed(tmp_path):
    path = write(tmp_path / "record", [line(ACES, "fold")])
    with pytest.raises(BadInput, match="not a history"):
        History(str(path))
    with path.open("a") as file:
        file.write((SAMPLE.parents[1] / "server/history-format-2.jsonl").read_text())
    lines, notes = read(path)
    assert len(lines) == 1 and "line 2 of" in notes[0] and "from a history" in notes[0]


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
