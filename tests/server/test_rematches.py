"""Rematches and talk."""

import asyncio

import pytest

from drawpoker.client import Connection, Refusal, Rematch, Said
from drawpoker.client.messages import Start
from tests.support.peers import PATIENCE


@pytest.fixture
async def finished(serve):
    async def play(**join):
        served = serve()
        ann, ben = await served.pair(**join)
        await asyncio.gather(ann.play_out(), ben.play_out())
        return served, ann, ben

    return play


def statuses(messages):
    return [message.get("status", message["type"]) for message in messages]


@pytest.mark.parametrize("answer", [{"rematch": True}, {"table": "t"}])
async def test_a_rematch_keeps_the_opponent_and_swaps_the_seats(finished, answer):
    served, ann, ben = await finished(table="t")
    ann.send("join", name="Ann", rematch=True, table="t")
    assert statuses(await ann.unread()) == ["waiting"]
    assert statuses(await ben.unread()) == ["offered"]
    stranger = await served.waiter("Cy", table="t")
    ben.send("join", name="Ben", **answer)
    assert (await ann.until("start"))["players"] == ["Ben", "Ann"]
    assert await stranger.unread() == []


async def test_a_plain_join_that_came_first_accepts_too(finished):
    _, ann, ben = await finished()
    ann.send("join", name="Ann")
    await ann.until("waiting")
    ben.send("join", name="Ben", rematch=True)
    assert (await ann.until("start"))["players"] == ["Ben", "Ann"]


@pytest.mark.parametrize(
    "way", ["drops", {"table": "other"}, {"game": "limit"}, {"game": "limit", "rematch": True}]
)
async def test_one_who_waits_is_told_when_the_other_has_gone(finished, way):
    served, ann, ben = await finished()
    ann.send("join", name="Ann", rematch=True)
    await ben.until("rematch")
    if way == "drops":
        await ben.drop()
    else:
        ben.send("join", name="Ben", **way)
    assert statuses(await ann.through("rematch")) == ["waiting", "declined"]
    ann.send("join", name="Ann", rematch=True)
    assert statuses(await ann.unread()) == ["waiting", "declined"]
    served.clock.advance(300)
    assert await ann.dismissed() == "idle"


@pytest.mark.parametrize(("join", "told"), [({}, []), ({"rematch": False}, ["declined"])])
async def test_only_one_who_knows_of_rematches_hears_unasked_that_the_other_left(
    finished, join, told
):
    served, ann, ben = await finished(**join)
    await ben.drop()
    await (await served.peer()).unread()
    assert statuses(await ann.unread()) == told


async def test_a_ticket_takes_back_a_wait_for_a_rematch(finished):
    served, ann, ben = await finished()
    again = await served.peer()
    for peer in (ann, again):
        peer.send("join", name="Ann", rematch=True, ticket="ab" * 32)
        assert statuses(await peer.unread()) == ["waiting"]
    assert await ann.dismissed() == "replaced"
    ben.send("join", name="Ben", rematch=True)
    assert (await again.until("start"))["seat"] == 2


@pytest.mark.parametrize("comes_back", [True, False])
async def test_an_offer_is_held_through_a_drop_for_the_grace(finished, comes_back):
    served, ann, ben = await finished()
    offer = {"name": "Ann", "rematch": True, "ticket": "ab" * 32}
    ann.send("join", **offer)
    await ben.until("rematch")
    await ann.drop()
    again = await served.peer()
    ben.send("join", name="Ben", rematch=True)
    ben.send("say", text="hello?")
    assert [one.get("code") for one in await ben.unread()] == [None, "nobody_listens"]
    if comes_back:
        again.send("join", **offer)
        await again.until("start")
    served.clock.advance(30)
    assert statuses(await ben.unread())[0] == ("start" if comes_back else "declined")


async def test_an_offer_ends_when_both_have_dropped(finished):
    served, ann, ben = await finished()
    offers = [{"name": "x", "rematch": True, "ticket": digits * 32} for digits in ("ab", "cd")]
    for peer, offer in zip((ann, ben), offers, strict=True):
        peer.send("join", **offer)
        await peer.until("waiting")
        await peer.drop()
        await (await served.peer()).unread()
    (again := await served.peer()).send("join", **offers[0])
    assert statuses(await again.unread()) == ["waiting", "declined"]


async def test_a_seat_keeps_its_limit_on_talk_and_its_request_to_be_told(serve):
    served = serve()
    ann, ben = await served.pair(rematch=False)
    for _ in range(5):
        ann.send("say", text="hi")
    await ann.unread()
    (again := await served.peer()).send("resume", token=ann.start["token"])
    again.send("say", text="hi")
    assert (await again.until("error"))["code"] == "too_much_talk"
    ben.send("leave")
    await ben.drop()
    assert (await again.until("rematch"))["status"] == "declined"


