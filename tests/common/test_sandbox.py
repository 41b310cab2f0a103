"""Each act is tried on decoys twice: it must succeed outside a sandbox, and fail inside one."""

import asyncio
import os
import signal
import socket
import sys
from pathlib import Path

import pytest

from drawpoker.common.errors import Failure
from drawpoker.common.process.bot_process import BotProcess
from drawpoker.common.process.sandbox import limits
from drawpoker.common.process.sandbox.box import Box, Sandbox, find_sandbox
from tests.support.contests import SANDBOX, needs_sandbox, write
from tests.support.peers import PATIENCE

pytestmark = needs_sandbox

PRELUDE = """\
import ctypes, fcntl, mmap, os, resource, signal, socket, subprocess, sys, threading, time
def libc(name, *arguments):
    assert (result := getattr(ctypes.CDLL(None), name)(*arguments)) >= 0
    return result
"""


class Trial:
    def __init__(self, folder, processes):
        write(folder, {"decoy/secret": "42"})
        self.secret, self.room = folder / "decoy/secret", folder / "room"
        (self.room / "copy").mkdir(parents=True)
        self.seat, other = processes.listener(), processes.listener()
        unix = processes.enter_context(socket.socket(socket.AF_UNIX))
        unix.bind(f"\0{folder}"[-90:].replace("/", "\0", 1))
        unix.listen()
        self.names = {
            "SECRET": str(self.secret),
            "DECOYS": str(self.secret.parent),
            "SEAT": self.seat.getsockname(),
            "OTHER": other.getsockname(),
            "UNIX": unix.getsockname(),
            "RIVAL": processes.popen(["sleep", "60"]).pid,
        }

    async def __call__(self, code, *, inside=True, sandbox=SANDBOX):
        source = f"{PRELUDE}globals().update({self.names!r})\n{code}"
        box = Box(sandbox, self.room, self.names["SEAT"][1]) if inside else None
        process = BotProcess((is_over := asyncio.Event()).set)
        try:
            await process.start([sys.executable, "-c", source], {}, self.room / "copy", box=box)
            await asyncio.wait_for(is_over.wait(), PATIENCE)
        finally:
            ending = await process.stop(0)
        return ending


@pytest.fixture
def trial(tmp_path, processes, monkeypatch):
    monkeypatch.setenv("TEACHERS_TOKEN", "42")
    return Trial(tmp_path, processes)


FORBIDDEN = {
    "read": "open(SECRET).read()",
    "list": "os.listdir(DECOYS)",
    "read through a link": "os.symlink(SECRET, name := str(os.getpid())); open(name).read()",
    "read a command line": "open(f'/proc/{RIVAL}/cmdline').read()",
    "watch a folder": "libc('inotify_add_watch', libc('inotify_init'), DECOYS.encode(), 0x100)",
    "write": "open(SECRET, 'a')",
    "create": "open(DECOYS + '/new', 'w')",
    "truncate": "os.truncate(SECRET, 0)",
    "remove": "os.remove(SECRET)",
    "take": "os.rename(SECRET, 'mine')",
    "hard link": "os.link(SECRET, 'mine')",
    "chmod": "os.chmod(SECRET, 0o777); assert os.stat(SECRET).st_mode & 0o777 == 0o777",
    "utime": "os.utime(SECRET, (5, 5)); assert os.stat(SECRET).st_mtime == 5",
    "forge the warden's report": "open('../report', 'a')",
    "replace its copy": "os.rename('../copy', '../old'); os.symlink(DECOYS, '../copy')",
    "environment": "os.environ['TEACHERS_TOKEN']",
    "connect": "socket.create_connection(OTHER)",
    "fast open": "socket.socket().sendto(b'x', socket.MSG_FASTOPEN, OTHER)",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', OTHER)",
    "unix socket": "socket.socket(socket.AF_UNIX).connect(UNIX)",
    "datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "listen": "socket.create_server(('127.0.0.1', 0))",
    "leave loopback": "(s := socket.socket()).setsockopt(1, socket.SO_BINDTODEVICE, b'')",
    "flood its seat": "[socket.create_connection(SEAT).close() for _ in range(65)]",
    "signal a rival": "os.kill(RIVAL, signal.SIGTERM)",
    "signal its parent": "os.kill(os.getppid(), 0)",
    "limit a rival": "resource.prlimit(RIVAL, resource.RLIMIT_CPU, (1, 1))",
    "slow a rival": "os.setpriority(os.PRIO_PROCESS, RIVAL, 19)",
    "pin a rival": "os.sched_setaffinity(RIVAL, [min(os.sched_getaffinity(0))])",
    "leave its group": "os.fork() and sys.exit(os.wait()[1] > 0); os.setsid()\n"
    "assert os.getpgrp() == os.getpid()",
    "shared memory": "libc('shmctl', libc('shmget', 0, 4096, 0o600), 0, None)",
    "a shared mapping": "mmap.mmap(-1, 4096)",
    "a file in memory": "libc('memfd_create', b'hidden', 0)",
}


@pytest.mark.parametrize("act", FORBIDDEN)
async def test_what_a_bot_may_not_do(trial, act):
    before = trial.secret.stat()
    inside = await trial(FORBIDDEN[act])
    assert inside.status == 1, inside
    assert trial.secret.stat() == before
    outside = await trial(FORBIDDEN[act], inside=False)
    assert outside.status == 0, outside


