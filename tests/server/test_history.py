import asyncio
import copy
import errno
import json
import os
from pathlib import Path

import pytest

from drawpoker.server.replay.lines import Unreadable
from drawpoker.server.replay.reader import read_history
from drawpoker.server.replay.verify import Verifier
from drawpoker.server.store import history as writer
from drawpoker.server.store.history import History
from tests.support.commands import call, readable, refusal
from tests.support.peers import Served

SAMPLE = Path(__file__).with_name("history-format-1.jsonl")
RECORDS = [json.loads(line) for line in SAMPLE.read_text().splitlines()]
LIMIT_SAMPLE = SAMPLE.with_name("history-format-2.jsonl")
LIMIT_RECORDS = [json.loads(line) for line in LIMIT_SAMPLE.read_text().splitlines()]


def verify(path, status=0):
    return json.loads(call("poker-replay", path, "--verify", "--json", status=status).stdout)


def save(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


async def play(served, hands):
    ann, ben = await served.pair(hands=hands)
    messages, _ = await asyncio.gather(ann.play_out(3), ben.play_out(1))
    return [message for message in messages if message["type"] == "result"]


def test_format_1_opens_whole():
    assert verify(SAMPLE) == {
        **{"ok": True, "verified": 3, "hands": 6},
        **{"unfinished": 1, "false": 0, "damaged_lines": 0},
    }
    shown = [
        json.loads(line) for line in call("poker-replay", SAMPLE, "--json").stdout.splitlines()
    ]
    hands = [record for record in RECORDS if record["type"] == "hand"]
    assert [(h["dealt"], h["showdown"]) for h in shown] == [
        (h["dealt"], h["showdown"]) for h in hands
    ]


def test_format_2_opens_whole_and_beside_format_1(tmp_path):
    (both := tmp_path / "h").write_text(LIMIT_SAMPLE.read_text() + SAMPLE.read_text())
    assert verify(both) == {
        **{"ok": True, "verified": 5, "hands": 11},
        **{"unfinished": 2, "false": 0, "damaged_lines": 0},
    }
    shown = map(json.loads, call("poker-replay", LIMIT_SAMPLE, "--json").stdout.splitlines())
    hands = [record for record in LIMIT_RECORDS if record["type"] == "hand"]
    for hand, record in zip(shown, hands, strict=True):
        assert [key for key in record if hand.get(key, ...) != record[key]] == [
            "format",
            "type",
            "id",
        ]
    text = call("poker-replay", both).stdout
    assert "Ben raises to 4. Ann raises to 6. Ben calls 2.\n" in text
    assert "Ann folds (out of time).\nBen wins 1 chip.\n" in text
    assert ["Ann", "+125.0", "+5", "4", "1", "1", "0"] in [row.split() for row in text.splitlines()]
    assert ["Cy", "-350.0", "-7", "2", "1", "0", "1"] in [row.split() for row in text.splitlines()]


def test_picking_and_summing_up():
    text = call("poker-replay", SAMPLE, "--match", 1, "--hand", 2).stdout
    assert text.count("Match ") == 1
    assert "Match 1, hand 2 of 3" in text
    rows = [row.split() for row in call("poker-replay", SAMPLE, "--summary").stdout.splitlines()]
    hands = [r for r in RECORDS if r["type"] == "hand" and r["id"] == RECORDS[0]["id"]]
    won = sum(hand["winner"] == 1 for hand in hands)
    assert ["Ann", f"{won / 3:.1%}", "3", str(won), "0", str(3 - won)] in [row[:6] for row in rows]
    assert "holds 4 matches" in refusal("poker-replay", SAMPLE, "--match", 5)
    assert "no hand 9" in refusal("poker-replay", SAMPLE, "--hand", 9)


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def altered(value):
    if isinstance(value, int):
        return not value if isinstance(value, bool) else value + 1
    if isinstance(value, str) and len(value) == 2:
        return ("3" if value[0] == "2" else "2") + value[1]
    return ("1" if value[0] == "0" else "0") + value[1:] if value else "0" * 64


@pytest.mark.parametrize("records", [RECORDS, LIMIT_RECORDS], ids=["draw", "limit"])
def test_changing_any_one_value_of_a_match_is_caught(tmp_path, records):
    match = [record for record in records if record["id"] == records[0]["id"]]
    missed = set()
    for path, value in leaves(match):
        if path[1] == "format":
            continue
        changed = parent = copy.deepcopy(match)
        for key in path[:-1]:
            parent = parent[key]
        parent[path[-1]] = altered(value)
        verifier = Verifier()
        records = [record for _, record in read_history(str(save(tmp_path / "h", changed)))]
        if not any(isinstance(r, Unreadable) or verifier.take(r) for r in records):
            missed.add(path[1])
        list(verifier.unfinished())
    assert missed <= {"timed_out", "late_bets", "cause"}


def test_a_consistent_forgery_fails_on_the_shuffle(tmp_path):
    """Renaming suits keeps every rule but one."""
    swap = str.maketrans("SCDH", "CSHD")
    records = copy.deepcopy(RECORDS)
    hand = next(record for record in records if record["type"] == "hand")
    for field in ("dealt", "discards", "draws"):
        hand[field] = [[code.translate(swap) for code in cards] for cards in hand[field]]
    for entry in hand["showdown"]:
        cards = " ".join(code.translate(swap) for code in entry["cards"])
        entry.update(json.loads(call("poker-hand", "--json", cards).stdout))
    done = call("poker-replay", save(tmp_path / "h", records), "--verify", status=1)
    assert "match 1 is false: in hand 1, seat 1 was dealt" in done.stderr


@pytest.mark.parametrize("kind", ["start", "hand"])
def test_a_removed_record_is_caught(tmp_path, kind):
    gone = next(record for record in RECORDS if record["type"] == kind)
    assert not verify(save(tmp_path / "h", [r for r in RECORDS if r is not gone]), 1)["ok"]


def test_a_file_saved_again_reads_the_same_or_is_refused(tmp_path):
    text = SAMPLE.read_text().replace("\n", "\r\n\r\n")
    (tmp_path / "h").write_bytes(text.encode("utf-16"))
    assert "h is not in UTF-8" in refusal("poker-replay", tmp_path / "h")
    (tmp_path / "h").write_bytes(text.encode("utf-8-sig"))
    assert call("poker-replay", tmp_path / "h").stdout == call("poker-replay", SAMPLE).stdout


@pytest.mark.parametrize("text", ["milk\neggs", '{\n  "name": "x"\n}'])
def test_other_files_are_named_and_left_alone(tmp_path, text):
    notes = tmp_path / "notes.txt"
    notes.write_text(text)
    assert "not a history file" in refusal("poker-replay", notes)
    assert "not a history file" in refusal(
        "poker-server", "--history", notes, "--host", "127.0.0.1"
    )
    assert notes.read_text() == text
    assert "upgrade" in refusal("poker-replay", save(tmp_path / "h", [{"format": 3}]))
    assert "cannot read" in refusal("poker-replay", tmp_path / "none")


@pytest.mark.parametrize("indent", [None, 2])
def test_a_history_made_into_an_array_gets_one_error(tmp_path, indent):
    (tmp_path / "h").write_text(json.dumps(RECORDS, indent=indent))
    (error,) = refusal("poker-replay", tmp_path / "h").splitlines()
    assert "not a history file, with a record on each line (line 1: " in error


def test_a_bad_first_line_and_a_bad_score_are_skipped(tmp_path):
    records = [{**one, "wins": [1]} if one["type"] == "end" else one for one in RECORDS]
    (tmp_path / "h").write_text("Friday\n" + save(tmp_path / "h", records).read_text())
    done = call("poker-replay", tmp_path / "h", status=2)
    assert "line 1 is skipped" in done.stderr and "is skipped: its score" in done.stderr


@pytest.mark.parametrize(
    ("time", "shown"), [("2026-03-01T03:30:00+05:30", "2026-02-28 22:00 UTC"), ("x", 'at "x"')]
)
def test_a_time_is_shown_in_utc(tmp_path, time, shown):
    records = [{**one, "time": time} if one["type"] == "start" else one for one in RECORDS]
    assert f"({shown})" in call("poker-replay", save(tmp_path / "h", records)).stdout


def test_records_after_many_torn_lines_are_read(tmp_path):
    (tmp_path / "h").write_text('{"format":1,"ty\n' * 30 + SAMPLE.read_text())
    assert verify(tmp_path / "h") == verify(SAMPLE)


def test_names_in_a_file_cannot_act_on_the_terminal(tmp_path):
    records = [{**RECORDS[0], "players": ["\x1b[2J", "Ben"]}, *RECORDS[1:]]
    assert "\x1b" not in call("poker-replay", save(tmp_path / "h", records)).stdout


@pytest.mark.parametrize("kept", [1, 30, -2])
async def test_appending_after_a_torn_line(serve, tmp_path, kept):
    *whole, last = SAMPLE.read_text().splitlines(keepends=True)
    path = tmp_path / "h"
    path.write_text("".join(whole) + last[:kept])
    assert verify(path)["verified"] == 3
    with History(str(path)) as history:
        await play(serve(history), 2)
    assert (verify(path)["verified"], verify(path)["unfinished"]) == (4, 1)


async def test_time_outs_and_forfeits_stand_against_the_right_seat(serve, tmp_path):
    with History(str(path := tmp_path / "h")) as history:
        served = serve(history)
        ann, ben = await served.pair(hands=2)
        served.clock.advance(120)
        ben.send("exchange", hand=1, discard=["2S"])
        ben.send("leave")
        await ann.until("end")
    start, hand, end = map(json.loads, path.read_text().splitlines())
    assert hand["timed_out"] == [True, False]
    rows = [row.split() for row in call("poker-replay", path, "--summary").stdout.splitlines()]
    assert {row[0]: row[-1] for row in rows} == {"Player": "Forfeits", "Ann": "0", "Ben": "1"}
    save(path, [start, {**hand, "timed_out": [True, True]}, end])
    assert "both timed out and" in call("poker-replay", path, "--verify", status=1).stderr


async def test_kill_9_loses_no_hand_that_was_seen(serve, processes, tmp_path):
    server = processes.server("--history", "h")
    ann, ben = await Served(server.port).pair(hands=9)
    ann.send("exchange", hand=1, discard=[])
    await ben.until("turn")
    ben.send("exchange", hand=1, discard=[])
    result = await ben.until("result")
    server.kill()
    server.wait()
    shown = json.loads(call("poker-replay", tmp_path / "h", "--json").stdout)
    assert (shown["winner"], shown["showdown"]) == (result["winner"], result["showdown"])
    assert "unfinished" in call("poker-replay", tmp_path / "h", "--verify").stdout


@pytest.mark.parametrize(("backlog", "verified"), [(2**20, 2), (1500, 1)])
async def test_a_full_disk_stops_no_game(serve, tmp_path, monkeypatch, caplog, backlog, verified):
    room, write = 500, os.write

    def small_disk(fd, data):
        nonlocal room
        if not room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        room -= (written := write(fd, data[:room]))
        return written

    monkeypatch.setattr(writer, "MAX_BACKLOG", backlog)
    with History(str(tmp_path / "h")) as history, monkeypatch.context() as patch:
        patch.setattr(os, "write", small_disk)
        served = serve(history)
        assert len(await play(served, 9)) == 9
        room = 10**6
        await play(served, 1)
    assert caplog.text.count("No space left on device") == 1
    totals = verify(tmp_path / "h")
    assert (totals["verified"], totals["unfinished"]) == (verified, 2 - verified)


@pytest.mark.parametrize("room", [1, 30, -2, -1])
async def test_two_dealers_share_a_file_after_a_full_disk(serve, tmp_path, monkeypatch, room):
    """One dealer's write is cut short, and the other's comes before it can try again."""
    path, write, cuts = str(tmp_path / "h"), os.write, []

    def cut_once(fd, data):
        if cuts:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        cuts.append(data)
        return write(fd, data[:room])

    with History(path) as one, History(path) as two:
        with monkeypatch.context() as patch:
            patch.setattr(os, "write", cut_once)
            await play(serve(one), 2)
        await play(serve(two, seed=1), 2)
    assert verify(path) == {
        **{"ok": True, "verified": 2, "hands": 4},
        **{"unfinished": 0, "false": 0, "damaged_lines": 0},
    }


@pytest.mark.parametrize("fate", ["renamed", "removed", "emptied"])
async def test_a_file_that_goes_under_the_dealer(serve, tmp_path, caplog, fate):
    path, old = tmp_path / "h", tmp_path / "h.1"
    with History(str(path)) as history:
        served = serve(history)
        ann, ben = await served.pair(hands=2)
        {"renamed": lambda: path.rename(old), "removed": path.unlink}.get(
            fate, lambda: path.write_text("")
        )()
        await play(served, 3)
        await asyncio.gather(ann.play_out(), ben.play_out())
    assert (verify(path)["verified"], verify(path)["hands"]) == (1, 3)
    assert "starting anew" in caplog.text
    if fate == "renamed":
        assert verify(old)["hands"] == 2
    else:
        assert "match 1 is no longer recorded" in caplog.text


@pytest.mark.parametrize("read_at_last", [True, False])
async def test_a_stalled_pipe_stops_no_game(serve, tmp_path, caplog, monkeypatch, read_at_last):
    monkeypatch.setattr(writer, "SECONDS_TO_DRAIN", 0)
    os.mkfifo(tmp_path / "pipe")
    reading = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with open(reading, "rb", 0) as pipe, History(str(tmp_path / "pipe")) as history:
        assert len(await play(serve(history), 200)) == 200  # twice what a pipe holds
        text = b""
        while read_at_last and text.count(b"\n") < 202:
            await asyncio.to_thread(readable, pipe)
            text += pipe.read()
    assert ("never reached" in caplog.text) != read_at_last
    if read_at_last:
        (tmp_path / "h").write_bytes(text)
        assert verify(tmp_path / "h")["hands"] == 200


@pytest.mark.parametrize(("entropy_hash", "lost"), [(None, "1"), ("00" * 32, "0")])
async def test_a_hand_that_was_dealt_and_abandoned_is_lost(serve, tmp_path, entropy_hash, lost):
    with History(str(tmp_path / "h")) as history:
        ann, _ = await serve(history, seed=None).pair(hands=5, entropy_hash=entropy_hash)
        ann.send("leave")
        await ann.until("end")
    rows = map(str.split, call("poker-replay", tmp_path / "h", "--summary").stdout.splitlines())
    assert {row[0]: row[2:6] for row in rows} == {
        "Player": ["Hands", "Won", "Tied", "Lost"],
        "Ann": [lost, "0", "0", lost],
        "Ben": [lost, lost, "0", "0"],
    }


def test_deep_nesting_is_a_damaged_line(tmp_path):
    deep = [
        json.dumps(RECORDS[0])[:-1] + f',"table":{"[" * n}{"]" * n}}}\n' for n in range(900, 1100)
    ]
    (tmp_path / "h").write_text(SAMPLE.read_text() + "".join(deep))
    assert verify(tmp_path / "h", 1)["damaged_lines"] == 200


async def test_a_new_history_is_private_and_an_old_one_keeps_its_mode(tmp_path):
    (shared := tmp_path / "shared").touch()
    shared.chmod(0o644)
    umask = os.umask(0)
    try:
        with History(str(tmp_path / "new")), History(str(shared)):
            modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    finally:
        os.umask(umask)
    assert modes == {"new": 0o600, "shared": 0o644}