async def test_one_who_comes_back_after_the_end_is_told_that_there_is_no_rematch(finished):
    served, ann, _ = await finished()
    (again := await served.peer()).send("resume", token=ann.start["token"], rematch=False)
    assert statuses(await again.unread())[-2:] == ["end", "declined"]


@pytest.mark.parametrize("asks", [False, True])
async def test_a_table_with_people_at_it_is_held(finished, asks):
    served, ann, ben = await finished(**{} if asks else {"rematch": False})
    if asks:
        ann.send("join", name="Ann", rematch=True)
        await ben.until("rematch")
    served.clock.advance(86_400)
    for name, peer in (("Ann", ann), ("Ben", ben))[asks:]:
        peer.send("join", name=name, rematch=True)
    assert (await ann.until("start"))["players"] == ["Ben", "Ann"]


@pytest.mark.parametrize("cause", ["left", "dropped", "dismissed", "shutdown"])
async def test_one_who_stays_is_told_why_the_other_has_gone_and_then_idles(finished, cause):
    served, *peers = await finished(rematch=False)
    served.clock.advance(599)
    if cause == "shutdown":
        await served.listener.close()
        told = [message for peer in peers for message in await peer.through("error")]
        assert [message["cause"] for message in told if "status" in message] == [cause]
        return
    ann, ben = peers
    if cause == "dropped":
        await ben.drop()
    else:
        ben.send("leave" if cause == "left" else "join", protocol=2)
    assert await ann.next() == {"type": "rematch", "status": "declined", "cause": cause}
    served.clock.advance(299)
    assert await ann.unread() == []
    served.clock.advance(1)
    assert await ann.dismissed() == "idle"


async def test_neither_the_speaker_nor_the_listener_is_idle(finished):
    served, ann, ben = await finished()
    for _ in range(2):
        served.clock.advance(299)
        ann.send("say", text="hi")
        assert statuses(await ann.unread()) == statuses(await ben.unread()) == ["said"]
    served.clock.advance(300)
    assert await ben.dismissed() == "idle"


@pytest.mark.parametrize("table", ["ours", None])
async def test_friends_who_ask_for_different_games_are_told(serve, table):
    served = serve()
    ann, ben = await served.waiter(table=table), await served.waiter(table=table, game="limit")
    told = [[message["game"] for message in await peer.unread()] for peer in (ann, ben)]
    assert told == ([["limit"], ["draw"]] if table else [[], []])


async def test_a_program_of_the_kit_that_asks_for_neither_gets_neither(serve):
    served = serve()
    ann = await served.waiter()
    async with asyncio.timeout(PATIENCE), Connection(served.address) as dealer:
        await dealer.join("Ben")
        await ann.until("turn")
        ann.send("say", text="hello")
        ann.send("leave")
        ann.send("join", name="Ann", rematch=True)
        await ann.until("waiting")
        assert Said not in [type(message) async for message in dealer]
        await dealer.join("Ben")
        assert isinstance(await dealer.receive(), Start)


async def test_talk_reaches_both_stays_text_and_is_limited(serve, caplog):
    served = serve()
    ann, ben = await served.pair()
    for text in ("", "x" * 201, "\x1b[2J", 7):
        ann.send("say", text=text)
        assert (await ann.until("error"))["code"] == "bad_message"
    for _ in range(66):
        ann.send("say", text='hé "there"')
    assert [m.get("code") for m in await ann.unread()] == [None] * 5 + ["too_much_talk"] * 61
    assert (await ben.unread())[1:] == [{"type": "said", "seat": 1, "text": 'hé "there"'}] * 5
    served.clock.advance(2)
    ben.send("leave")
    await ann.until("end")
    ann.send("say", text="bye")
    assert (await ben.until("said"))["text"] == "bye"
    (stranger := await served.peer()).send("say", text="hello?")
    assert (await stranger.next())["code"] == "nobody_listens"
    assert "there" not in caplog.text


async def test_the_kit_plays_a_rematch_and_talks(serve):
    served = serve()
    ann = await served.waiter()
    async with asyncio.timeout(PATIENCE), Connection(served.address) as dealer:
        await dealer.join("Ben", rematch=False)
        await ann.until("turn")
        ann.send("leave")
        assert [message async for message in dealer][-1].winner == 2
        await dealer.say("again?")
        assert await dealer.receive() == Said(2, "again?")
        ann.send("join", name="Ann", rematch=True)
        assert await dealer.receive() == Rematch("offered")
        await dealer.join("Ben", rematch=True)
        start = await dealer.receive()
        await dealer.leave()
        assert (start.seat, [message async for message in dealer][-1].cause) == (1, "left")
        await dealer.join("Ben", rematch=True)
        await ann.until("rematch")
        await ann.drop()
        assert [message async for message in dealer][-1] == Rematch("declined")
        await dealer.say("hello?")
        assert isinstance(await dealer.receive(), Refusal)
        await dealer.join("Ben")