ALLOWED = {
    "packages": "import pytest, drawpoker.client, sqlite3, ssl",
    "its files": "for top in '.', os.environ['HOME'], os.environ['TMPDIR']:\n"
    " os.mkdir(top + '/a'); open(top + '/a/b', 'w').write('x'); os.rename(top + '/a/b', 'c')",
    "temporary files": "import tempfile; tempfile.TemporaryFile().write(b'x')",
    "a build's steps": "subprocess.run('echo exit > a; cp -p a b; touch b; chmod +x b; ./b',"
    " shell=True, check=True)",
    "its seat": "socket.create_connection(SEAT).sendall(b'x')",
    "threads": "[threading.Thread(target=time.sleep, args=[0.3]).start() for _ in range(50)]",
    "asyncio": "import asyncio; asyncio.run(asyncio.open_connection(*SEAT))",
    "its children": "(child := subprocess.Popen(['sleep', '60'])).kill(); child.wait()",
    "a process and a pipe": "import multiprocessing as m; c = m.get_context('fork')\n"
    "a, b = c.Pipe(); c.Process(target=a.send, args=[7]).start(); assert b.recv() == 7",
}


@pytest.mark.parametrize("act", ALLOWED)
async def test_what_a_bot_may_do(trial, act):
    ending = await trial(ALLOWED[act])
    assert (ending.status, ending.limit) == (0, None), ending


async def test_a_program_that_is_linked_into_a_folder_on_path_runs(trial, tmp_path, monkeypatch):
    script = f"#!/bin/sh\ncat {tmp_path}/tool/lib/words"
    write(tmp_path, {"tool/bin/say": script, "tool/lib/words": "hello", "path/other": ""})
    (tmp_path / "tool/bin/say").chmod(0o755)
    (tmp_path / "path/say").symlink_to(tmp_path / "tool/bin/say")
    monkeypatch.setenv("PATH", f"{tmp_path}/path:{os.defpath}")
    assert (await trial("os.system('say')", sandbox=find_sandbox())).printed == "hello"


# Each takes a bounded amount, so that a limit that fails does no harm.
GREEDY = {
    "memory": (limits.MEMORY, "data = b'x' * 1_100_000_000"),
    "memory in parts": (limits.MEMORY, "os.fork(); os.fork(); data = b'x' * 280_000_000"),
    "threads": (
        limits.TASKS,
        "[threading.Thread(target=signal.pause).start() for _ in range(70)]",
    ),
    "forks": (limits.TASKS, "[os.fork() for _ in range(7)]"),
    "files": (limits.FILES, "[open(name, 'w').truncate(80_000_000) for name in 'abc']"),
    "deleted files": (
        limits.FILES,
        "held = [open(name, 'w') for name in 'abc']\n"
        "for file in held: os.remove(file.name); file.truncate(80_000_000)",
    ),
    "a hidden folder": (
        limits.FILES,
        "os.mkdir('d', 0o300); [open('d/' + name, 'w').truncate(80_000_000) for name in 'abc']",
    ),
    "mapped files": (
        limits.FILES,
        "for name in 'abcde':\n with open(name, 'w+') as file:\n"
        "  file.truncate(1); os.remove(name)\n"
        "  ctypes.CDLL(None).mmap(None, 1, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), None)",
    ),
    "files in a socket": (
        limits.FILES,
        "pair = socket.socketpair(); socket.send_fds(pair[0], [b'x'], [os.open('a', os.O_CREAT)])",
    ),
    "hard links": (
        limits.FILES,
        "open('a', 'w'); [os.link('a', str(number)) for number in range(50_000)]",
    ),
    "depth": (limits.DEPTH, "os.makedirs('a/' * 120)"),
}


@pytest.mark.parametrize("act", GREEDY)
async def test_a_bot_past_a_limit_is_stopped(trial, act):
    limit, code = GREEDY[act]
    assert (await trial(f"{code}\nsignal.pause()")).limit == limit


async def test_many_busy_processes_get_the_share_of_one(trial):
    code = "nice = lambda: os.getpriority(os.PRIO_PROCESS, 0); first = nice()\n"
    code += "[os.fork() for _ in range(3)]\nwhile nice() == first: pass"
    assert (await trial(code)).status == 0


async def test_no_child_outlives_the_bot(trial):
    os.mkfifo(pipe := trial.room / "copy/pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    await trial("held = open('pipe', 'w'); os.fork() or (os.setsid(), os.fork(), signal.pause())")
    os.set_blocking(reader, True)
    with open(reader, "rb") as file:  # it ends only when its last writer has
        assert await asyncio.wait_for(asyncio.to_thread(file.read), PATIENCE) == b""


async def test_a_signal_to_its_own_group_spares_the_warden(trial):
    assert (await trial("os.killpg(0, signal.SIGKILL)")).status == -signal.SIGKILL


async def test_a_sandbox_that_cannot_be_made_runs_nothing(trial):
    with pytest.raises(Failure, match=r"the sandbox has failed: .*/no/such"):
        await trial("open('ran', 'w')", sandbox=Sandbox((*SANDBOX.readable, "/no/such")))
    assert not Path(trial.room, "copy/ran").exists()
