import asyncio
import fcntl
import os
import re
import resource
import signal
import socket

import pytest

from drawpoker.client import Connection
from drawpoker.common.version import __version__
from tests.support.commands import SCRIPTS, call, refusal, run
from tests.support.peers import PATIENCE, Peer, Served


@pytest.mark.parametrize("command", SCRIPTS)
def test_help_version_and_bad_usage(command):
    assert "examples:" in call(command, "--help").stdout
    assert run(command, "--version").stdout == f"{command} {__version__}\n"
    assert "--help" in refusal(command, "--nonsense", start=call)


@pytest.mark.parametrize(
    ("args", "why"),
    [
        ("--seed -1", "0 or more"),
        ("--port 70000", "0 to 65535"),
        ("--turn-seconds nan", "seconds"),
        ("--tls-key k", "needs --tls-cert"),
        ("--tls-cert nowhere", "no file nowhere"),
        (f"--tls-cert {__file__}", "PEM"),
        ("--history /nowhere/h", "cannot write history"),
    ],
)
def test_bad_flags(args, why):
    assert why in refusal("poker-server", "--host", "127.0.0.1", *args.split(maxsplit=1))


def test_a_port_in_use(processes):
    port = processes.listener().getsockname()[1]
    line = refusal("poker-server", "--host", "127.0.0.1", "--port", port, status=1)
    assert f"port {port} is already in use" in line


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_tells_everyone_and_exits_0(serve, processes, number):
    server = processes.server()
    served = Served(server.port)
    ann, ben = await served.pair()
    others = [await served.waiter(), await served.peer()]
    server.send_signal(number)
    assert (await ann.until("end"))["reason"] == "shutdown"
    assert {await peer.dismissed() for peer in (ann, ben, *others)} == {"shutting_down"}
    assert server.wait(PATIENCE) == 0  # though no client has closed


async def test_a_move_made_while_the_dealer_is_stopped_counts(serve, processes):
    server = processes.server("--turn-seconds", 1)
    ann, _ = await Served(server.port).pair()
    server.send_signal(signal.SIGSTOP)
    os.waitpid(server.pid, os.WUNTRACED)
    ann.send("exchange", hand=1, discard=[])
    await asyncio.sleep(1.2)  # the length of the pause is the input here
    server.send_signal(signal.SIGCONT)
    assert not (await ann.until("drawn"))["timed_out"]


async def test_the_log_and_matches(serve, processes):
    server = processes.server("--seed", 42, "--matches", 1, "--password", "sesame")
    ann, ben = await Served(server.port).pair(password="sesame", table='x" wins')
    await asyncio.gather(ann.play_out(), ben.play_out())
    assert server.wait(PATIENCE) == 0
    assert f"poker-client {server.address}" in server.out.rest()
    assert [line[20:] for line in server.err.rest().splitlines()] == [
        "a player at 127.0.0.1 has sent the password in the clear",
        r'match 1: "Ann" against "Ben" at table "x\" wins", 1 hand',
        'match 1: "Ann" wins (complete), 1-0, 0 ties',
    ]


async def test_an_unread_log_stops_no_game(serve, processes):
    server = processes.server()
    ann, ben = await Served(server.port).pair()
    fcntl.fcntl(server.stderr, fcntl.F_SETPIPE_SZ, 4096)
    for _ in range(60):  # three times what that pipe holds
        ann.send("leave")
        ann.send("join", name="x" * 32, table="y" * 64)
        await ben.until("end")
        ben.send("join", name="x" * 32, table="y" * 64)
        start = await ann.until("start")
    assert start["match"] == 61
    server.terminate()
    assert server.wait(PATIENCE) == 0


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="lowers another process's limit")
async def test_running_out_of_file_descriptors(serve, processes):
    server = processes.server()
    served = Served(server.port)
    ann, ben = await served.pair()
    resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (16, 16))
    crowd = [await Peer.connect(server.port) for _ in range(20)]
    server.err.expect("Too many open files")
    messages, _ = await asyncio.gather(ann.play_out(), ben.play_out())
    assert messages[-1]["reason"] == "complete"
    for peer in crowd[:-1]:
        await peer.drop()
    assert (await crowd[-1].next())["type"] == "hello"


def test_it_raises_its_own_file_limit(processes):
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    server = processes.server(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, hard))
    )
    for _ in range(60):
        sock = processes.enter_context(
            socket.create_connection(("127.0.0.1", server.port), PATIENCE)
        )
        assert b"hello" in sock.recv(999)


def test_the_printed_command_plays_and_asks_for_the_password(processes):
    server = processes.server("--password", "sesame", "--spectators")
    flags = re.search("poker-client (.*)", server.out.expect("Ctrl-C"))[1].split()
    assert [*map(len, flags[1:])] == [len("--dealer-key"), 20, len("--password")]
    for more, news in [("--bot=pat", "Waiting"), ("--name=Ann", "Exchange"), ("--watch", "Ann")]:
        player = processes.log(*flags, more)
        player.out.expect("password: ")
        player.type("sesame\n")
        assert "sesame" not in player.out.expect(news)
    assert "needs a terminal" in refusal("poker-client", *flags)
    assert "not the one with the key" in refusal("poker-client", *flags[:2], "a" * 20, status=1)
    server.terminate()
    assert "in the clear" not in server.err.rest()


@pytest.mark.parametrize(("flags", "seconds"), [((), 300), (("--grace-seconds", 7), 7)])
async def test_clients_wait_for_a_dealer_that_keeps_its_matches(processes, flags, seconds):
    server = processes.server("--state", "state", *flags)
    async with asyncio.timeout(PATIENCE), Connection(server.address) as dealer:
        await dealer.join("Ann")
        await dealer.receive()
        server.terminate()
        assert (await dealer.receive()).seconds == seconds
