import asyncio
import json
import socket
import ssl
from unittest.mock import Mock

import pytest

from drawpoker.server.net import gate, listener
from drawpoker.server.net.certificates import hosts_certificate
from drawpoker.server.net.gate import PasswordCheck
from drawpoker.server.net.peer import Peer as DealersPeer
from drawpoker.server.net.peer import Shared
from drawpoker.server.settings import Settings
from tests.support.clock import SteppedClock
from tests.support.peers import PATIENCE, Peer, types


def exchange(hand=1, discard=()):
    return json.dumps({"type": "exchange", "hand": hand, "discard": discard}).encode()


def join(**fields):
    return json.dumps({"type": "join", "name": "Cy", **fields}).encode()


BAD_LINES = [
    (b"{oops", "bad_json"),
    (b'{"type":"ping"} x', "bad_json"),
    (b'{"type":"\xff"}', "bad_json"),
    (b'{"type":"ping","x":NaN}', "bad_json"),
    (b"[" * 2000, "bad_json"),
    (b"[]", "bad_message"),
    (b'{"type":7}', "bad_message"),
    (b'{"type":"\\ud800"}', "unknown_type"),
    (exchange(True), "bad_message"),
    (exchange(1.0), "bad_message"),
    (exchange(1, "5D"), "bad_message"),
    (exchange(1, ["KC", "QH", "5D", "4D", "2H", "AS"]), "bad_message"),
    (exchange(2), "wrong_hand"),
    (exchange(1, [3]), "bad_card"),
    (exchange(1, [["5D"]]), "bad_card"),
    (exchange(1, ["1S"]), "bad_card"),
    (exchange(1, ["5D", "5d"]), "duplicate_card"),
    (exchange(1, ["5D", "10h"]), "card_not_held"),
    (join(), "wrong_state"),
    *((join(name=name), "bad_message") for name in (None, "", " ", "x" * 33, 7)),
    *((join(name=f"a{char}"), "bad_message") for char in "\n\x1b\x9b\u202e\ud800"),
    *((join(hands=hands), "bad_message") for hands in (0, True, "2", 1_000_001)),
    (join(table="x" * 65), "bad_message"),
    (join(entropy_hash="abc"), "bad_message"),
    (b'{"type":"entropy","value":"' + b"0" * 64 + b'"}', "wrong_state"),
    (b'{"type":"resume","token":[]}', "bad_message"),
    (b'{"type":"resume","token":"x"}', "wrong_state"),
]


async def test_bad_lines_get_their_code_and_change_nothing(serve):
    async def game(bad_lines):
        served = serve()
        ann, ben = await served.pair()
        neighbours = await served.pair(table="next")
        await ann.until("turn")
        for line, code in bad_lines:
            ann.writer.write(line + b"\n")
            error = await ann.next()
            assert (error["code"], error["fatal"]) == (code, False), line
        ann.send("exchange", hand=1, discard=["2H"])
        return await asyncio.gather(*(peer.play_out(2) for peer in (ann, ben, *neighbours)))

    assert await game(BAD_LINES) == await game([])


async def test_messages_out_of_place(serve):
    served = serve()
    _, ben = await served.pair()
    idle = await served.peer()
    ben.send("exchange", hand=1, discard=[])
    assert (await ben.until("error"))["code"] == "not_your_turn"
    idle.send("exchange", hand=1, discard=[])
    idle.send("leave")
    idle.send("resume", token="x")
    assert [m["code"] for m in await idle.unread()] == ["wrong_state", "wrong_state", "bad_token"]
    idle.send("join", protocol=2)
    assert await idle.dismissed() == "unsupported_protocol"


