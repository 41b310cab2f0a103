"""Run the commands: in this process, to their end, in the background, or on a pseudo-terminal."""

import importlib
import io
import os
import re
import select
import socket
import subprocess
import sys
import tempfile
import tomllib
from contextlib import ExitStack, chdir, suppress
from pathlib import Path

import pytest

from tests.support.peers import PATIENCE
from tests.support.screen import Screen

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]


# These start no thread and leave nothing behind, so they can be called.
CALLABLE = ("poker-hand", "poker-replay", "poker-match")
# The live table's pauses are for people's eyes and fingers.
QUICK_TABLE = (
    "from drawpoker.client.terminal.live import guard, picture, table, talk_rows; "
    "guard.SETTLE_SECONDS = guard.USUAL_DELAY = guard.LONGEST_DELAY = 0.02; "
    "guard.SURPRISE_SECONDS = 0.02; "
    "table._FRAME_SECONDS = talk_rows.ROW_SECONDS = 0.02; "
    "table.FLIP_SECONDS = picture.FLIP_SECONDS = 0.004; "
)


def argv(command, *args, prelude=""):
    """Start a command as its installed script does."""
    module, function = SCRIPTS[command].split(":")
    code = f"{prelude}from {module} import {function}; {function}()"
    return [sys.executable, "-P", "-c", code, *map(str, args)]


def run(command, *args, input="", status=0, **options):
    done = subprocess.run(
        argv(command, *args),
        input=input,
        capture_output=True,
        encoding="utf-8",
        timeout=3 * PATIENCE,
        **options,
    )
    assert status in (None, done.returncode), done.stdout + done.stderr
    return done


class _Captured(io.StringIO):
    encoding = "utf-8"


def call(command, *args, input="", status=0, cwd="."):
    """As `run`, but in this process, which saves starting Python. A `status` of None takes any."""
    module, function = SCRIPTS[command].split(":")
    with tempfile.TemporaryFile() as stdin, chdir(cwd), pytest.MonkeyPatch.context() as patch:
        stdin.write(input.encode())
        stdin.seek(0)
        out, errors = _Captured(), _Captured()
        streams = {"stdin": stdin, "stdout": out, "stderr": errors}
        for name, value in {"argv": [command, *map(str, args)], **streams}.items():
            patch.setattr(sys, name, value)
        with pytest.raises(SystemExit) as ending:
            getattr(importlib.import_module(module), function)()
    done = subprocess.CompletedProcess(args, ending.value.code, out.getvalue(), errors.getvalue())
    assert status in (None, done.returncode), done.stdout + done.stderr
    return done


def refusal(command, *args, status=2, start=None, **options):
    """Return the one line with which a command fails."""
    start = start or (call if command in CALLABLE else run)
    (line,) = start(command, *args, status=status, **options).stderr.splitlines()
    assert line.startswith(f"{command}: ")
    return line


def readable(source):
    assert select.select([source], [], [], PATIENCE)[0], "nothing came"


class Output:
    """Waits for text from a file descriptor."""

    def __init__(self, fd):
        self.fd, self._data, self._seen = fd, b"", 0

    @property
    def text(self):
        return self._data.decode(errors="ignore").replace("\r\n", "\n")

    def expect(self, wanted):
        """Return what came since the last call, up to the end of `wanted`."""
        while (found := self.text.find(wanted, self._seen)) < 0:
            assert self._more(), f"no {wanted!r} in:\n{self.text}"
        start, self._seen = self._seen, found + len(wanted)
        return self.text[start : self._seen]

    def rest(self):
        while self._more():
            pass
        return self.text[self._seen :]

    def _more(self):
        assert select.select([self.fd], [], [], PATIENCE)[0], f"stuck after:\n{self.text}"
        with suppress(OSError):  # how a pseudo-terminal ends
            data = os.read(self.fd, 65536)
            self._data += data
            return bool(data)


class Processes(ExitStack):
    """Whatever is started here is ended on the way out."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def popen(self, command, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = self.enter_context(subprocess.Popen(command, cwd=self.folder, **pipes | options))
        self.callback(process.kill)
        if process.stdout:
            process.out = Output(process.stdout.fileno())
        if process.stderr:
            process.err = Output(process.stderr.fileno())
        return process

    def start(self, command, *args, **options):
        return self.popen(argv(command, *args), **options)

    def server(self, *args, **options):
        server = self.start("poker-server", "--host", "127.0.0.1", "--port", 0, *args, **options)
        first = re.fullmatch(r"Listening on (127\.0\.0\.1:(\d+))\n", server.out.expect("\n"))
        server.address, server.port = first[1], int(first[2])
        return server

    def log(self, *args):
        """Start poker-client on a terminal, with its scrolling log."""
        return self.terminal("poker-client", "--plain", *args)

    def screen(self, *args, size=(80, 24), prelude=QUICK_TABLE):
        """Start poker-client on a terminal, with its live table."""
        return self._on_terminal(argv("poker-client", *args, prelude=prelude), size)

    def shell(self):
        """Start a shell with job control. Closing its terminal ends its jobs."""
        return self._on_terminal(["/bin/sh", "-i"], (80, 24))

    def terminal(self, command, *args):
        return self._on_terminal(argv(command, *args), (80, 24))

    def _on_terminal(self, command, size):
        import pty
        import termios

        master, slave = pty.openpty()
        termios.tcsetwinsize(master, size[::-1])
        window = self.enter_context(open(master, "rb", buffering=0))  # noqa: SIM115
        # With the terminal as its controlling one, Ctrl-C is a key and not a simulation.
        take = (
            "import fcntl, os, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); "
            "os.execv(sys.argv[1], sys.argv[1:])"
        )
        process = self.popen(
            [sys.executable, "-S", "-c", take, *command],
            **dict.fromkeys(("stdin", "stdout", "stderr"), slave),
            start_new_session=True,
        )
        os.close(slave)
        process.out, process.window = Output(master), window
        process.screen = Screen(master, *size)
        process.type = lambda keys: os.write(master, keys.encode())
        return process

    def listener(self):
        return self.enter_context(socket.create_server(("127.0.0.1", 0)))


def plain(text):
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


def blocks(page, language):
    """Return the fenced examples of one language on a page of the manual."""
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
