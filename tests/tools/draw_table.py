"""Draw the README's pictures from the real screen: python -m tests.tools.draw_table"""

import asyncio
import os
import re
import tempfile
from html import escape
from itertools import groupby

from tests.support.club import Visited
from tests.support.commands import ROOT, Processes
from tests.support.peers import Peer

PICTURE = ROOT / "client/terminal/table.svg"
LOBBY = ROOT / "server/club/lobby.svg"
WIDTH, HEIGHT, MARGIN = 9, 18, 10  # of a cell, and around them all
INK, PAPER = "#d0d0d0", "#101010"
# The top and the height of each block, in halves of a cell. A font would leave gaps between them.
BLOCKS = {"█": (0, 2), "▀": (0, 1), "▄": (1, 1)}


def table_cells(processes):
    """Play one hand against the bot, and return what the screen then shows."""
    you = processes.screen("--no-record", "--solo", "--seed", 42)
    screen = you.screen
    screen.until(lambda: "Exchange" in screen.text and "»" in screen.rows[-1])
    you.type("3 4 5\r")
    screen.until(lambda: "Enter plays on" in screen.text and "»" in screen.rows[-1])
    return screen.cells


def lobby_cells(processes):
    """Fill a club with built-in bots that sign in as people, and look at its lobby."""
    server = processes.server("--club", "club")

    async def evening():
        club, styles = Visited(server.port), {"Ben": "regular", "Chen": "textbook", "Dee": "rock"}
        ben, chen, dee = await club.members(*styles)
        await club.match(ben, chen, ("regular", "textbook"), hands=120)
        await club.match(dee, ben, ("rock", "regular"), hands=80)
        await dee.until("rating")
        await club.member("Bettor", bot=True, games=["limit"])
        dee.send("challenge", name="novice")
        await dee.until("start")
        ann = processes.screen(server.address, "--name", "Ann")
        await asyncio.to_thread(ann.screen.shows, "plays novice", "is now yours")
        chen.send("chat", text="Anyone for a quick one?")
        await chen.until("chat")
        ben.send("challenge", name="Ann", hands=10)
        await asyncio.to_thread(ann.screen.shows, "accept or decline", "arranging")
        await Peer.close_all()
        return ann.screen.cells

    return asyncio.run(evening())


def _rgb(number):
    """Return one of a terminal's colours from 16 to 255."""
    if number >= 232:
        return "#" + f"{10 * number - 2312:02x}" * 3
    levels = (0, 95, 135, 175, 215, 255)
    return "#" + "".join(f"{levels[(number - 16) // 6**n % 6]:02x}" for n in (2, 1, 0))


def _look(pen):
    """Return the ink, the paper and the further attributes that a cell's codes give."""
    colours = {layer: _rgb(int(number)) for layer, number in re.findall(r"([34])8;5;(\d+)", pen)}
    others = re.sub(r"[34]8;5;\d+", "", pen).split(";")
    more = ' font-weight="bold"' if "1" in others else ' opacity=".6"' if "2" in others else ""
    return colours.get("3", INK), colours.get("4"), more


def _box(column, row, cells, colour, top=0, height=2):
    x, y = MARGIN + WIDTH * column, MARGIN + HEIGHT * row + HEIGHT // 2 * top
    size = f'width="{WIDTH * cells}" height="{HEIGHT // 2 * height}"'
    return f'<rect x="{x}" y="{y}" {size} fill="{colour}"/>'


def as_svg(cells):
    boxes, texts = [], []
    for row, line in enumerate(cells):
        runs = groupby(enumerate(line), lambda cell: (_look(cell[1][1]), BLOCKS.get(cell[1][0])))
        for ((ink, paper, more), block), run in runs:
            chars = {column: char for column, (char, _) in run}
            if paper:
                boxes.append(_box(min(chars), row, len(chars), paper))
            if block:
                boxes.append(_box(min(chars), row, len(chars), ink, *block))
            elif shown := {column: char for column, char in chars.items() if char.strip()}:
                xs = " ".join(str(MARGIN + WIDTH * column) for column in shown)
                place = f'x="{xs}" y="{MARGIN + HEIGHT * row + 14}"'
                texts.append(
                    f'<text {place} fill="{ink}"{more}>{escape("".join(shown.values()))}</text>'
                )
    width, height = WIDTH * len(cells[0]) + 2 * MARGIN, HEIGHT * len(cells) + 2 * MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-size="15" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
        f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>',
        '<g shape-rendering="crispEdges">',
        *boxes,
        "</g>",
        *texts,
        "</svg>\n",
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    os.environ.update(TERM="xterm", NO_COLOR="", PYTHONIOENCODING="utf-8")
    with tempfile.TemporaryDirectory() as folder, Processes(folder) as started:
        os.environ.update(XDG_DATA_HOME=folder, XDG_STATE_HOME=folder)
        PICTURE.write_text(as_svg(table_cells(started)), "utf-8")
        LOBBY.write_text(as_svg(lobby_cells(started)), "utf-8")
