"""What is behind a standard stream: a terminal or not, and what that terminal can do."""

import os
import shutil
import sys
from contextlib import suppress
from typing import TextIO

if sys.platform == "win32":
    import ctypes
    import msvcrt
    import struct
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateConsoleScreenBuffer.restype = wintypes.HANDLE
    _READ_AND_WRITE = 0xC0000000
    _ESCAPES = 0x1 | 0x4  # processed output, and virtual terminal processing

    def _handle(fd: int) -> wintypes.HANDLE:
        return wintypes.HANDLE(msvcrt.get_osfhandle(fd))

    def _console_mode(fd: int) -> int | None:
        mode = wintypes.DWORD()
        return mode.value if _kernel.GetConsoleMode(_handle(fd), ctypes.byref(mode)) else None

    def _is_console(fd: int) -> bool:
        return _console_mode(fd) is not None

    def _switch_escapes_on(fd: int) -> bool:
        return bool(_kernel.SetConsoleMode(_handle(fd), (_console_mode(fd) or 0) | _ESCAPES))

    def _abilities(fd: int) -> tuple[bool, bool]:
        """Try an escape on a hidden screen, since Wine accepts the mode but prints them."""
        screen = wintypes.HANDLE(
            _kernel.CreateConsoleScreenBuffer(_READ_AND_WRITE, 0, None, 1, None)
        )
        info = ctypes.create_string_buffer(22)
        _kernel.SetConsoleMode(screen, _ESCAPES)
        _kernel.WriteConsoleW(screen, "\x1b[0m", 4, ctypes.byref(wintypes.DWORD()), None)
        _kernel.GetConsoleScreenBufferInfo(screen, info)
        _kernel.CloseHandle(screen)
        (cursor_column,) = struct.unpack_from("<4xh", info.raw)
        return cursor_column == 0, True

else:

    def _is_console(fd: int) -> bool:
        return True

    def _switch_escapes_on(fd: int) -> bool:
        return True

    def _abilities(fd: int) -> tuple[bool, bool]:
        """Say from TERM whether it has ANSI's cursor moves, and whether it has colour."""
        with suppress(ImportError):  # some builds of Python lack it
            import curses

            with suppress(curses.error):
                curses.setupterm(fd=fd)
                moves = curses.tigetstr("cup") or b""
                return moves.startswith(b"\x1b["), curses.tigetnum("colors") >= 8
        return True, True  # a terminal that this machine does not know is most likely a new one


def is_terminal(stream: TextIO) -> bool:
    """Like isatty, which on Windows says yes to NUL as well."""
    return stream.isatty() and _is_console(stream.fileno())


def takes_escapes(stream: TextIO) -> bool:
    """Say whether an output obeys escape sequences. A Windows console is first told to."""
    if not is_terminal(stream) or os.environ.get("TERM") == "dumb":
        return False
    return _abilities(stream.fileno())[0] and _switch_escapes_on(stream.fileno())


def shows_colour(stream: TextIO) -> bool:
    is_wanted = not os.environ.get("NO_COLOR")
    return is_wanted and takes_escapes(stream) and _abilities(stream.fileno())[1]


def read_input_line() -> bytes:
    """Return a line of standard input, or nothing at its end. It holds no lock, so a thread may
    still be waiting here at exit."""
    # A Windows console hands out a line at a time. Elsewhere a longer read could take the next.
    size = 16_384 if os.name == "nt" and is_terminal(sys.stdin) else 1
    line = b""
    # Unlike os.read, a raw file turns a Windows console's text into UTF-8.
    with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as raw:
        while not line.endswith(b"\n") and len(line) < 4096 and (more := raw.read(size)):
            line += more
    return line


def write_error_line(text: str) -> None:
    """Write to standard error without its lock, so a thread may be stuck here at exit."""
    data = f"{text}\n".encode(sys.stderr.encoding, "backslashreplace")
    # Unlike os.write, a raw file turns UTF-8 into a Windows console's text.
    with suppress(OSError), open(2, "wb", buffering=0, closefd=False) as raw:
        while data and (written := raw.write(data)):
            data = data[written:]


def text_width() -> int:
    """For text that is printed in lines. A pipe gets the same in any window."""
    return min(shutil.get_terminal_size().columns, 80) if is_terminal(sys.stdout) else 80
