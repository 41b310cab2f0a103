import asyncio
import errno
import json
import os
import random
import shutil
from contextlib import ExitStack, closing, suppress
from hashlib import sha256
from pathlib import Path

import pytest

from drawpoker.client import Connection, ConnectionFailed, Result, Turn
from drawpoker.common.files import LineLog, draft_of
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.server.play import lobby
from drawpoker.server.play.lobby import Lobby
from drawpoker.server.settings import Settings
from drawpoker.server.store import seal
from drawpoker.server.store import state as writer
from drawpoker.server.store.history import History
from drawpoker.server.store.sink import Sink
from drawpoker.server.store.state import StateWriter
from drawpoker.server.store.state_folder import StateFolder
from tests.support.clock import SteppedClock
from tests.support.commands import call, refusal
from tests.support.peers import PATIENCE, Served

ENTROPY = b"\1" * 32


class Ear:
    """A player with no socket."""

    def __init__(self):
        self.heard = []

    def send(self, text):
        self.heard += map(json.loads, text.splitlines())

    def set_idle(self, idle):
        pass

    def refuse(self, error):
        pass


class Dealer(ExitStack):
    """Closing it tells nobody and saves nothing, as kill -9 does."""

    def __init__(self, place, **settings):
        super().__init__()
        self.clock, settings = SteppedClock(), Settings(**{"turn_seconds": 1, **settings})
        history = self.enter_context(History(str(place / "h")))
        state = self.enter_context(closing(StateFolder(str(place / "state"))))
        self.state_writer = StateWriter(state, history, settings, self.clock)
        self.lobby = Lobby(settings, self.clock, [self.state_writer.observe, history.observe])
        self.lobby.reopen(self.state_writer.restore())
        self.state_writer.begin(self.lobby.snapshot)

    def pair(self, **join):
        ears = Ear(), Ear()
        for ear, ticket in zip(ears, ("aa", "bb"), strict=True):
            self.lobby.handle(ear, {"type": "join", "name": ticket, "ticket": ticket * 32, **join})
        return ears


def step(dealer, ears, rng):
    """Make the next move, which now and then is to run out of time."""
    for ear in ears:
        last = next(m for m in reversed(ear.heard) if m["type"] != "opponent")
        if last["type"] == "start" and last.get("entropy_due", True):
            last["entropy_due"] = False
            move = {"type": "entropy", "value": ENTROPY.hex()}
        elif last["type"] == "turn":
            move = {"type": "exchange", "discard": last["cards"][rng.randint(0, 5) :]}
        elif last["type"] == "bet_turn":
            move = {"type": "bet", "action": rng.choice([*last["legal"], "call"])}
        else:
            continue
        if move["type"] != "entropy" and rng.random() < 0.25:
            return dealer.clock.advance(1)
        return dealer.lobby.handle(ear, {**last, **move})


def verify(path):
    return json.loads(call("poker-replay", path, "--verify", "--json").stdout)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("game", ["draw", "limit"])
async def test_a_restart_after_every_step_changes_nothing(tmp_path, monkeypatch, game, seed):
    monkeypatch.setattr(lobby, "new_secret", lambda *_: bytes(32))
    join = {"game": game, "hands": 9, "entropy_hash": sha256(ENTROPY).hexdigest()}

    def play(death):
        (place := tmp_path / death).mkdir()
        dealer, rng, seen = Dealer(place), random.Random(seed), {}
        ears, written = dealer.pair(**join), 0
        while "end" not in seen:
            if death != "none":
                if death == "stop":
                    dealer.state_writer.end()
                dealer.close()
                if death == "between the journal and the history":
                    os.truncate(place / "h", min((place / "h").stat().st_size, written + 9))
                dealer = Dealer(place)
                ears = dealer.pair(**join)
            written = (place / "h").stat().st_size
            step(dealer, ears, rng)
            for message in ears[0].heard:
                if message["type"] in ("result", "end"):
                    assert seen.setdefault(message.get("hand", "end"), message) == message
        dealer.close()
        with Dealer(place) as dealer:
            assert dealer.pair(**join)[1].heard[-1] == seen["end"]
        hands = call("poker-replay", place / "h", "--json").stdout
        return seen, hands, verify(place / "h")

    whole = play("none")
    assert whole[2]["verified"] == 1 and len(whole[0]) > 3
    for death in ("kill", "stop", "between the journal and the history"):
        assert play(death) == whole, death


