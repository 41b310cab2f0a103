"""What differs between systems, as far as Linux can show it. tests/wine has the rest."""

import errno
import os
import pty
import socket
import ssl
from types import SimpleNamespace

import pytest

from drawpoker.common.console import terminal
from drawpoker.common.console.run import PipeWriter
from drawpoker.common.errors import cause
from drawpoker.common.protocol.tcp import tune


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (OSError(10051, "Unknown error"), "Network is unreachable"),
        (OSError(10049, "Windows Error 0x2741"), "Cannot assign requested address"),
        (socket.gaierror(11001, "getaddrinfo failed"), "Name or service not known"),
        (OSError(errno.EHOSTUNREACH, "Connect call failed ('::1', 1)"), "No route to host"),
        (OSError(errno.EINVAL, "The network cannot be reached."), "The network cannot be reached"),
        (ssl.SSLError(1, "wrong version"), "wrong version"),
        (TimeoutError(), "TimeoutError"),
    ],
)
def test_the_cause_of_an_error(error, words):
    assert cause(error) == words


def test_einval_from_a_write_is_a_broken_pipe_and_a_full_disk_is_not():
    with PipeWriter(os.eventfd(0), "w") as refuses_short_writes, pytest.raises(BrokenPipeError):
        refuses_short_writes.write(b"x")
    with PipeWriter("/dev/full", "w") as full, pytest.raises(OSError, match="No space"):
        full.write(b"x")


def test_a_terminal_is_asked_what_it_is_and_takes(monkeypatch):
    master, slave = pty.openpty()
    with open(master), open(slave, "w") as screen, open(os.devnull, "w") as nothing:
        assert [terminal.takes_escapes(one) for one in (screen, nothing)] == [True, False]
        monkeypatch.setattr(terminal, "_switch_escapes_on", lambda _: False)  # an old console
        assert (terminal.is_terminal(screen), terminal.takes_escapes(screen)) == (True, False)
        monkeypatch.setattr(terminal, "_is_console", lambda _: False)  # NUL
        assert not terminal.is_terminal(screen)


def test_an_error_line(capfd):
    terminal.write_error_line("Zoë ♥")
    assert capfd.readouterr().err == "Zoë ♥\n"


def test_keep_alive_takes_the_name_of_macos_and_outlasts_a_refusal(monkeypatch):
    monkeypatch.delattr(socket, "TCP_KEEPIDLE")
    monkeypatch.setattr(socket, "TCP_KEEPALIVE", 1000, raising=False)
    asked = {}

    def refuse(level, option, value):
        asked[level, option] = value
        raise OSError

    tune(SimpleNamespace(setsockopt=refuse))
    assert asked[socket.SOL_SOCKET, socket.SO_KEEPALIVE] == 1
    assert asked[socket.IPPROTO_TCP, 1000] == 10
    assert asked[socket.IPPROTO_TCP, socket.TCP_KEEPCNT] == 3
