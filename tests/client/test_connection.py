import asyncio
import errno
import itertools
import os
import socket
from collections import Counter
from dataclasses import replace
from hashlib import sha256

import pytest

from drawpoker.client import (
    Connection,
    ConnectionFailed,
    End,
    Opponent,
    OtherGame,
    Reconnected,
    Reconnecting,
    Refusal,
    Result,
    Start,
    Turn,
    Waiting,
)
from drawpoker.client.net import dialling, line_socket, reconnector
from drawpoker.common import Game
from drawpoker.common.match import match as match_module
from drawpoker.common.match.match import Match
from drawpoker.common.protocol.tcp import parse_address
from drawpoker.common.rules.cards import CODES
from drawpoker.common.rules.shuffle import cards_in_play
from drawpoker.server.net.certificates import hosts_certificate
from drawpoker.server.play import lobby, views
from tests.support.peers import CUT, PATIENCE, listening, proxy

HELLO = b'{"type":"hello","protocol":1,"features":[]}\n'
START = (
    b'{"type":"start","match":1,"game":"draw","seat":1,"players":["a","b"],"hands":1,"token":%s}\n'
)


async def player(address, hands=2, waiting=None, **options):
    """Play a match, exchanging two cards each hand; return every message."""
    messages = []
    async with asyncio.timeout(PATIENCE), Connection(address, **options) as dealer:
        await dealer.join("Ann", hands=hands)
        async for message in dealer:
            messages.append(message)
            if isinstance(message, Waiting) and waiting:
                waiting.set()
            elif isinstance(message, Turn):
                await dealer.exchange(message, message.cards[3:])
    return messages


async def match_of(first, second, **options):
    waiting = asyncio.Event()

    async def later():
        await asyncio.wait_for(waiting.wait(), PATIENCE)
        return await player(second, **options)

    return await asyncio.gather(player(first, waiting=waiting, **options), later())


def of_kind(messages, *kinds):
    return [message for message in messages if isinstance(message, kinds)]


@pytest.mark.parametrize("direction", ["up", "down"])
@pytest.mark.parametrize("seat", [1, 2])
async def test_a_cut_at_every_message_changes_no_result(serve, monkeypatch, direction, seat):
    # Unseeded, so that entropy is sent and cut too, yet with the same cards each time.
    monkeypatch.setattr(lobby, "new_secret", lambda seed, match: bytes(32))
    monkeypatch.setattr("drawpoker.client.net.seat.new_entropy", lambda: b"\1" * 32)

    def without_draws(message):
        """A draw that was missed is not told again once the hand is over."""
        is_result = isinstance(message, Result)
        return replace(message, drew=None, opponent_drew=None) if is_result else message

    async def cut_at(place):
        served, count, cut = serve(seed=None), itertools.count(), []

        def meddle(way, message):
            if way == direction and next(count) == place:
                cut.append(message["type"])
                return CUT
            return message

        async with proxy(served.port, meddle) as address:
            addresses = [address, served.address]
            sides = await match_of(*(addresses if seat == 1 else addresses[::-1]))
        assert not of_kind(sides[seat - 1], Refusal)
        assert bool(of_kind(sides[seat - 1], Reconnected)) == (cut not in ([], ["hello"]))
        return cut, [[*map(without_draws, of_kind(side, Start, Result, End))] for side in sides]

    _, uncut = await cut_at(None)
    assert [side[-1].deal for side in uncut] == ["verified"] * 2
    cuts = []
    for place in itertools.count():
        cut, outcome = await cut_at(place)
        assert outcome == uncut, cut
        if not cut:
            break
        cuts += cut
    down = {"hello": 1, "start": 1, "deal": 2, "turn": 2, "drawn": 4, "result": 2, "end": 1}
    up = {"join": 1, "entropy": 1, "exchange": 2}
    assert Counter(cuts) >= Counter(up if direction == "up" else down)