async def test_numbers_go_on_and_a_torn_last_write_is_survived(tmp_path):
    with Dealer(tmp_path, seed=1) as dealer:
        ann, _ = dealer.pair()
        dealer.lobby.handle(ann, {"type": "exchange", "hand": 1, "discard": []})
    journal = tmp_path / "state/journal.jsonl"
    os.truncate(journal, journal.stat().st_size - 1)
    with Dealer(tmp_path, seed=1) as dealer:
        assert [m["type"] for m in dealer.pair()[0].heard][:3] == ["start", "deal", "turn"]
        assert [m["type"] for m in dealer.pair(ticket=None)[0].heard][:2] == ["waiting", "start"]
        assert dealer.lobby.snapshot().next_match == 3


async def test_the_journal_follows_the_matches_under_way(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "SLACK_BYTES", 1000)
    journal, sizes = tmp_path / "state/journal.jsonl", []
    with Dealer(tmp_path, seed=1) as dealer:
        ears = dealer.pair(hands=300)
        for hand in range(1, 301):
            keep_all(dealer, ears, hand)
            await asyncio.sleep(0)
            sizes.append(journal.stat().st_size)
        dealer.clock.advance(62)
    assert max(sizes[:-1]) < 2500
    assert len(journal.read_text().splitlines()) == 1


async def test_no_clock_runs_on_one_who_is_not_back_and_matches_count_on(tmp_path):
    with Dealer(tmp_path, matches=1) as dealer:
        dealer.pair()
    with Dealer(tmp_path, matches=1) as dealer:
        dealer.lobby.handle(ann := Ear(), {"type": "join", "name": "A", "ticket": "aa" * 32})
        dealer.lobby.handle(ann, {"type": "exchange", "hand": 1, "discard": []})
        dealer.clock.advance(29)
        dealer.lobby.handle(ben := Ear(), {"type": "join", "name": "B", "ticket": "bb" * 32})
        assert (ben.heard[-1]["type"], ben.heard[-1]["seconds"]) == ("turn", 1)
        dealer.clock.advance(1)
        assert dealer.lobby.finished.is_set()


@pytest.mark.parametrize("fate", ["renamed before", "emptied after"])
async def test_a_history_that_goes_around_a_restart_gets_no_repeat_or_gap(tmp_path, caplog, fate):
    with Dealer(tmp_path) as dealer:
        dealer.pair()
        if fate == "renamed before":
            (tmp_path / "h").rename(tmp_path / "h.1")
    with Dealer(tmp_path) as dealer:
        if fate == "emptied after":
            (tmp_path / "h").write_text("")
        dealer.lobby.handle(dealer.pair()[0], {"type": "leave"})
    assert ((tmp_path / "h").read_text(), "no longer recorded" in caplog.text) == ("", True)


@pytest.mark.parametrize("leaver", [0, 1])
async def test_a_forfeit_keeps_its_loser_through_a_restart(tmp_path, leaver):
    with Dealer(tmp_path) as dealer:
        ears = dealer.pair(game="limit", hands=3)
        dealer.lobby.handle(ears[leaver], {"type": "leave"})
    with Dealer(tmp_path) as dealer:
        end = dealer.pair(game="limit")[0].heard[-1]
    assert (end, end["winner"]) == (ears[0].heard[-1], 2 - leaver)


