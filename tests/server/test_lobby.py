import asyncio
from hashlib import sha256

import pytest

from drawpoker.client import built_in
from drawpoker.client.bots.local import play_locally, seeded_match
from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.server.play.house_bot import HouseBot
from drawpoker.server.play.table import SeatMemory
from tests.support.peers import PATIENCE, types


async def test_tables_keep_friends_together(serve):
    served = serve()
    ann = await served.waiter("Ann", table="caf\u00e9")
    stranger = await served.waiter("Cy")
    ben = await served.peer()
    ben.send("join", name="李 \U0001f0a1", table="cafe\u0301")
    start = await ann.until("start")
    assert (start["players"], start["seat"]) == (["Ann", "李 \U0001f0a1"], 1)
    assert await stranger.unread() == []


@pytest.mark.parametrize(("one", "two", "hands"), [(None, None, 3), (9, None, 9), (9, 5, 5)])
async def test_the_length_of_a_match(serve, one, two, hands):
    served = serve(hands=3)
    ann, ben = await served.waiter(hands=one), await served.peer()
    ben.send("join", name="Ben", hands=two)
    messages, _ = await asyncio.gather(ann.play_out(), ben.play_out())
    assert types(messages).count("result") == hands


@pytest.mark.parametrize("wish", [1, 1_000_000])
async def test_fixed_hands_hold_whatever_is_asked(serve, wish):
    ann, _ = await serve(hands=3, fixed_hands=True).pair(hands=wish)
    assert ann.start["hands"] == 3


async def test_a_ticket_is_no_token(serve):
    served = serve(password="x")
    ann, stranger = await served.waiter(password="x", ticket="ab" * 32), await served.peer()
    (await served.peer()).send("join", name="Ben", password="x")
    await ann.until("turn")
    stranger.send("resume", token="ab" * 32)
    assert (await stranger.next())["code"] == "bad_token"


async def test_a_connection_can_play_again_and_gets_other_cards(serve):
    ann, ben = await serve().pair()
    first, _ = await asyncio.gather(ann.play_out(), ben.play_out())
    ann.send("join", name="Ann")
    await ann.until("waiting")
    ben.send("join", name="Ben")
    assert (await ann.until("start"))["match"] == 2
    assert (await ann.until("deal"))["cards"] != first[0]["cards"]


async def test_leaving(serve):
    served = serve()
    waiter = await served.waiter()
    waiter.send("leave")
    assert await waiter.unread() == []
    ann, ben = await served.pair(hands=5)
    ben.send("leave")
    end = await ann.until("end")
    assert (end["reason"], end["cause"], end["winner"], end["wins"]) == (
        "forfeit",
        "left",
        1,
        [5, 0],
    )
    assert types(await ben.unread()) == ["deal", "end"]


async def test_the_clock_keeps_all_five_then_forfeits(serve):
    served = serve()
    ann, _ = await served.pair(hands=9)
    served.clock.advance(5 * 120)
    messages = await ann.through("end")
    assert [m["timed_out"] for m in messages if m["type"] == "drawn"] == [True] * 4
    assert (messages[-1]["cause"], messages[-1]["winner"]) == ("timed_out", 2)


async def test_each_turn_has_the_whole_clock(serve):
    served = serve()
    ann, ben = await served.pair()
    served.clock.advance(100)
    ann.send("exchange", hand=1, discard=[])
    await ben.until("turn")
    served.clock.advance(119)
    assert await ben.unread() == []
    served.clock.advance(1)
    assert (await ben.next())["timed_out"]


async def test_one_seats_entropy_wins_the_other_no_time(serve):
    served = serve(seed=None)
    ann, ben = await served.pair(entropy_hash=sha256(bytes(32)).hexdigest())
    served.clock.advance(100)
    ann.send("entropy", value="00" * 32)
    await ann.unread()
    served.clock.advance(20)
    assert [(m["cause"], m["winner"]) for m in await ben.unread()] == [("timed_out", 1)]


