import asyncio
import json
import socket
from unittest.mock import Mock

import pytest

from drawpoker.common.match import match
from drawpoker.common.rules.shuffle import shuffle_deck
from drawpoker.server.net import listener
from drawpoker.server.play import spectators
from tests.support.peers import PATIENCE, types


async def test_the_board_shows_matches_and_standings_and_no_table(serve, monkeypatch):
    monkeypatch.setattr(spectators, "MOST_MATCHES", 2)
    served = serve(spectators=True)
    await asyncio.gather(*(peer.play_out() for peer in await served.pair(table="secret")))
    for _ in range(3):
        await served.pair(table="secret", game="limit", hands=7)
    (watcher := await served.peer()).send("list")
    board = await watcher.next()
    assert [(m["match"], m["hand"], m["hands"], m["game"]) for m in board["matches"]] == [
        (2, 1, 7, "limit"),
        (3, 1, 7, "limit"),
    ]
    assert [(row["player"], row["matches_won"]) for row in board["standings"]] == [
        ("Ann", 1),
        ("Ben", 0),
    ]
    assert (board["playing"], "secret" in json.dumps(board)) == (3, False)
    for _ in range(3):
        served.clock.advance(200)
        watcher.send("list")
        assert (await watcher.next())["type"] == "board"


async def test_the_standings_show_each_players_own_side(serve):
    served = serve(spectators=True)
    ann, ben = await served.pair(game="limit", hands=4)
    ben.send("bet", hand=1, betting="", action="fold")
    await ann.until("bet_turn")
    ann.send("leave")
    await ben.until("end")
    ben.send("list")
    rows = (await ben.until("board"))["standings"]
    assert [[row[name] for name in ("player", "wins", "losses", "chips")] for row in rows] == [
        ["Ben", 3, 1, 5],
        ["Ann", 1, 3, -5],
    ]


async def test_a_crowd_of_new_names_wipes_no_leader_off_the_board(serve):
    served = serve(spectators=True)
    ann, ben = await served.pair(hands=3)
    winner = (await asyncio.gather(ann.play_out(), ben.play_out()))[0][-1]["winner"]
    one, other = Mock(), Mock()
    for number in range(1200):
        for player, name in ((one, f"x{number}"), (other, f"y{number}")):
            served.lobby.handle(player, {"type": "join", "name": name, "hands": 1000})
        served.lobby.handle(other, {"type": "leave"})
    ann.send("list")
    assert (await ann.next())["standings"][0]["player"] == ann.start["players"][winner - 1]
    assert len(served.lobby._spectators._totals) <= 1000


@pytest.mark.parametrize("kind", ["list", "watch"])
async def test_spectators_need_the_flag_and_the_password(serve, kind):
    (watcher := await serve().peer()).send(kind, match=1)
    assert (await watcher.next())["code"] == "no_spectators"
    served = serve(spectators=True, password="x")
    await served.pair(password="x")
    (watcher := await served.peer()).send(kind, match=1)
    assert await watcher.dismissed() == "bad_password"
    (watcher := await served.peer()).send(kind, match=1, password="x")
    assert (await watcher.next())["type"] in ("board", "watching")
    watcher.send("watch", match=2)
    assert (await watcher.until("error"))["code"] == "no_such_match"


@pytest.mark.parametrize("last", ["fold", "call"])
async def test_hidden_cards_change_no_byte_that_a_watcher_gets(serve, monkeypatch, last):
    async def watched(seed):
        monkeypatch.setattr(match, "cards_in_play", lambda *_: shuffle_deck(seed))
        served = serve(spectators=True, seed=seed)
        ann, ben = await served.pair(game="limit")
        ben.send("bet", hand=1, betting="", action="raise")
        await ann.until("bet_turn")
        (watcher := await served.peer()).send("watch", match=1)
        ann.send("say", text="psst")
        seen = await watcher.unread()
        ann.send("bet", hand=1, betting="r", action="call")
        for peer in (ann, ben):
            peer.send("exchange", hand=1, discard=(await peer.until("turn"))["cards"][3:])
        for peer, betting, action in ((ann, "rc/", "raise"), (ben, "rc/r", last)):
            await peer.until("bet_turn")
            peer.send("bet", hand=1, betting=betting, action=action)
        return seen + await watcher.through("end")

    one, two = await watched(1), await watched(2)
    assert types(one) == [
        "watching",
        "deal",
        "acted",
        "acted",
        "drawn",
        "drawn",
        "acted",
        "acted",
        "result",
        "end",
    ]
    public = None if last == "fold" else -2
    assert one[:public] == two[:public]
    assert (one[-2] == two[-2]) == (last == "fold")


async def test_a_watcher_that_reads_nothing_is_dropped_and_the_match_goes_on(serve, monkeypatch):
    def small(sock):
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    monkeypatch.setattr(listener.sockets, "tune", small)
    served = serve(spectators=True, max_unread_bytes=4096)
    ann, ben = await served.pair(hands=600)
    (watcher := await served.peer()).send("watch", match=1)
    await watcher.until("deal")
    watcher.writer.transport.pause_reading()
    watcher.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    messages, _ = await asyncio.gather(ann.play_out(), ben.play_out())
    assert messages[-1]["reason"] == "complete"
    watcher.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**20)
    watcher.writer.transport.resume_reading()
    assert b'"end"' not in await asyncio.wait_for(watcher.reader.read(), PATIENCE)
