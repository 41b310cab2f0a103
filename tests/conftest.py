import asyncio
import os
import shutil
import signal
from contextlib import AsyncExitStack

import pytest

from drawpoker.server.club.office import ClerkProcess
from drawpoker.server.net.certificates import own_certificate
from drawpoker.server.net.listener import Listener
from drawpoker.server.play.lobby import Lobby
from drawpoker.server.settings import Settings
from tests.support.clock import SteppedClock
from tests.support.club import ClubHere
from tests.support.commands import ROOT, Processes
from tests.support.peers import Peer, Served, make_certificate


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would every command that we start.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:  # the same under nohup
        signal.signal(signal.SIGHUP, lambda *_: None)


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path_factory):
    """Commands run the checkout's code, whatever the user's own settings are."""
    for name in ("POKER_ADDRESS", "POKER_PASSWORD", "NO_COLOR", "PYTHONUNBUFFERED"):
        monkeypatch.delenv(name, raising=False)
    # Or every process that a test starts may compile the source again.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPATH", os.fspath(ROOT / ".dev" / "import"))
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    monkeypatch.setenv("XDG_STATE_HOME", os.fspath(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("XDG_DATA_HOME", os.fspath(tmp_path_factory.mktemp("data")))
    monkeypatch.setenv("TERM", "xterm")


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as started:
        yield started


@pytest.fixture
async def serve():
    """Start dealers in this process, on stepped clocks. An error in a callback fails the test."""
    served, crashes = [], []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: crashes.append(context))

    def start(*observers, certificate=None, **settings):
        clock, settings = SteppedClock(), Settings(**{"seed": 42, **settings})
        lobby = Lobby(settings, clock, [one.observe for one in observers])
        listener = Listener(settings, clock, lobby, certificate)
        served.append(Served(listener.listen("127.0.0.1", 0)[1], clock, listener, lobby))
        return served[-1]

    yield start
    await Peer.close_all()
    for one in served:
        await one.listener.close()
    assert not crashes


@pytest.fixture
async def open_club(serve, tmp_path, monkeypatch):
    """As `serve`, but clubs, and with no clerk."""
    monkeypatch.setattr(ClerkProcess, "keep_running", lambda _: asyncio.sleep(0))
    async with AsyncExitStack() as stack:
        yield lambda name="club", **settings: ClubHere.open(stack, tmp_path / name, **settings)
        await Peer.close_all()


@pytest.fixture
async def club(open_club):
    return await open_club()


@pytest.fixture(scope="session")
def own():
    """A certificate such as a dealer makes for itself."""
    return own_certificate()


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("needs the openssl command to make a certificate")
    return make_certificate(tmp_path_factory.mktemp("tls"))