async def test_a_silent_dealer_counts_as_a_drop(serve, monkeypatch):
    monkeypatch.setattr(line_socket, "TICK_SECONDS", 0.05)
    served, silent, done = serve(), False, False

    def meddle(way, message):
        nonlocal silent, done
        if message["type"] == "turn" and not done:
            silent = done = True
        silent &= message["type"] != "hello"
        return None if silent else message

    async with proxy(served.port, meddle) as address:
        mine, theirs = await match_of(address, served.address)
    assert of_kind(mine, Reconnecting)[0].reason == "the dealer has gone silent"
    assert of_kind(theirs, Opponent) == []
    assert mine[-1].reason == "complete"


@pytest.mark.parametrize("asleep", [False, True], ids=["stopped", "asleep"])
async def test_a_paused_dealer_is_waited_for_beyond_the_grace(serve, monkeypatch, asleep):
    """A stopped dealer's machine takes connections in silence; a sleeping one is not there."""
    monkeypatch.setattr(line_socket, "TICK_SECONDS", 0.01)
    served, held, tries = serve(grace_seconds=0), [], itertools.count()
    opponent = await served.pat_opponent()
    awake, dial, sleep = asyncio.Event(), reconnector.dial, asyncio.sleep

    async def dial_in_vain(endpoint, key=None):
        if not held or awake.is_set():
            return await dial(endpoint)
        if next(tries) == 50:
            awake.set()
        raise TimeoutError if asleep else dialling.Silence("")

    async def pump(reader, writer):
        while line := await reader.readline():
            if b'"turn"' in line and not held:
                held.append(line)
                await awake.wait()
            writer.write(line)
        writer.close()

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", served.port)
        try:
            await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))
        finally:
            far_writer.close()

    monkeypatch.setattr(reconnector, "dial", dial_in_vain)
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: sleep(0))
    async with listening(relay) as address:
        assert (await player(address))[-1].reason == "complete"
    assert awake.is_set()
    await opponent


@pytest.fixture
def two_addresses(monkeypatch):
    """Give localhost two made-up addresses. Each fails with an errno, is silent, or is a port."""

    def give(first, second):
        loop = asyncio.get_running_loop()
        by_host, connect = {"127.0.0.2": first, "127.0.0.3": second}, loop.sock_connect
        places = [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (host, 1)) for host in by_host]

        async def sock_connect(sock, address):
            fate = by_host[address[0]]
            if fate == "silent":
                await asyncio.Event().wait()
            if isinstance(fate, str):
                raise OSError(getattr(errno, fate), f"Connect call failed {address}")
            await connect(sock, ("127.0.0.1", fate))

        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: places)
        monkeypatch.setattr(loop, "sock_connect", sock_connect)

    return give


@pytest.mark.parametrize("first", ["ECONNREFUSED", "silent"])
async def test_a_names_other_addresses_are_tried(serve, monkeypatch, two_addresses, first):
    monkeypatch.setattr(dialling, "DIAL_SECONDS", 10 * PATIENCE)
    two_addresses(first, serve().port)
    async with asyncio.timeout(PATIENCE), Connection("localhost") as dealer:
        await dealer.join("Ann")
        assert isinstance(await dealer.receive(), Waiting)


@pytest.mark.parametrize(
    ("first", "why"),
    [("ECONNREFUSED", "is poker-server running"), ("ENETUNREACH", os.strerror(errno.EHOSTUNREACH))],
)
async def test_the_cause_is_kept_when_every_address_fails(two_addresses, first, why):
    two_addresses(first, "EHOSTUNREACH")
    endpoint = dialling.Endpoint("localhost", 1, None)
    with pytest.raises(OSError) as caught:
        await dialling.dial(endpoint)
    assert why in endpoint.explain(caught.value)
    # Only a refusal uses up the grace.
    assert isinstance(caught.value, ConnectionError) == (first == "ECONNREFUSED")


async def test_closing_waits_until_the_dealer_has_read_the_leave():
    heard = []

    async def handle(reader, writer):
        writer.write(HELLO)
        await reader.readline()
        writer.write(START % b'"t"')
        heard.append(await reader.read())

    async with listening(handle) as address:
        async with Connection(address) as dealer:
            await dealer.join("Ann")
            await dealer.receive()
        assert heard == [b'{"type":"leave"}\n']


