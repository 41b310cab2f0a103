"""The dealer's side of `encrypt`."""

import asyncio
import gc
import ssl
from unittest.mock import Mock

import pytest

from drawpoker.common.protocol.tls import Tls
from drawpoker.server.net.tls_link import TlsLink
from tests.support.peers import PATIENCE, trusting_context, types


async def encrypted(served):
    await (peer := await served.peer()).encrypt()
    return peer


async def about_to_shake_hands(served):
    (peer := await served.peer()).send("encrypt")
    await peer.until("encrypting")
    return peer


async def is_closed(peer):
    try:
        return await asyncio.wait_for(peer.reader.read(), PATIENCE) is not None
    except ConnectionResetError:
        return True


def client_hello():
    (tls := Tls(trusting_context(), "x")).decrypt(b"")
    return tls.output()


async def test_an_encrypted_player_and_a_plain_one_meet(serve, own):
    served = serve(certificate=own)
    ann, ben = await served.waiter(), await served.peer()
    ben.writer.write(b"\r\n")  # which is no message
    assert (await ben.encrypt())["features"] == ["rematch", "say"]
    assert ben.writer.get_extra_info("ssl_object").version() == "TLSv1.3"
    ben.send("join", name="Ben")
    ends = [messages[-1] for messages in await asyncio.gather(ann.play_out(), ben.play_out())]
    assert ends[0] == ends[1] and ends[0]["reason"] == "complete"


async def test_it_is_only_a_first_message_where_it_is_offered(serve, own):
    served = serve(certificate=own)
    late = await served.peer()
    await late.unread()
    for peer in (late, await encrypted(served), await serve().peer()):
        peer.send("encrypt")
        assert [error["code"] for error in await peer.unread()] == ["wrong_state"]


@pytest.mark.parametrize("password", [None, "x"])
@pytest.mark.parametrize("more", [b'{"type":"join","name":"Eve"}\n', b'{"type":"jo', b"\n"])
async def test_bytes_behind_the_request_are_fatal(serve, own, more, password):
    peer = await serve(certificate=own, password=password).peer()
    peer.writer.write(b'{"type":"encrypt"}\n' + more)
    assert (await peer.next())["code"] == "bad_upgrade"
    assert await peer.next() is None


async def test_clear_text_in_place_of_the_handshake_is_never_obeyed(serve, own):
    served = serve(certificate=own)
    ann, eve = await served.waiter(), await about_to_shake_hands(served)
    eve.send("join", name="Eve")
    assert await is_closed(eve) and await ann.unread() == []


async def test_an_older_tls_is_refused(serve, own):
    peer, context = await about_to_shake_hands(serve(certificate=own)), trusting_context()
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    with pytest.raises((ssl.SSLError, ConnectionError)):
        await peer.writer.start_tls(context)


async def test_a_handshake_that_stalls_or_dribbles_is_cut_off(serve, own):
    served = serve(certificate=own)
    silent, dribbler = [await about_to_shake_hands(served) for _ in range(2)]
    bystander = await served.peer()
    for byte in client_hello()[:3]:
        dribbler.writer.write(bytes([byte]))
        for _ in range(3):
            await bystander.unread()
        served.clock.advance(2)
    assert await is_closed(silent) and await is_closed(dribbler)


async def test_an_endless_handshake_is_cut_off(serve, own):
    peer = await about_to_shake_hands(serve(certificate=own))
    record = b"\x16\3\1\x3e\x80"  # of 16,000 bytes
    peer.writer.write(record + b"\1\1\xff\xff" + bytes(15_996) + (record + bytes(16_000)) * 3)
    assert await is_closed(peer)


async def test_handshakes_take_turns_with_the_tables_and_lose_no_time(serve, own, monkeypatch):
    served, steps, step = serve(certificate=own), [], TlsLink._step

    def counted(link, seconds_left):
        steps.append(served.clock.advance(1))  # each is slow, and the last must wait long
        step(link, seconds_left)

    monkeypatch.setattr(TlsLink, "_step", counted)
    crowd, ann = [await about_to_shake_hands(served) for _ in range(40)], await served.peer()
    for peer in crowd:
        peer.writer.write(client_hello())
    await ann.unread()
    assert len(steps) < 20
    assert await crowd[-1].reader.read(1) == b"\x16"


async def test_damage_on_the_way_is_a_drop_and_no_forfeit(serve, own):
    served = serve(certificate=own)
    ann, ben = await served.waiter(), await encrypted(served)
    ben.send("join", name="Ben")
    await ben.until("start")
    with ben.writer.get_extra_info("socket").dup() as raw:
        raw.send(b"\x17\3\3\0\x20" + bytes(32))
    assert (await ann.until("opponent"))["status"] == "away"


@pytest.mark.parametrize("is_foreseen", [True, False])
async def test_a_write_that_fails_silences_nobody_else(serve, own, monkeypatch, is_foreseen):
    """OpenSSL refuses to write while the peer is in the middle of a KeyUpdate."""
    served, crashes = serve(certificate=own), []
    stranger, ann = await encrypted(served), await served.peer()
    error = ssl.SSLWantReadError if is_foreseen else KeyError
    monkeypatch.setattr(Tls, "encrypt", Mock(side_effect=error))
    loop = asyncio.get_running_loop()
    monkeypatch.setattr(loop, "call_exception_handler", crashes.append)
    stranger.send("ping")
    assert (await ann.unread(), len(crashes)) == ([], 0 if is_foreseen else 1)


async def test_empty_records_count_as_a_flood(serve, own):
    peer = await encrypted(serve(certificate=own, flood_lines=100))
    for _ in range(400):
        peer.writer.write(b" ")  # a record each, and all in a few reads
    assert await peer.dismissed() == "flooding"


async def test_the_last_lines_before_a_goodbye_are_taken(serve, own):
    served = serve(certificate=own)
    ann, ben = await served.waiter(), await encrypted(served)
    ben.send("join", name="Ben")
    await ben.until("start")
    ben.writer.write(b'{"type":"ping"}\n' * 30 + b'{"type":"leave"}\n')
    ben.writer.close()
    assert (await ann.until("end"))["cause"] == "left"


async def test_a_stop_says_nothing_in_the_clear_to_a_handshake(serve, own):
    served = serve(certificate=own)
    shaking, settled = await about_to_shake_hands(served), await encrypted(served)
    closing = asyncio.create_task(served.listener.close())
    assert await settled.dismissed() == "shutting_down"
    assert await shaking.next() is None
    await closing


async def test_closed_connections_leave_nothing_for_the_collector(serve, own):
    served = serve(certificate=own, idle_seconds=0)
    bystander = await served.peer()
    gc.collect()
    gc.disable()
    try:
        for visitor in (await encrypted(served), await about_to_shake_hands(served)):
            await visitor.drop()
        for _ in range(3):
            await bystander.unread()
        assert not [thing for thing in gc.get_objects() if isinstance(thing, TlsLink)]
    finally:
        gc.enable()


async def test_a_password_in_the_clear_is_logged_once(serve, own, caplog):
    served = serve(certificate=own, password="sesame")
    (peer := await encrypted(served)).send("join", name="Ann", table="own", password="sesame")
    assert (types(await peer.unread()), caplog.text) == (["waiting"], "")
    await served.pair(password="sesame")
    assert caplog.text.count("in the clear") == 1 and "sesame" not in caplog.text
