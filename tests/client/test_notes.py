"""A person's client takes its seat back after it was killed."""

import asyncio
import itertools
import os
from pathlib import Path

import pytest

from drawpoker.client import BetTurn, Connection, Deal, End, Opponent, Start, Turn, Waiting
from drawpoker.client.errors import ConnectionFailed
from drawpoker.server.play import lobby
from tests.support.peers import PATIENCE


def notes():
    return sorted(Path(os.environ["XDG_STATE_HOME"]).glob("drawpoker/*"))


async def sit(served, game="draw", name="Ann"):
    dealer = await Connection(served.address).__aenter__()
    dealer.keeps_notes = True
    await dealer.join(name, hands=3, game=game)
    return dealer


def kill(dealer):
    """As a killed process does: the socket and the note close, and nobody is told."""
    dealer._fail(ConnectionFailed("killed"))


async def answer(dealer, message):
    if isinstance(message, Turn):
        await dealer.exchange(message, message.cards[3:])
    elif isinstance(message, BetTurn):
        await dealer.bet(message, "call" if message.betting else "raise")


@pytest.mark.parametrize("game", ["draw", "limit"])
async def test_a_kill_after_any_message_keeps_the_seat_the_score_and_the_check(
    serve, monkeypatch, game
):
    monkeypatch.setattr(lobby, "new_secret", lambda seed, match: bytes(32))
    monkeypatch.setattr("drawpoker.client.net.seat.new_entropy", lambda: b"\1" * 32)

    async def opponent(served):
        dealer = await sit(served, game, "Ben")
        async for message in dealer:
            await answer(dealer, message)
        await dealer.__aexit__()

    async def killed_at(place):
        served, count, killed = serve(seed=None), itertools.count(), False
        dealer = await sit(served, game)
        await dealer.receive()
        other = asyncio.create_task(opponent(served))
        while not isinstance(message := await asyncio.wait_for(dealer.receive(), PATIENCE), End):
            if isinstance(message, Start):
                assert message.resumed == killed or place == 0
            if next(count) == place and notes() and dealer._seat:
                if place % 2:
                    await answer(dealer, message)
                kill(dealer)
                dealer, killed = await sit(served, game), True
            else:
                await answer(dealer, message)
        await dealer.__aexit__()
        await other
        return killed, message

    _, end = await killed_at(None)
    assert end.deal == "verified"
    for place in itertools.count():
        killed, outcome = await killed_at(place)
        assert (outcome, notes()) == (end, [])
        if not killed:
            break
    assert place > 12


async def test_the_score_and_the_hand_so_far_come_back(serve):
    served = serve()
    opponent = await served.pat_opponent()
    dealer = await sit(served)
    while not (isinstance(message := await dealer.receive(), Turn) and message.hand == 2):
        await answer(dealer, message)
    kill(dealer)
    dealer = await sit(served)
    start, deal, turn = [await dealer.receive() for _ in range(3)]
    assert (start.resumed, start.score, type(deal), turn) == (True, message.score, Deal, message)
    assert [path.stat().st_mode & 0o777 for path in (*notes(), notes()[0].parent)] == [0o600, 0o700]
    await dealer.__aexit__()
    assert ((await opponent)[-1]["cause"], notes()) == ("left", [])


async def test_two_running_clients_never_share_a_seat(serve):
    served = serve()
    one = await sit(served)
    assert isinstance(await one.receive(), Waiting)
    two = await sit(served)
    assert [(await dealer.receive()).seat for dealer in (one, two)] == [1, 2]
    kill(two)
    while not isinstance(await one.receive(), Opponent):
        pass
    served.clock.advance(30)
    assert [message async for message in one][-1].winner == 1
    await one.join("Ann")
    assert isinstance(await one.receive(), Waiting)
    await one.__aexit__()


@pytest.mark.parametrize("harm", ["stale", b"", b"{}\n", b"\xff\n", "a bad entry"])
async def test_a_stale_or_damaged_note_is_ignored(serve, harm):
    served = serve()
    ben = await served.waiter()
    dealer = await sit(served)
    await dealer.receive()
    kill(dealer)
    await ben.until("opponent")
    (note,) = notes()
    if harm == "stale":
        served.clock.advance(60)
    else:
        note.write_bytes(
            harm if isinstance(harm, bytes) else note.read_bytes() + b'["receive",7]\n'
        )
    dealer = await sit(served)
    assert isinstance(await dealer.receive(), Waiting)
    assert not note.exists()
    await dealer.__aexit__()


async def test_a_folder_that_cannot_be_written_only_costs_the_feature(serve, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "file"))
    dealer = await sit(serve())
    assert isinstance(await dealer.receive(), Waiting)
    await dealer.__aexit__()
