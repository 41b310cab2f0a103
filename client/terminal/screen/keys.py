"""Keys as they are pressed: a character, or a name such as "left"."""

import asyncio
import codecs
import os
import re
import select
import signal
import struct
import sys
from collections.abc import Callable
from contextlib import suppress

_NAMES = {
    **{"\r": "enter", "\n": "enter", "\x7f": "backspace", "\b": "backspace", "\x1b": "escape"},
    **{"\x04": "end", "\x1a": "end", "\x15": "clear", "\x17": "word", "\x0c": "redraw"},
}
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_KEY = re.compile(r"\x1b[\[O]\[?[0-?]*[ -/]*[@-~]|\r\n|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b([\[O][0-?]*)?\Z")


def keys_in(text: str) -> list[str]:
    """Name the keys that a terminal has sent. A sequence that is no arrow is left out."""
    keys = []
    for key in _KEY.findall(text):
        if len(key) > 2:
            keys += [_ARROWS[key[-1]]] if key[-1] in _ARROWS and "[[" not in key else []
        else:
            keys.append(_NAMES.get(key[0], key))
    return keys


if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32")
    _VIRTUAL_ARROWS = {0x25: "\x1b[D", 0x26: "\x1b[A", 0x27: "\x1b[C", 0x28: "\x1b[B"}
    _decoder = codecs.getincrementaldecoder("utf-16-le")("ignore")

    def _take() -> Callable[[], None]:
        """A console's events can be read in any mode, so there is nothing to give back."""
        return lambda: None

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

    _decoder = codecs.getincrementaldecoder("utf-8")("ignore")

    def _take() -> Callable[[], None]:
        before, modes = termios.tcgetattr(0), termios.tcgetattr(0)
        modes[3] &= ~(termios.ICANON | termios.ECHO)
        modes[6][termios.VMIN], modes[6][termios.VTIME] = 1, 0
        termios.tcsetattr(0, termios.TCSANOW, modes)

        def give_back() -> None:
            with suppress(termios.error):  # the window may have closed
                termios.tcflush(0, termios.TCIFLUSH)  # or the shell would get our keys
                termios.tcsetattr(0, termios.TCSANOW, before)

        return give_back

    async def _typed(seconds: float) -> str:
        loop, ready, data = asyncio.get_running_loop(), asyncio.Event(), b""
        loop.add_reader(0, ready.set)
        try:
            async with asyncio.timeout(seconds):
                await ready.wait()
        except TimeoutError:
            return ""
        finally:
            loop.remove_reader(0)
        if not select.select([0], [], [], 0)[0]:
            return ""  # Ctrl-C and Ctrl-Z throw away what was typed
        with suppress(OSError):
            data = os.read(0, 4096)
        if not data:  # the window has closed, and the signal may be slow to follow
            signal.signal(signal.SIGHUP, signal.SIG_DFL)
            signal.raise_signal(signal.SIGHUP)
        return _decoder.decode(data)


def take_keyboard() -> Callable[[], None]:
    """Have keys come at once, with no echo. Return what gives the keyboard back."""
    return _take()


async def read_keys(seconds: float) -> list[str]:
    """Return the keys pressed, waiting at most about `seconds` for one."""
    text = await _typed(seconds)
    while _UNFINISHED.search(text) and (more := await _typed(0.05)):
        text += more
    return keys_in(text)