async def test_lines_split_and_joined(serve):
    served = serve()
    peer, other = await served.peer(), await served.peer()
    for byte in '\ufeff{"type":"join","name":"é","extra":{}}\r\n\n'.encode():
        peer.writer.write(bytes([byte]))
        await other.unread()  # so that the dealer reads each byte alone
    peer.writer.write(b'{"type":"ping"}\n{"type":"leave"}\n{"type":"leave"}\n')
    assert types(await peer.through("error")) == ["waiting", "pong", "error"]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"x" * 3_000_000, "line_too_long"),
        (b"x\n" * 60, "too_many_errors"),
        (b"\n" * 20_000, "flooding"),
        (b'{"type":"ping"}\n' * 6_000, "flooding"),
    ],
    ids=["endless", "errors", "blanks", "pings"],
)
async def test_a_peer_over_a_limit_reads_why_and_forfeits(serve, data, code):
    ann, ben = await serve().pair()
    ann.writer.write(data)
    assert await ann.dismissed() == code
    assert (await ben.until("end"))["cause"] == "dismissed"


async def test_an_accepted_message_forgives_errors_and_playing_is_no_flood(serve):
    ann, ben = await serve(flood_lines=60).pair(hands=200)
    await asyncio.gather(ann.play_out(), ben.play_out())
    peer = await serve().peer()
    for _ in range(3):
        peer.writer.write(b"x\n" * 49)
        assert len(await peer.unread()) == 49


async def test_the_flood_limit_starts_afresh_and_holds_again(serve):
    served = serve(flood_lines=20)
    peer = await served.peer()
    for _ in range(3):
        peer.writer.write(b"\n" * 10)
        assert [await peer.unread(), await peer.unread()] == [[], []]
        served.clock.advance(10)
    await peer.unread()
    peer.writer.write(b"\n" * 30)
    assert await peer.dismissed() == "flooding"


async def test_a_dismissed_peer_that_stays_is_cut_off(serve):
    served = serve(max_connections=1)
    stubborn = await served.peer()
    stubborn.send("join", protocol=2)
    await stubborn.dismissed()
    served.clock.advance(2)
    assert await (await served.peer()).unread() == []


async def test_a_peer_that_never_reads_is_dropped(serve, monkeypatch):
    def small(sock):
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)

    monkeypatch.setattr(listener.sockets, "tune", small)
    served = serve(flood_lines=10**9)
    ann, ben = await served.pair()
    ann.writer.transport.pause_reading()
    ann.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    ann.writer.write(b'{"type":"ping"}\n' * 50_000)
    assert (await ben.until("end"))["cause"] == "dismissed"


async def test_only_the_idle_are_dropped_as_idle(serve):
    served = serve()
    waiter = await served.waiter()
    dribbler = await served.peer()
    dribbler.writer.write(b'{"type":')
    served.clock.advance(300)
    assert await dribbler.dismissed() == "idle"
    assert await waiter.unread() == []


async def test_passwords(serve):
    served = serve(password="sésame", guess_seconds=0)
    for guess in (None, "", "sesame", 7, "\ud800"):
        peer = await served.peer()
        peer.send("join", name="Cy", password=guess)
        assert await peer.dismissed() == "bad_password"
    peer = await served.peer()
    peer.send("join", name="Cy", password="sésame")
    assert types(await peer.unread()) == ["waiting"]


async def test_a_new_type_of_message_needs_the_password(serve, monkeypatch):
    served = serve(password="right", guess_seconds=0)
    (peer := await served.peer()).send("challenge")
    peer.send("leave")
    assert [error["code"] for error in await peer.unread()] == ["unknown_type", "wrong_state"]
    monkeypatch.setattr(gate, "MESSAGE_TYPES", (*gate.MESSAGE_TYPES, "challenge"))
    peer.send("challenge")
    assert await peer.dismissed() == "bad_password"


async def test_guessers_who_hang_up_or_wait_keep_nobody_out(serve):
    served = serve(password="right", max_connections=12)
    bystander = await served.peer()
    for number in range(40):
        (guesser := await served.peer()).send("join", name="x", password="wrong")
        guesser.writer.write(b'{"type":"ping"}\n' * (number % 3 * 20))
        await bystander.unread()
        if number % 8:
            await guesser.drop()
        await bystander.unread()
    (ann := await served.peer()).send("join", name="Ann", password="right")
    await bystander.unread()
    await bystander.unread()
    served.clock.advance(1)
    assert (await ann.next())["type"] == "waiting"