async def test_time_outs_in_a_row_count_on_through_restarts(tmp_path):
    """The journal soon forgets the hands of the first ones, so it keeps the count itself."""
    with Dealer(tmp_path, seed=1) as dealer:
        ann, _ = dealer.pair(hands=9)
        dealer.lobby.handle(ann, {"type": "exchange", "hand": 1, "discard": []})
        dealer.state_writer.end()
    journal = tmp_path / "state/journal.jsonl"
    text = journal.read_text()
    assert '"habits":[[0,1],[0,0]]' in text
    journal.write_text(text.replace('"habits":[[0,1],[0,0]]', '"habits":[[0,1],[2,0]]'))
    with Dealer(tmp_path, seed=1) as dealer:
        ann, _ = dealer.pair()
        dealer.clock.advance(1)
    assert (ann.heard[-1].get("cause"), ann.heard[-1]["winner"]) == ("timed_out", 1)


async def test_if_neither_comes_back_neither_forfeits(tmp_path):
    with Dealer(tmp_path) as dealer:
        dealer.pair()
    with Dealer(tmp_path) as dealer:
        dealer.clock.advance(30)
        assert dealer.pair()[0].heard[-1]["reason"] == "shutdown"


@pytest.mark.parametrize("recovers", [True, False])
async def test_a_full_disk_stops_no_game_and_brings_no_hand_back(
    tmp_path, monkeypatch, caplog, recovers
):
    def full(log, text):
        if not text.startswith('{"format"') or text.count("\n") > 1:  # a header alone still fits
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        log.file.write(text.encode())

    with Dealer(tmp_path, seed=1, turn_seconds=0) as dealer:
        ann, ben = dealer.pair(hands=9)
        with monkeypatch.context() as patch:
            patch.setattr(LineLog, "append", full)
            for ear in (ann, ben):
                dealer.lobby.handle(ear, {"type": "exchange", "hand": 1, "discard": []})
        dealer.clock.advance(5 * recovers)
    assert caplog.text.count("No space left") == 1
    with Dealer(tmp_path, seed=1) as dealer:
        start = next(m for m in dealer.pair()[0].heard if m["type"] == "start")
        assert (start["match"], sum(start.get("wins", []))) == ((1, 1) if recovers else (2, 0))


async def test_a_draft_that_a_killed_dealer_left_is_removed(tmp_path):
    with Dealer(tmp_path):
        interrupted = draft_of(tmp_path / "state/journal.jsonl", [b"secrets"], True)
        draft = interrupted.__enter__()
    with Dealer(tmp_path):
        assert not draft.exists()


def keep_all(dealer, ears, *hands):
    for hand in hands:
        for ear in ears[:: 1 if hand % 2 else -1]:
            dealer.lobby.handle(ear, {"type": "exchange", "hand": hand, "discard": []})


def lose_last_steps(place, count):
    journal = place / "state/journal.jsonl"
    journal.write_text("".join(journal.read_text().splitlines(True)[:-count]))


def resume(dealer, ear, **fields):
    token = next(message["token"] for message in ear.heard if message["type"] == "start")
    dealer.lobby.handle(again := Ear(), {"type": "resume", "token": token, **fields})
    return again


async def test_a_journal_that_lags_the_history_plays_no_hand_twice(tmp_path, caplog):
    with Dealer(tmp_path, seed=1) as dealer:
        ears = dealer.pair(hands=9)
        keep_all(dealer, ears, 1, 2, 3)
    lose_last_steps(tmp_path, 1)
    with Dealer(tmp_path) as dealer, pytest.raises(ProtocolError, match="no seat is held"):
        resume(dealer, ears[0])
    assert "match 1 has lost its last moves" in caplog.text
    assert [verify(tmp_path / "h")[key] for key in ("ok", "unfinished")] == [True, 1]


