"""The kit's side of `encrypt`, through a relay that may record, cut or forge."""

import asyncio
import itertools
import re
from contextlib import nullcontext

import pytest

from drawpoker.client import Connection, ConnectionFailed, Reconnected, Start, Waiting
from drawpoker.client.net import dialling, reconnector
from drawpoker.common.protocol.tls import Tls
from drawpoker.server.net.certificates import hosts_certificate, own_certificate
from tests.client.test_connection import match_of, of_kind, player
from tests.client.test_notes import kill, notes, sit
from tests.support.peers import PATIENCE, Served, relay

REQUEST = b'{"type":"encrypt"}\n'


class Recording:
    def __init__(self, change=lambda data: data):
        self.up = self.down = b""
        self._change = change

    def __call__(self, direction, data):
        setattr(self, direction, getattr(self, direction) + data)
        return self._change(data)


class Cutter:
    """Cuts each connection at its place, counted in writes: before that one, or halfway."""

    def __init__(self, port, places, half):
        self.places, self._port, self._half = places, port, half

    def connect(self):
        self._place, self._writes = self.places[0] if self.places else None, itertools.count()
        return self._port

    async def read(self, reader):
        if hasattr(reader, "is_cut"):
            return b""
        if (data := await reader.read(65_536)) and next(self._writes) == self._place:
            reader.is_cut = self.places.pop(0)
            return data[: self._half * len(data) // 2]
        return data


def strip_the_offer(data):
    return data.replace(b',"encrypt"', b"")


@pytest.fixture
def far_away(monkeypatch):
    monkeypatch.setattr(dialling, "is_loopback", lambda address: False)


@pytest.fixture
def decrypted(monkeypatch):
    """All the text that has been encrypted, by either end."""
    texts, encrypt = [], Tls.encrypt
    monkeypatch.setattr(Tls, "encrypt", lambda tls, text: texts.append(text) or encrypt(tls, text))
    return texts


@pytest.mark.parametrize("encrypt", [True, False])
async def test_a_listener_reads_nothing_unless_encryption_is_off(serve, own, far_away, encrypt):
    served, heard = serve(certificate=own, password="sesame"), Recording()
    async with relay(lambda: served.port, heard) as address:
        mine, _ = await match_of(address, address, password="sesame", encrypt=encrypt)
    assert mine[-1].reason == "complete"
    readable = set(re.findall(rb'sesame|"Ann"|"cards"|"token"|"discard"', heard.up + heard.down))
    assert len(readable) == (0 if encrypt else 5)


async def test_a_dealer_with_no_offer_gets_nothing_unless_it_is_here(serve, own, monkeypatch):
    served, heard = serve(certificate=own), Recording(strip_the_offer)
    async with relay(lambda: served.port, heard) as address:
        with pytest.raises(ConnectionFailed, match="offers no encryption, so it is not the one"):
            await player(address, dealer_key=own.dealer_key)
        with monkeypatch.context() as patch, pytest.raises(ConnectionFailed, match="--no-encrypt"):
            patch.setattr(dialling, "is_loopback", lambda address: False)
            await player(address, password="sesame")
        assert heard.up == b""
        assert (await match_of(address, address))[0][-1].reason == "complete"


async def test_only_the_dealer_with_the_key_is_told_anything(serve, own, decrypted):
    address = serve(certificate=own).address
    with pytest.raises(ConnectionFailed, match=f"has the key {own.dealer_key}, so it is not"):
        await player(address, dealer_key="a" * 20, password="sesame")
    assert b"join" not in b"".join(decrypted)
    mine, _ = await match_of(address, address, dealer_key=f" {own.dealer_key.upper()}\n")
    assert mine[-1].reason == "complete"


@pytest.mark.parametrize("has_key", [True, False])
async def test_a_player_comes_back_to_no_other_dealer(serve, own, decrypted, has_key):
    real, other = serve(certificate=own), serve(certificate=own_certificate() if has_key else None)
    await real.waiter()
    ports = itertools.chain([real.port], itertools.repeat(other.port))
    heard = Recording()
    async with relay(lambda: next(ports), heard) as address:
        dealer = await sit(Served(int(address.rpartition(":")[2])))
        assert isinstance(await dealer.receive(), Start)
        dealer._reconnector.socket.abort()
        with pytest.raises(ConnectionFailed, match="not the one from before"):
            async with asyncio.timeout(PATIENCE):
                [message async for message in dealer]
    assert b"resume" not in heard.up + b"".join(decrypted)


@pytest.mark.parametrize("password", [None, "sesame"])
async def test_between_matches_a_new_key_is_taken_but_gets_no_password(serve, own, password):
    first, other = serve(certificate=own), serve(certificate=own_certificate())
    ports = iter([first.port, other.port])
    async with (
        relay(lambda: next(ports), Recording()) as address,
        Connection(address, password=password) as dealer,
    ):
        first.clock.advance(300)
        with pytest.raises(ConnectionFailed, match="neither waiting"):
            await dealer.receive()
        with pytest.raises(ConnectionFailed, match="from before") if password else nullcontext():
            await dealer.join("Ann")


async def test_a_far_dealer_that_needs_tls_says_so(serve, certificate, far_away, monkeypatch):
    monkeypatch.setattr(dialling, "NUDGE_SECONDS", 0)
    with pytest.raises(ConnectionFailed, match="add --tls"):
        await player(serve(certificate=hosts_certificate(*certificate)).address)


async def test_a_note_gives_its_seat_to_no_other_dealer_and_is_kept(serve, own):
    real, other = serve(certificate=own), serve(certificate=own_certificate())
    await real.waiter()
    ports = iter([real.port, other.port, real.port])
    async with relay(lambda: next(ports), Recording()) as address:
        there = Served(int(address.rpartition(":")[2]))
        dealer = await sit(there)
        assert isinstance(await dealer.receive(), Start)
        kill(dealer)
        (note,) = notes()
        dealer = await sit(there)
        assert isinstance(await dealer.receive(), Waiting)
        await dealer.__aexit__()
        assert notes() == [note]
        dealer = await sit(there)
        assert (await dealer.receive()).resumed
        await dealer.__aexit__()


@pytest.mark.parametrize("half", [False, True], ids=["between writes", "within one"])
@pytest.mark.parametrize("connection", [1, 2], ids=["at first", "on the way back"])
async def test_a_cut_at_every_step_of_the_upgrade_changes_nothing(
    serve, own, monkeypatch, connection, half
):
    sleep = asyncio.sleep
    monkeypatch.setattr(reconnector.asyncio, "sleep", lambda seconds: sleep(0))
    # hello, encrypt, encrypting, the handshake's three flights, hello again, and the first request
    for step in range(8):
        served, heard = serve(certificate=own), Recording()
        opponent = await served.pat_opponent(hands=2)
        cutter = Cutter(served.port, [step] if connection == 1 else [8, step], half)
        async with relay(cutter.connect, heard, cutter.read) as address:
            messages = await player(address)
        assert not cutter.places and b"Ann" not in heard.up + heard.down
        assert len(of_kind(messages, Reconnected)) == (connection == 2 or step == 7)
        assert messages[-1].reason == "complete"
        await opponent


async def test_a_line_forged_behind_the_answer_is_not_believed(serve, own):
    forged = b'"encrypting"}\n{"type":"hello","protocol":1,"features":[]}\n'
    served = serve(certificate=own)
    heard = Recording(lambda data: data.replace(b'"encrypting"}\n', forged))
    async with relay(lambda: served.port, heard) as address:
        with pytest.raises(ConnectionFailed, match="broke the protocol"):
            await player(address)
    assert heard.up == REQUEST


async def test_a_dealer_that_greets_late_still_encrypts(serve, own, monkeypatch):
    monkeypatch.setattr(dialling, "NUDGE_SECONDS", 0)
    served, heard = serve(certificate=own), Recording()
    async with relay(lambda: served.port, heard) as address:
        assert (await match_of(address, address))[0][-1].reason == "complete"
    assert heard.up.startswith(b" ") and REQUEST in heard.up


async def test_a_full_dealer_says_so_before_any_handshake(serve, own):
    served = serve(certificate=own, max_connections=2)
    await served.pair()
    with pytest.raises(ConnectionFailed) as failure:
        await player(served.address)
    assert failure.value.code == "server_full"