async def test_a_guesser_who_keeps_coming_keeps_nobody_out():
    clock = SteppedClock()
    check = PasswordCheck(Settings(password="right"), clock).check
    tasks = [asyncio.create_task(check("here", guess)) for guess in ("wrong", "right")]
    for _ in range(3):
        tasks.append(asyncio.create_task(check("here", "wrong")))
        await asyncio.sleep(0)
        clock.advance(0.5)
    await asyncio.sleep(0)
    assert tasks[1].result() is None
    clock.advance(9)
    await asyncio.gather(*tasks, return_exceptions=True)


async def test_lines_behind_a_wrong_password_do_not_pile_up(serve):
    served = serve(password="right")
    guesser, bystander = await served.peer(), await served.peer()
    guesser.send("join", name="x", password="wrong")
    await bystander.unread()
    guesser.writer.write(b'{"type":"ping"}\n' * 17)
    assert await guesser.dismissed() == "flooding"


async def test_guesses_from_one_address_take_turns_even_if_the_guesser_hangs_up(serve):
    served = serve(password="right")
    wrong, right, bystander = [await served.peer() for _ in range(3)]
    for peer, guess in ((wrong, "wrong"), (right, "right")):
        peer.send("join", name=guess, password=guess)
        await bystander.unread()
        await bystander.unread()
    await wrong.drop()
    elsewhere = await Peer.connect(served.port, local_addr=("127.0.0.2", 0))
    elsewhere.send("join", name="elsewhere", password="right")
    await elsewhere.until("waiting")
    served.clock.advance(0.5)
    assert (await right.until("start"))["players"] == ["elsewhere", "right"]


@pytest.mark.parametrize("speaks_first", [True, False])
async def test_a_plain_client_at_a_tls_port_is_told(serve, certificate, speaks_first):
    served = serve(certificate=hosts_certificate(*certificate))
    peer = await Peer.connect(served.port)
    if speaks_first:
        peer.send("join", name="Cy")
    else:
        context = ssl.create_default_context(cafile=certificate[0])
        await (await Peer.connect(served.port, ssl=context)).unread()  # so both are accepted
        served.clock.advance(5)
    assert await peer.dismissed() == "tls_required"


async def test_a_loop_that_cannot_watch_sockets_still_accepts(serve, monkeypatch):
    def unsupported(*args):
        raise NotImplementedError

    monkeypatch.setattr(asyncio.get_running_loop(), "add_reader", unsupported)
    ann, _ = await serve().pair()
    assert ann.start["seat"] == 1


class Notebook:
    """A handler that notes whose line it is given."""

    def __init__(self):
        self.lines, self.lost_one = [], asyncio.Event()

    def handle(self, player, message):
        self.lines.append(message["type"])

    def lost(self, player):
        self.lost_one.set()


def attach(handler, **settings):
    """Return a peer whose transport reads on when it is told to pause, as Windows' does."""
    settings, clock = Settings(**settings), SteppedClock()
    shared = Shared(settings, clock, handler, PasswordCheck(settings, clock), None, id, id, id)
    one = DealersPeer(shared, "")
    one.connection_made(Mock(**{"is_closing.return_value": False}))
    return one


def feed(one, *kinds):
    data = "".join(json.dumps({"type": kind, "password": "x"}) + "\n" for kind in kinds).encode()
    one.get_buffer(-1)[: len(data)] = data
    one.buffer_updated(len(data))


async def test_one_peer_gets_a_few_lines_a_turn_and_loses_none_by_closing():
    notebook = Notebook()
    noisy, quiet = attach(notebook), attach(notebook)
    feed(noisy, *["ping"] * 99, "leave")
    feed(quiet, "exchange")
    noisy.connection_lost(None)
    await asyncio.wait_for(notebook.lost_one.wait(), PATIENCE)
    assert notebook.lines == [*["ping"] * 4, "exchange", *["ping"] * 95, "leave"]


async def test_lines_behind_a_password_keep_their_order():
    notebook = Notebook()
    one = attach(notebook, password="x")
    feed(one, "join", "ping")
    feed(one, "leave")
    await asyncio.sleep(0)
    assert notebook.lines == ["join", "ping", "leave"]