async def test_a_deeply_nested_token_is_a_broken_protocol():
    async def handle(reader, writer):
        writer.write(HELLO)
        await reader.readline()
        writer.write(START % (b"[" * 500 + b"]" * 500))
        await reader.read()

    async with listening(handle) as address:
        with pytest.raises(ConnectionFailed, match="broke the protocol"):
            await player(address)


async def test_a_quiet_wait_is_no_drop(serve, monkeypatch):
    monkeypatch.setattr(line_socket, "TICK_SECONDS", 0.02)
    served, pongs, enough = serve(), itertools.count(), asyncio.Event()

    def meddle(way, message):
        if message["type"] == "pong" and next(pongs) == 4:
            enough.set()
        return message

    async with proxy(served.port, meddle) as address:
        waiting = asyncio.create_task(player(address))
        await asyncio.wait_for(enough.wait(), PATIENCE)
        await player(served.address)
        assert not of_kind(await waiting, Reconnecting)


async def test_it_gives_up_when_the_seat_is_gone(serve):
    served = serve(grace_seconds=0)
    await served.waiter()
    async with proxy(served.port, lambda _, m: CUT if m["type"] == "deal" else m) as address:
        with pytest.raises(ConnectionFailed, match="no longer holds your seat"):
            await player(address)


async def test_it_gives_up_when_the_dealer_is_gone(serve, monkeypatch):
    monkeypatch.setattr("drawpoker.client.net.reconnector._SECONDS_PAST_GRACE", 0.1)
    served = serve(grace_seconds=0)
    async with proxy(served.port, lambda _, message: message) as address:
        dealer = await Connection(address).__aenter__()
        await dealer.join("Ann")
        await dealer.receive()
    assert isinstance(await dealer.receive(), Reconnecting)
    with pytest.raises(ConnectionFailed, match="could not be reached again"):
        await asyncio.wait_for(dealer.receive(), PATIENCE)


async def test_a_refused_exchange_can_be_mended_and_the_connection_used_again(serve):
    served = serve()
    async with Connection(served.address) as dealer:
        for _ in range(2):
            opponent = await served.pat_opponent()
            await dealer.join("Ben")
            async for message in dealer:
                if isinstance(message, Turn):
                    turn = message
                    await dealer.exchange(turn, [turn.cards[0]] * 2)
                    await dealer.exchange(turn, [str(turn.cards[1])])
                    await dealer.exchange(turn, [])
            assert (message.reason, message.deal) == ("complete", "seeded")
            await opponent


def swap_a_replacement(patch, position):
    def stacked(key, hand):
        deck = list(cards_in_play(key, hand))
        if hand == 2:
            deck[position] = next(card for card in range(52) if card not in deck)
        return deck

    patch.setattr(match_module, "cards_in_play", stacked)


def change_the_secret(patch):
    fields = views.start_fields
    other = sha256(b"other").hexdigest()
    patch.setattr(views, "start_fields", lambda terms: {**fields(terms), "commitment": other})


def drop_the_hash(patch):
    read = lobby.requests.read_join
    patch.setattr(lobby.requests, "read_join", lambda m: read({**m, "entropy_hash": None}))


def ignore_the_entropy(patch):
    patch.setattr(match_module, "match_key", lambda secret, _: sha256(secret + bytes(64)).digest())


def call_every_hand_a_tie(patch):
    class Tied(Game):
        def exchange(self, discard):
            new = super().exchange(discard)
            self.winner = self.winner and 0
            return new

    patch.setattr(match_module, "Game", Tied)


def ignore_a_discard(patch):
    exchange = Match.exchange
    patch.setattr(
        Match, "exchange", lambda m, seat, hand, cards: exchange(m, seat, hand, cards[1:])
    )


@pytest.mark.parametrize(
    ("cheat", "why"),
    [
        (lambda patch: swap_a_replacement(patch, 10), "hand 2, seat 2"),
        (lambda patch: swap_a_replacement(patch, 16), "hand 2, seat 1"),
        (change_the_secret, "not the one that the dealer committed to"),
        (drop_the_hash, "left your entropy out"),
        (ignore_the_entropy, "in hand 1"),
        (ignore_a_discard, "not the one that you asked for"),
        (call_every_hand_a_tie, "in hand 1, the winner"),
    ],
)
async def test_both_seats_catch_a_dishonest_dealer(serve, monkeypatch, cheat, why):
    cheat(monkeypatch)
    address = serve(seed=None).address
    for messages in await match_of(address, address):
        assert messages[-1].deal == "mismatch"
        assert why in messages[-1].mismatch


