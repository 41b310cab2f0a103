import asyncio

import pytest

from tests.support.commands import refusal
from tests.support.peers import PATIENCE, Served


async def test_a_match_is_followed_to_its_end_as_a_log(serve, processes):
    server = processes.server("--spectators", "--seed", 42, "--password", "x")
    ann, ben = await Served(server.port).pair(password="x")
    watcher = processes.start("poker-client", server.address, "--watch", 1, "--password", "x")
    watcher.out.expect("Match 1: Ann against Ben.\nHand 1 of 1.\n")
    await asyncio.gather(ann.play_out(3), ben.play_out())
    assert watcher.out.rest().splitlines() == [
        "Ann exchanged 3 cards.",
        "Ben kept all five.",
        "Ann wins: JS JC KC QH 7H (One Pair, Jacks) against 7D 6S 4C 3C 2S (High Card, Seven).",
        "Ann wins the match: 1 : 0.",
    ]
    assert watcher.wait(PATIENCE) == 0


@pytest.mark.parametrize("match", [(), (3,)])
async def test_on_a_terminal_after_bots_that_keep_playing(serve, processes, match):
    server = processes.server("--spectators", "--seed", 42)
    bots = [
        processes.start("poker-client", server.address, "--bot", bot, "--matches", 2)
        for bot in ("pat", "expert")
    ]
    assert [(bot.wait(PATIENCE), bot.out.rest().count("scored")) for bot in bots] == [(0, 2)] * 2
    _, ben = await Served(server.port).pair(game="limit", hands=5)
    ben.send("bet", hand=1, betting="", action="raise")
    watcher = processes.terminal("poker-client", server.address, "--watch", *match)
    for text in (
        ("Pot 6", "Ben raises to 4") if match else ("Playing now: 1 match", "1 of 5", "expert")
    ):
        watcher.out.expect(text)
    watcher.type("q")
    assert watcher.wait(PATIENCE) == 0
    assert "\x1b[?1049l" in watcher.out.rest()


def test_what_cannot_be_watched(processes):
    closed, open_ = processes.server(), processes.server("--spectators")
    assert "--spectators" in refusal("poker-client", closed.address, "--watch", status=1)
    assert "match 7 is not" in refusal("poker-client", "--watch", 7, open_.address, status=1)
