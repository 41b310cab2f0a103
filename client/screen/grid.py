"""Paint cell by cell, in 16 colours, on a Windows console that only claims to obey escapes.

Wine's is one: it accepts the mode, and then stores the sequences as text.
"""

import re
import struct
import sys
import unicodedata
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache

from drawpoker.common.console.columns import columns

Painter = Callable[[int, str, int], None]  # a row's number from 0, its text, and the width


@cache
def _nearest(colour: int) -> int:
    """Return the console's colour for one of the terminal's, from 16 to 255."""
    levels = [(0, 95, 135, 175, 215, 255)[(colour - 16) // 6**n % 6] for n in range(3)]
    levels = [10 * colour - 2312] * 3 if colour >= 232 else levels  # blue first, as in Windows

    def distance(to: int) -> int:
        shade = [(255 if to > 8 else 128) * (to >> n & 1) for n in range(3)]
        shade = {7: [192] * 3, 8: [128] * 3}.get(to, shade)
        return sum((one - two) ** 2 for one, two in zip(levels, shade, strict=True))

    return min(range(16), key=distance)


def grid_row(line: str, width: int, plain: int) -> list[tuple[int, int]]:
    """Return each cell's UTF-16 unit and its attributes. `plain` is the console's own colours."""
    row: list[tuple[int, int]] = []
    pen = plain
    for codes, char in re.findall(r"\x1b\[([0-9;]*)m|(.)", unicodedata.normalize("NFC", line)):
        pen = plain if codes == "0" else pen
        for layer, colour in re.findall(r"([34])8;5;(\d+)", codes):
            shift = 4 * (layer == "4")
            shade = _nearest(int(colour))
            shade = 15 if (shade, shift) == (7, 0) else shade  # Wine drops the ground behind grey
            pen = pen & ~(15 << shift) | shade << shift
        if columns(char) == 2 and ord(char) < 0x10000:
            row += [(ord(char), pen | 0x100), (ord(char), pen | 0x200)]
        elif char:
            row += [(ord(char if ord(char) < 0x10000 else "?"), pen)] * columns(char)
    return (row + [(32, plain)] * width)[:width]


def open_grid(undo: ExitStack) -> Painter | None:
    """Show a fresh screen until `undo` closes, or return None where escapes do the job."""
    if sys.platform == "win32":
        import ctypes
        from ctypes import wintypes

        kernel, info = ctypes.WinDLL("kernel32"), ctypes.create_string_buffer(22)
        kernel.GetStdHandle.restype = kernel.CreateConsoleScreenBuffer.restype = wintypes.HANDLE
        before = wintypes.HANDLE(kernel.GetStdHandle(-11))
        ours = wintypes.HANDLE(kernel.CreateConsoleScreenBuffer(0xC0000000, 3, None, 1, None))
        kernel.SetConsoleMode(ours, 0x1 | 0x4)
        kernel.WriteConsoleW(ours, "\x1b[0m", 4, ctypes.byref(wintypes.DWORD()), None)
        kernel.GetConsoleScreenBufferInfo(ours, info)
        undo.callback(kernel.CloseHandle, ours)
        column, plain = struct.unpack_from("<4xh2xH", info.raw)

        def paint(number: int, line: str, width: int) -> None:
            data = b"".join(struct.pack("<HH", *cell) for cell in grid_row(line, width, plain))
            place = wintypes.SMALL_RECT(0, number, width - 1, number)
            kernel.WriteConsoleOutputW(ours, data, width | 1 << 16, 0, ctypes.byref(place))

        if column:  # the sequence has moved the cursor
            kernel.SetConsoleCursorInfo(ours, struct.pack("<Ii", 25, 0))
            kernel.SetConsoleActiveScreenBuffer(ours)
            undo.callback(kernel.SetConsoleActiveScreenBuffer, before)
            return paint
    return None
