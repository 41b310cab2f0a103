"""What only Windows does differently. `.ci/wine` runs this in a scratch folder.

Wine makes a Windows console of a pseudo-terminal.
"""

import os
import pty
import re
import select
import socket
import subprocess
import termios
from contextlib import suppress
from pathlib import Path

PATIENCE = 90

# It plays for ever, beside a child that holds a connection open for as long as it lives.
PARENT_BOT = """\
import subprocess, sys
child = "import socket; socket.create_connection(('127.0.0.1', {port})).recv(1)"
subprocess.Popen([sys.executable, "-c", child])
def exchange(turn): return []
"""


class Console:
    def __init__(self, *command):
        self.pid, self.fd = pty.fork()
        if not self.pid:
            termios.tcsetwinsize(0, (50, 120))
            modes = termios.tcgetattr(0)
            modes[0] &= ~termios.ICRNL  # Wine does these itself, but only once a read has begun
            modes[3] &= ~(termios.ICANON | termios.ECHO)
            modes[6][termios.VSUSP] = b"\0"
            termios.tcsetattr(0, termios.TCSANOW, modes)
            os.execvp("wine", ["wine", *command])
        self.data = b""

    def type(self, keys):
        self.data = b""
        os.write(self.fd, keys.encode())

    def expect(self, pattern):
        while not re.search(pattern, self.data.decode(errors="ignore")):
            assert self._more(), f"no {pattern!r} in {self.data!r}"

    def status(self):
        while self._more():
            pass
        os.close(self.fd)
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])

    def _more(self):
        assert select.select([self.fd], [], [], PATIENCE)[0], f"stuck after {self.data!r}"
        with suppress(OSError):  # how a pseudo-terminal ends
            more = os.read(self.fd, 65536)
            self.data += more
            return bool(more)


def piped(*command):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(["wine", *command], **pipes)


def hotseat_takes_a_suit_and_clears_the_screen():
    console = Console("poker-client", "--hotseat", "--seed", "42", "--plain")
    console.expect("looking")
    console.type("\r")
    console.expect("help")
    console.type("2♥\r")
    console.expect("(?s)exchanged.*hide.*>")
    console.type("\r")
    console.expect(r"(?s)\x1b\[H(\x1b\[K\s+){40}.*looking")  # how Wine passes on `cls`
    console.type("\r")
    console.expect("help")
    console.type("\x1a\r")
    console.expect("forfeit")
    console.status()


def a_console_that_obeys_no_escapes_gets_the_log():
    console = Console("poker-client", "--solo", "--seed", "42")
    console.expect("(?s)at the table.*K♣.*Exchange.*help")
    assert b"[31m" not in console.data, "Wine stores escape sequences as text"
    console.type("5♦ 4 5\r")
    console.expect("(?s)Jacks beat Eights.*Score after.*plays on")
    console.type("\x03")
    assert console.status() == 130


def ctrl_c_is_nobodys_forfeit_and_ends_the_bots_children():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        Path("parent.py").write_text(PARENT_BOT.format(port=listener.getsockname()[1]))
        console = Console(
            "poker-match", "parent.py", "pat", "--hands", "1000000", "--turn-seconds", "60"
        )
        with listener.accept()[0] as child:
            console.expect(r" [1-9][\d,]* of")
            console.type("\x03")
            assert console.status() == 130
            assert b"Interrupted" in console.data
            assert not re.search(b"(?i)forfeit|traceback", console.data), console.data
            assert select.select([child], [], [], PATIENCE)[0], "the bot's child lives on"


def a_closed_pipe_is_no_error():
    Path("hands.txt").write_text("AH KH QH JH TH\n" * 5000)
    with piped("poker-hand", "--file", "hands.txt") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


def nul_is_no_terminal():
    code = (
        "from drawpoker.common.console.terminal import is_terminal; "
        "nul = open('NUL'); print(nul.isatty(), is_terminal(nul))"
    )
    assert piped("python", "-c", code).communicate(timeout=PATIENCE)[0].split() == [
        b"True",
        b"False",
    ]


if __name__ == "__main__":
    for check in (
        hotseat_takes_a_suit_and_clears_the_screen,
        a_console_that_obeys_no_escapes_gets_the_log,
        ctrl_c_is_nobodys_forfeit_and_ends_the_bots_children,
        a_closed_pipe_is_no_error,
        nul_is_no_terminal,
    ):
        try:
            check()
        except AssertionError as error:  # under Wine, a check fails now and then
            print("once more:", check.__name__, error, flush=True)
            check()
        print("ok:", check.__name__.replace("_", " "), flush=True)
