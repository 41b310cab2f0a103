"""Who gets a place when the dealer is full."""

import asyncio

import pytest

from drawpoker.server.net import listener, room
from drawpoker.server.net.sockets import network_of
from tests.support.peers import Peer

ELSEWHERE = "127.0.0.9"


async def is_refused(served, source):
    (peer := await served.peer(source)).send("ping")
    return (await peer.next()).get("code") == "server_full"


@pytest.mark.parametrize("limit", ["max_connections", "max_per_address"])
async def test_a_full_dealer_says_so_and_recovers(serve, monkeypatch, limit):
    monkeypatch.setattr(room, "is_loopback", lambda address: False)
    served = serve(**{limit: 2})
    ann, ben = await served.pair()
    extras = [await Peer.connect(served.port) for _ in range(listener.MAX_REFUSING + 5)]
    assert {await extra.dismissed() for extra in extras} == {"server_full"}
    await ann.drop()
    await ben.until("opponent")
    assert await (await served.peer()).unread() == []


async def test_loopback_has_no_limit_by_address(serve):
    ann, _ = await serve(max_per_address=1).pair()
    assert ann.start["players"] == ["Ann", "Ben"]


def test_an_ipv6_network_is_one_address():
    one, same, other = "2001:db8:0:1::1", "2001:db8:0:1:ffff::2", "2001:db8:0:2::1"
    assert network_of(one) == network_of(same) != network_of(other)
    assert network_of("fe80::1%eth0") == network_of("fe80::2%eth0")
    assert [*map(network_of, ("::1", "192.0.2.7"))] == ["::1", "192.0.2.7"]


async def test_the_address_with_most_waiting_gives_up_its_oldest(serve):
    served = serve(max_connections=6)
    players, modest = await served.pair(), await served.waiter(table="ours")
    greedy = [await served.peer("127.0.0.2") for _ in range(3)]
    for number, peer in enumerate(greedy):
        peer.send("join", name="x", table=str(number))
        await peer.until("waiting")
    assert await is_refused(served, "127.0.0.2")
    (newcomer := await served.peer(ELSEWHERE)).send("join", name="Cy", table="ours")
    assert (await newcomer.until("start"))["players"] == ["Ann", "Cy"]
    assert await greedy[0].dismissed() == "server_full"
    for peer in (*players, modest, *greedy[1:]):
        assert "error" not in [message["type"] for message in await peer.unread()]


async def test_countless_addresses_keep_no_newcomer_out(serve):
    served = serve(max_connections=50)
    crowd = [await served.peer(f"127.0.1.{number}") for number in range(1, 51)]
    newcomers = await asyncio.gather(*(served.peer(f"127.0.2.{n}") for n in range(1, 51)))
    assert [await peer.unread() for peer in newcomers] == [[]] * 50
    assert {await peer.dismissed() for peer in crowd} == {"server_full"}


async def test_a_table_gives_way_only_after_a_long_pause(serve):
    served = serve(max_connections=2)
    ann, ben = await served.pair(rematch=False)
    assert await is_refused(served, ELSEWHERE)
    await asyncio.gather(ann.play_out(), ben.play_out())
    served.clock.advance(299)
    assert await is_refused(served, ELSEWHERE)
    served.clock.advance(1)
    assert not await is_refused(served, ELSEWHERE)
    assert await ann.dismissed() == "server_full"
    assert (await ben.next())["cause"] == "dismissed"