async def test_neither_a_refusal_nor_a_return_wins_time(serve):
    served = serve()
    ann, _ = await served.pair()
    served.clock.advance(100)
    ann.send("exchange", hand=1, discard=["AS"])
    await ann.until("error")
    await ann.drop()
    again = await served.peer()
    again.send("resume", token=ann.start["token"])
    assert (await again.until("turn"))["seconds"] == 20
    served.clock.advance(20)
    assert (await again.next())["timed_out"]


async def test_coming_back_ends_the_grace(serve):
    served = serve()
    ann, ben = await served.pair()
    await ann.drop()
    await ben.until("opponent")
    served.clock.advance(29)
    again = await served.peer()
    again.send("resume", token=ann.start["token"])
    await ben.until("opponent")
    served.clock.advance(60)
    assert await ben.unread() == []


async def test_the_idle_limit_holds_before_and_after_a_match_and_not_during_it(serve):
    served = serve(turn_seconds=0)
    ann, ben = await served.pair()
    quitter = await served.waiter()
    served.clock.advance(1000)
    quitter.send("leave")
    await asyncio.gather(ann.play_out(), ben.play_out())
    assert await quitter.unread() == []
    served.clock.advance(299)
    assert await ann.unread() == []
    served.clock.advance(1)
    assert [await peer.dismissed() for peer in (ann, ben, quitter)] == ["idle"] * 3


@pytest.mark.parametrize("grace", [0, 30])
@pytest.mark.parametrize("phase", ["entropy", "first turn", "second turn"])
@pytest.mark.parametrize("seat", [1, 2])
async def test_a_drop_never_leaves_the_other_hanging(serve, grace, phase, seat):
    served = serve(seed=None, turn_seconds=0, grace_seconds=grace)
    peers = await served.pair(entropy_hash="00" * 32 if phase == "entropy" else None)
    if phase == "second turn":
        peers[0].send("exchange", hand=1, discard=[])
        await peers[1].until("turn")
    await peers[seat - 1].drop()
    if grace:
        await peers[2 - seat].until("opponent")
        served.clock.advance(grace)
    messages = await peers[2 - seat].through("end")
    assert "opponent" not in types(messages)
    assert (messages[-1]["cause"], messages[-1]["winner"]) == ("dropped", 3 - seat)


async def test_coming_back_gives_the_hand_so_far_and_no_second_draw(serve):
    served = serve()
    ann, ben = await served.pair()
    ann.send("exchange", hand=1, discard=["5d", "4D"])
    drawn = await ann.until("drawn")
    await ann.drop()
    assert (await ben.until("opponent")) == {"type": "opponent", "status": "away", "seconds": 30}
    again = await served.peer()
    again.send("resume", token=ann.start["token"])
    messages = await again.unread()
    assert (types(messages), messages[-1]) == (["start", "deal", "drawn"], drawn)
    assert (await ben.until("opponent"))["status"] == "back"
    again.send("exchange", hand=1, discard=["KC"])
    assert (await again.next())["code"] == "not_your_turn"


async def test_coming_back_closes_the_old_connection(serve):
    served = serve()
    ann, ben = await served.pair()
    again = await served.peer()
    again.send("resume", token=ann.start["token"])
    assert await ann.dismissed() == "replaced"
    await ann.drop()
    messages, _ = await asyncio.gather(ben.play_out(), again.play_out())
    assert messages[-1]["reason"] == "complete"
    assert "opponent" not in types(messages)


async def test_every_result_missed_through_time_outs_is_sent(serve):
    served = serve(turn_seconds=1)
    ann, ben = await served.pair(hands=9)
    ann.send("exchange", hand=1, discard=[])
    await ann.until("drawn")
    await ann.drop()
    await ben.until("opponent")
    for hand in (1, 2, 3):
        ben.send("exchange", hand=hand, discard=[])
        assert "error" not in types(await ben.unread())
        served.clock.advance(2 if hand == 2 else 0)
    ben.send("exchange", hand=4, discard=[])
    await ben.unread()
    served.clock.advance(1)
    again = await served.peer()
    again.send("resume", token=ann.start["token"])
    assert [m["hand"] for m in await again.through("end") if m["type"] == "result"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["start", "result", "end"]),
        ({"grace_seconds": 29}, ["error"]),
        ({"max_endings": 0}, ["error"]),
    ],
)
async def test_coming_back_after_the_end(serve, settings, expected):
    served = serve(**settings)
    ann, ben = await served.pair()
    await asyncio.gather(ann.play_out(), ben.play_out())
    served.clock.advance(29)
    again = await served.peer()
    again.send("resume", token=ann.start["token"])
    assert types(await again.unread()) == expected