@pytest.mark.parametrize("ending", ["leave", "clock", "shutdown"])
async def test_an_honest_match_that_ends_early_is_verified(serve, ending):
    served = serve(seed=None)
    opponent = await served.waiter(hands=9)
    mine = asyncio.create_task(player(served.address, 9))
    await opponent.until("turn")
    if ending == "leave":
        opponent.send("leave")
    elif ending == "shutdown":
        await served.listener.close()
    else:
        for _ in range(2):
            served.clock.advance(120)
            await opponent.until("turn")
        served.clock.advance(120)
    end = (await mine)[-1]
    assert (end.deal, end.reason == "complete") == ("verified", False)


async def test_a_dealers_text_stays_text(serve):
    def meddle(way, message):
        return (
            {**message, "players": ["\x1b[2J", "a\nb"]} if message["type"] == "start" else message
        )

    served = serve()
    async with proxy(served.port, meddle) as address:
        mine, _ = await match_of(address, served.address)
    assert of_kind(mine, Start)[0].players == (r"\x1b[2J", r"a\nb")


@pytest.mark.parametrize("cards", [None, CODES[:4], ["AS"] * 5, [[]] * 5, "AS"])
async def test_a_malformed_message_is_named(serve, cards):
    served = serve()
    await served.waiter()
    async with proxy(served.port, lambda _, m: {**m, "cards": cards}) as address:
        with pytest.raises(ConnectionFailed, match="broke the protocol"):
            await player(address)


@pytest.mark.parametrize(
    "reply",
    [b"SSH-2.0-x\x1b[2J\r\n", b'{"type":"hello"}\n', b"x" * 70_000, b"", None],
    ids=range(5),
)
async def test_something_that_is_no_poker_server(monkeypatch, reply):
    monkeypatch.setattr(dialling, "DIAL_SECONDS", 0.4)

    async def handle(reader, writer):
        if reply is not None:
            writer.write(reply)
            await reader.read()

    async with listening(handle) as address:
        with pytest.raises(ConnectionFailed, match="a poker server") as failure:
            await player(address)
    assert "\x1b" not in str(failure.value)


async def test_tls(serve, certificate, monkeypatch):
    secure = serve(certificate=hosts_certificate(*certificate), password="x").address
    mine, _ = await match_of(secure, secure, tls_ca=certificate[0], password="x")
    assert mine[-1].reason == "complete"
    monkeypatch.setattr(dialling, "NUDGE_SECONDS", 0.1)
    for address, options, why in [
        (secure, {"tls": True}, "not trusted"),
        (secure.replace("127.0.0.1", "localhost"), {"tls_ca": certificate[0]}, "not trusted"),
        (secure, {"tls_ca": certificate[0]}, "needs a password.*--password"),
        (secure, {}, "add --tls"),
        (serve().address, {"tls": True}, "without --tls"),
    ]:
        with pytest.raises(ConnectionFailed, match=why):
            await player(address, **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ("localhost", 5252)),
        ("my-host.lan", ("my-host.lan", 5252)),
        ("localhost:1", ("localhost", 1)),
        (":7", ("localhost", 7)),
        ("[::1]:7", ("::1", 7)),
        ("[::1]", ("::1", 5252)),
        ("::1", ("::1", 5252)),
        ("fe80::1%Eth0", ("fe80::1%Eth0", 5252)),
    ],
)
def test_addresses(text, expected):
    assert parse_address(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "a:b",
        "a:0",
        "a:65536",
        "a:",
        "5252",
        "http://a",
        "[::1",
        "a..b",
        "a/b",
        "b@a",
        "[::1]7",
        "a b",
    ],
)
def test_bad_addresses(text):
    with pytest.raises(ValueError, match=r"port|address|host name"):
        parse_address(text)


