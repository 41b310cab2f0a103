"""Read keys as they are pressed, with no echo."""

import asyncio
import codecs
import os
import select
import signal
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from drawpoker.client.screen.keys import Key, keys_in, seconds_to_finish

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32")
    _ENABLE_VIRTUAL_TERMINAL_INPUT = 0x200
    _VIRTUAL_ARROWS = {0x25: "\x1b[D", 0x26: "\x1b[A", 0x27: "\x1b[C", 0x28: "\x1b[B"}
    _decoder = codecs.getincrementaldecoder("utf-16-le")("ignore")

    def take_keyboard() -> Callable[[], None]:
        """Return what gives it back. A console marks pastes only for one who takes escapes."""
        handle, before = wintypes.HANDLE(msvcrt.get_osfhandle(0)), wintypes.DWORD()
        _kernel.GetConsoleMode(handle, ctypes.byref(before))
        _kernel.SetConsoleMode(handle, before.value | _ENABLE_VIRTUAL_TERMINAL_INPUT)
        return lambda: _kernel.SetConsoleMode(handle, before.value)

    async def _typed(seconds: float) -> str:
        handle, count = wintypes.HANDLE(msvcrt.get_osfhandle(0)), wintypes.DWORD()
        record, text = ctypes.create_string_buffer(20), ""
        while _kernel.PeekConsoleInputW(handle, record, 1, ctypes.byref(count)) and count.value:
            _kernel.ReadConsoleInputW(handle, record, 1, ctypes.byref(count))
            kind, down, code, char = struct.unpack("<H2xi2xH2x2s4x", record.raw)
            if kind == 1 and down:
                text += _decoder.decode(char) if any(char) else _VIRTUAL_ARROWS.get(code, "")
        await asyncio.sleep(0 if text else min(seconds, 0.03))
        return text

else:
    import termios

    @cache
    def _decoder() -> codecs.IncrementalDecoder:
        return codecs.getincrementaldecoder(sys.stdin.encoding)("ignore")

    def take_keyboard() -> Callable[[], None]:
        """Return what gives it back."""
        before, modes = termios.tcgetattr(0), termios.tcgetattr(0)
        modes[0] &= ~termios.IXON  # or Ctrl-S would stop us at the next paint, network and all
        modes[3] &= ~(termios.ICANON | termios.ECHO | termios.IEXTEN)
        modes[6][termios.VMIN], modes[6][termios.VTIME] = 1, 0
        termios.tcsetattr(0, termios.TCSANOW, modes)

        def give_back() -> None:
            with suppress(termios.error):  # the window may have closed
                termios.tcflush(0, termios.TCIFLUSH)  # or the shell would get our keys
                termios.tcsetattr(0, termios.TCSANOW, before)

        return give_back

    def _has_input(seconds: float) -> bool:
        return bool(select.select([0], [], [], seconds)[0])

    async def _typed(seconds: float) -> str:
        # In a thread, since on macOS the loop cannot watch /dev/tty.
        await asyncio.to_thread(_has_input, seconds)
        if not _has_input(0):  # Ctrl-C and Ctrl-Z throw away what was typed
            return ""
        data = b""
        with suppress(OSError):
            data = os.read(0, 4096)
        if not data:  # the window has closed, and the signal may be slow to follow
            signal.signal(signal.SIGHUP, signal.SIG_DFL)
            signal.raise_signal(signal.SIGHUP)
        return _decoder().decode(data)


async def read_keys(seconds: float) -> list[Key]:
    """Return the keys pressed, waiting at most about `seconds` for one."""
    text = await _typed(seconds)
    while (wait := seconds_to_finish(text)) and (more := await _typed(wait)):
        text += more
    return keys_in(text)