async def test_tokens_do_not_come_from_the_seed(serve):
    tokens = {peer.start["token"] for _ in range(2) for peer in await serve().pair()}
    assert len(tokens) == 4


async def test_a_ticket_takes_back_a_place_in_the_queue(serve):
    served = serve()
    old = await served.waiter(ticket="ab" * 32)
    new = await served.waiter(ticket="ab" * 32)
    assert await old.dismissed() == "replaced"
    await old.drop()
    (await served.peer()).send("join", name="Ben")
    assert (await new.until("start"))["seat"] == 1


async def test_no_more_matches_start_than_asked_for(serve):
    served = serve(matches=1)
    ann, ben = await served.pair()
    await served.waiter()
    late = await served.peer()
    late.send("join", name="Di")
    assert await late.dismissed() == "shutting_down"
    assert not served.lobby.finished.is_set()
    await asyncio.gather(ann.play_out(), ben.play_out())
    await asyncio.wait_for(served.lobby.finished.wait(), PATIENCE)


async def test_endless_returns_forfeit(serve):
    served = serve(max_returns=2)
    ann, ben = await served.pair()
    for _ in range(3):
        again = await served.peer()
        again.send("resume", token=ann.start["token"])
        await again.until("turn")
    assert await again.dismissed() == "flooding"
    assert (await ben.until("end"))["winner"] == 2


async def test_returns_are_counted_for_each_turn_alone(serve):
    served = serve(max_returns=1)
    ann, ben = await served.pair()
    for move in (True, False):
        again = await served.peer()
        again.send("resume", token=ann.start["token"])
        assert "error" not in types(await again.unread())
        if move:
            again.send("exchange", hand=1, discard=[])
            await ben.until("turn")


async def test_one_who_comes_back_learns_that_the_other_is_away(serve):
    served = serve()
    back = await served.peer()
    for peer in await served.pair():
        await peer.drop()
        await back.unread()
    await back.unread()
    served.clock.advance(10)
    back.send("resume", token=peer.start["token"])
    assert (await back.unread())[-1] == {"type": "opponent", "status": "away", "seconds": 20}


async def test_a_table_that_someone_came_back_to_is_not_deserted(serve):
    served = serve(max_connections=5)  # room for two deserted tables
    back = await served.peer()
    for table in range(3):
        for peer in await served.pair():
            await peer.drop()
            await back.unread()
        await back.unread()
        if table == 0:
            back.send("resume", token=peer.start["token"])
            await back.until("opponent")
    assert await back.unread() == []
    back.send("leave")
    assert (await back.next())["cause"] == "left"


async def test_deserted_tables_are_bounded(serve):
    served, tokens = serve(max_connections=6), []
    bystander = await served.peer()
    for _ in range(10):
        for peer in await served.pair():
            await peer.drop()
            await bystander.unread()
        tokens.append(peer.start["token"])
    await bystander.unread()
    ended = []
    for token in tokens:
        bystander.send("resume", token=token)
        ended.append("end" in types(await bystander.unread()))
        bystander.send("leave")
        await bystander.unread()
    assert ended == [True] * 7 + [False] * 3


async def test_the_dealer_seats_a_built_in_bot(serve):
    served, ends = serve(), asyncio.Queue()
    bots = [HouseBot(STRATEGIES[name], served.lobby.states) for name in ("textbook", "expert")]
    match = seeded_match("limit", 30, seed=1)
    bots[0].set_idle = ends.put_nowait
    table = served.lobby.seating.open_table(match.terms, bots, [SeatMemory(), SeatMemory()])
    while not await asyncio.wait_for(ends.get(), PATIENCE):
        pass
    *_, end = play_locally(match, [built_in("textbook"), built_in("expert")])
    assert (table.match.ending.reason, table.match.score) == ("complete", end.score)
