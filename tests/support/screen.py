"""A small terminal: enough of one to read the live table off a pseudo-terminal."""

import codecs
import os
import re
import select
import time
import unicodedata
from contextlib import suppress

from tests.support.peers import PATIENCE

TOKEN = re.compile(r"\x1b\[(\??)([0-9;]*)([a-zA-Z])|[^\x1b]")


class Screen:
    """A cell is a character and its colour codes. What scrolls by is in `scrollback`."""

    def __init__(self, fd, width, height):
        self.fd, self.raw, self.scrollback, self.modes = fd, "", "", {"7": True, "25": True}
        self.decoder, self._read, self._pen = codecs.getincrementaldecoder("utf-8")(), 0, ""
        self.resize(width, height)

    def resize(self, width, height):
        self.width, self.height, self._x, self._y = width, height, 0, 0
        self.cells = [[(" ", "")] * width for _ in range(height)]
        self.overflowed = False

    @property
    def rows(self):
        return ["".join(char for char, _ in row).rstrip() for row in self.cells]

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def is_restored(self):
        return self.modes["7"] and self.modes["25"] and not self.modes.get("1049")

    def find(self, text):
        """Return the row and the column at which `text` first starts."""
        for y, row in enumerate(self.cells):
            for x in range(self.width):
                if row[x][0] and "".join(char for char, _ in row[x:]).startswith(text):
                    return y, x
        raise AssertionError(f"no {text!r} in:\n{self.text}")

    def colour_of(self, text):
        y, x = self.find(text)
        return self.cells[y][x][1]

    def shows(self, *texts):
        """Wait for a whole frame that holds all the texts, and return it."""
        self.until(lambda: all(text in self.text for text in texts), texts)
        return self.text

    def until(self, condition, what=""):
        deadline = time.monotonic() + PATIENCE
        while self.modes.get("2026") or not condition():
            assert self._more(deadline), f"no {what} in:\n{self.text}\n{self.scrollback}"

    def rest(self):
        deadline = time.monotonic() + PATIENCE
        while self._more(deadline):
            pass
        return self.scrollback

    def _more(self, deadline):
        data = b""
        if select.select([self.fd], [], [], max(0, deadline - time.monotonic()))[0]:
            with suppress(OSError):  # how a pseudo-terminal ends
                data = os.read(self.fd, 65536)
        self.raw += self.decoder.decode(data)
        while token := TOKEN.match(self.raw, self._read):
            self._read = token.end()
            self._obey(*token.groups()) if token[3] else self._put(token[0])
        return bool(data)

    def _obey(self, private, numbers, letter):
        if private:
            self.modes[numbers] = letter == "h"
        elif letter == "m":
            self._pen = "" if numbers == "0" else f"{self._pen};{numbers}"
        elif letter == "H":
            self._y, self._x = (int(number) - 1 for number in numbers.split(";"))
        elif letter == "K" and self._y < self.height:
            self.cells[self._y][self._x :] = [(" ", "")] * (self.width - self._x)
        elif letter == "J":
            self.resize(self.width, self.height)

    def _put(self, char):
        size = 2 if unicodedata.east_asian_width(char) in "WF" else 1
        if not self.modes.get("1049"):
            self.scrollback += char.strip("\r")
        elif char < " ":
            pass
        elif self._x + size > self.width or self._y >= self.height:
            self.overflowed = True
        else:
            cells = [(char, self._pen), ("", self._pen)][:size]
            self.cells[self._y][self._x : self._x + size] = cells
            self._x += size