@pytest.mark.parametrize("lost", [("deal", "turn", "drawn"), ("drawn",)])
async def test_a_dealer_may_not_play_our_hand_for_us(serve, lost):
    served = serve(seed=None)
    opponent = await served.pat_opponent()

    def meddle(way, message):
        if message["type"] == "turn":
            served.clock.advance(120)
        theirs = message.get("seat") == 1
        return None if message["type"] in (*lost, "exchange") and not theirs else message

    async with proxy(served.port, meddle) as address:
        assert "turn was left out" in (await player(address))[-1].mismatch
    await opponent


@pytest.mark.parametrize("reason", ["complete", "forfeit", "shutdown", "finished"])
async def test_a_false_match_winner_is_caught(serve, reason):
    def meddle(way, message):
        lie = {"reason": reason, "winner": 3 - message.get("winner", 0)}
        return {**message, **lie} if message["type"] == "end" else message

    served = serve()
    opponent = await served.pat_opponent()
    async with proxy(served.port, meddle) as address:
        assert "winner" in (await player(address, 1))[-1].mismatch
    await opponent


@pytest.mark.parametrize(
    ("kind", "lie", "why"),
    [
        ("turn", {"opponent_drew": 4}, "the opponent's draw was misreported"),
        ("drawn", {"cards": CODES[:5]}, "your cards changed before the showdown"),
        ("end", {"entropy": [None, None]}, "seat 2's entropy is not the one promised"),
    ],
)
async def test_one_false_field_is_caught(serve, kind, lie, why):
    served = serve(seed=None)
    opponent = await served.pat_opponent()
    async with proxy(served.port, lambda _, m: m | lie if m["type"] == kind else m) as address:
        assert why in (await player(address))[-1].mismatch
    await opponent


async def test_a_full_dealer_is_tried_again_on_the_way_back(serve):
    served, hellos = serve(), itertools.count()
    opponent = await served.pat_opponent()
    full = {"type": "error", "code": "server_full", "message": "", "fatal": True}

    def meddle(way, message):
        if message["type"] == "hello":
            meddle.socket = next(hellos)
            return full if meddle.socket == 1 else message
        return CUT if message["type"] == "turn" and meddle.socket == 0 else message

    async with proxy(served.port, meddle) as address:
        assert ((await player(address))[-1].reason, meddle.socket) == ("complete", 2)
    await opponent


async def test_hands_that_time_out_while_away_are_verified(serve):
    served, cut = serve(seed=None), []
    opponent = await served.pat_opponent()

    def meddle(way, message):
        if message["type"] == "turn" and not cut:
            cut.append(served.clock.advance(2 * 120))
            return CUT
        return message

    async with proxy(served.port, meddle) as address:
        messages = await player(address, 3)
    assert [result.hand for result in of_kind(messages, Result)] == [1, 2, 3]
    assert messages[-1].deal == "verified"
    await opponent


async def test_a_late_answer_does_not_spoil_the_next_match(serve):
    served = serve()
    async with Connection(served.address) as dealer:
        await dealer.join("Ann")
        await dealer.receive()
        (ben := await served.peer()).send("join", name="Ben")
        while not isinstance(turn := await dealer.receive(), Turn):
            pass
        ben.send("leave")
        assert isinstance(await dealer.receive(), End)
        await dealer.join("Ann")
        assert isinstance(await dealer.receive(), Waiting)
        await dealer.exchange(turn, [])
        await ben.unread()
        ben.send("join", name="Ben")
        assert isinstance(await dealer.receive(), Start)


async def test_leaving_while_away(serve):
    served = serve()
    await served.waiter()
    async with Connection(served.address) as dealer:
        await dealer.join("Ben")
        await dealer.receive()
        dealer._reconnector.socket.abort()
        await dealer.leave()
        assert [message async for message in dealer][-1].cause == "left"


async def test_a_program_hears_of_another_game_at_its_table(serve):
    served = serve()
    await served.waiter(table="ours", game="limit")
    async with asyncio.timeout(PATIENCE), Connection(served.address) as dealer:
        await dealer.join("Ben", table="ours")
        assert [await dealer.receive() for _ in range(2)] == [Waiting("ours"), OtherGame("limit")]