async def test_a_player_who_has_seen_more_than_the_journal_ends_the_match_with_no_blame(tmp_path):
    with Dealer(tmp_path, seed=1) as dealer:
        ann, ben = dealer.pair(hands=9)
        keep_all(dealer, (ann, ben), 1)
        dealer.lobby.handle(ben, {"type": "exchange", "hand": 2, "discard": []})
    lose_last_steps(tmp_path, 1)
    with Dealer(tmp_path) as dealer:
        ann = resume(dealer, ann, seen=[1, 0])
        ann = resume(dealer, ann, seen=[9, 9])  # it is believed on its first return only
        with pytest.raises(ProtocolError, match="no seat is held"):
            resume(dealer, ben, seen=[1, 1])
    assert (ann.heard[-1]["reason"], ann.heard[-1]["winner"]) == ("shutdown", 0)
    assert verify(tmp_path / "h")["verified"] == 1


@pytest.mark.parametrize(
    ("history", "is_believed"),
    [
        ("stop", False),
        ("kill", False),
        ("stop, boot", False),
        ("kill, boot", True),
        ("stop, start, kill, boot", True),
        ("kill, boot, start, stop", True),  # nobody came back between
        ("kill, copy", True),
        ("stop, overwrite", True),
    ],
)
async def test_lost_moves_are_believed_only_where_they_can_be(
    tmp_path, monkeypatch, history, is_believed
):
    dealer = Dealer(tmp_path, seed=1)
    keep_all(dealer, ears := dealer.pair(hands=9), 1)
    for event in history.split(", "):
        if event == "start":
            dealer = Dealer(tmp_path)
        elif event == "boot":
            monkeypatch.setattr(seal, "_this_boot", lambda: "another")
        elif event == "copy":  # as from a backup
            shutil.copytree((tmp_path / "state").rename(tmp_path / "old"), tmp_path / "state")
        elif event == "overwrite":
            journal = tmp_path / "state/journal.jsonl"
            stopped = journal.stat().st_ctime_ns
            while journal.stat().st_ctime_ns == stopped:  # a file's clock has coarse steps
                journal.write_bytes(journal.read_bytes())
        else:
            with dealer:
                if event == "stop":
                    dealer.state_writer.end()
    with Dealer(tmp_path) as dealer:
        honest = resume(dealer, ears[0], seen=[1, 0])
        with suppress(ProtocolError):
            resume(dealer, ears[1], seen=[999, 0])
    assert (honest.heard[-1]["type"] == "end") == is_believed


@pytest.mark.parametrize("catches_up", [True, False])
async def test_a_history_that_has_caught_up_goes_on_after_a_restart(
    tmp_path, monkeypatch, catches_up
):
    def full(sink):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with Dealer(tmp_path, seed=1) as dealer:
        ears = dealer.pair(hands=4)
        keep_all(dealer, ears, 1)
        size = (tmp_path / "h").stat().st_size
        with monkeypatch.context() as patch:
            patch.setattr(Sink, "flush", full)
            keep_all(dealer, ears, 2)
            dealer.state_writer._write_afresh()
        keep_all(dealer, ears, 3)
    if not catches_up:
        os.truncate(tmp_path / "h", size)
    with Dealer(tmp_path, seed=1) as dealer:
        keep_all(dealer, dealer.pair(), 4)
    totals = verify(tmp_path / "h")
    assert (totals["ok"], totals["hands"]) == (True, 4 * catches_up)


async def test_the_journal_keeps_only_the_latest_endings(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "ENDING_BYTES", 5000)
    with Dealer(tmp_path, seed=1) as dealer:
        for _ in range(30):
            keep_all(dealer, ears := dealer.pair(ticket=None), 1)
        dealer.state_writer.end()
    assert (tmp_path / "state/journal.jsonl").stat().st_size < 5100
    with Dealer(tmp_path) as dealer:
        assert resume(dealer, ears[0]).heard[-1]["type"] == "end"


async def test_a_request_to_be_told_is_made_again_after_a_restart(tmp_path):
    with Dealer(tmp_path) as dealer:
        ann, _ = dealer.pair(rematch=False)
    with Dealer(tmp_path) as dealer:
        ann = resume(dealer, ann, rematch=False)
        dealer.clock.advance(30)
    assert ann.heard[-1] == {"type": "rematch", "status": "declined", "cause": "dropped"}


async def test_format_1_opens_whole(tmp_path):
    (tmp_path / "state").mkdir()
    (tmp_path / "state/lock").touch()
    shutil.copy(Path(__file__).with_name("state-format-1.jsonl"), tmp_path / "state/journal.jsonl")
    with Dealer(tmp_path) as dealer:
        found = {}
        for ticket in ("aa", "cc", "ee"):
            dealer.lobby.handle(ear := Ear(), {"type": "join", "name": "x", "ticket": ticket * 32})
            found[ticket] = [
                (m["type"], m.get("hand"))
                for m in ear.heard
                if m["type"] in ("deal", "result", "end")
            ]
        assert dealer.lobby.snapshot().next_match == 4
    assert found == {
        "aa": [("result", 1), ("end", None)],
        "cc": [("deal", 6)],
        "ee": [("end", None)],
    }


def test_the_folder_is_private_and_takes_one_dealer(processes, tmp_path):
    (tmp_path / "state").mkdir(0o755)
    server = processes.server("--state", "state")
    modes = {
        p.name: p.stat().st_mode & 0o777 for p in [tmp_path / "state", *tmp_path.glob("state/*")]
    }
    files = "lock", "journal.jsonl", "seal", "key.pem"
    assert modes == {"state": 0o700, **dict.fromkeys(files, 0o600)}
    args = "poker-server", "--host", "127.0.0.1", "--port", 0, "--state"
    assert "another dealer" in refusal(*args, tmp_path / "state", status=1)
    assert "holds other files" in refusal(*args, tmp_path)
    server.kill()
    server.wait()
    assert "above 0" in refusal(*args, tmp_path / "state", "--grace-seconds", 0)
    for text, why in [
        ('{"format":2}\n', "upgrade"),
        ('{"format":1,"next_match":1,"history":7}\n', "line 1 of"),
    ]:
        (tmp_path / "state/journal.jsonl").write_text(text)
        assert why in refusal(*args, tmp_path / "state")
        assert (tmp_path / "state/journal.jsonl").read_text() == text


@pytest.mark.parametrize("signal", ["kill", "terminate"])
async def test_clients_play_on_through_a_restart(processes, tmp_path, signal):
    flags = "--state", "state", "--history", "h"
    server = processes.server(*flags)

    async def player(restarts):
        async with asyncio.timeout(PATIENCE), Connection(server.address) as dealer:
            await dealer.join("Ann", hands=3)
            async for message in dealer:
                if isinstance(message, Turn):
                    await dealer.exchange(message, message.cards[3:])
                elif isinstance(message, Result) and message.hand == 1 and restarts:
                    getattr(server, signal)()
                    await asyncio.to_thread(server.wait)
                    processes.server(*flags, "--port", server.port)
            return message.reason, message.deal

    assert await asyncio.gather(player(True), player(False)) == [("complete", "verified")] * 2
    assert verify(tmp_path / "h")["hands"] == 3


async def test_a_stop_says_nothing_to_one_who_waits_and_so_will_come_back(serve, processes):
    server = processes.server("--state", "state")
    ann = await Served(server.port).waiter()
    server.terminate()
    assert await ann.next() is None


async def test_the_kit_calls_no_dealer_a_cheat_for_losing_its_last_move(processes, tmp_path):
    server = processes.server("--state", "state")
    ann = await Served(server.port).waiter()
    async with asyncio.timeout(PATIENCE), Connection(server.address) as dealer:
        await dealer.join("Ben")
        await ann.until("turn")
        ann.send("exchange", hand=1, discard=[])
        while not isinstance(await dealer.receive(), Turn):
            pass
        server.kill()
        server.wait()
        lose_last_steps(tmp_path, 1)
        processes.server("--state", "state", "--port", server.port)
        with pytest.raises(ConnectionFailed, match="the match cannot go on"):
            [message async for message in dealer]
        await ann.drop()
