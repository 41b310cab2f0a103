"""Plans and results made by hand, and bots' files."""

import io
import zipfile
from array import array
from contextlib import ExitStack

import pytest

from drawpoker.common.process.sandbox.box import NoSandbox, find_sandbox
from drawpoker.common.stats import Hands
from drawpoker.server.contest.cli import parser, plan_of
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.legs import LegResult
from drawpoker.server.contest.plan import Plan, legs

try:
    SANDBOX = find_sandbox()
except NoSandbox:
    SANDBOX = None
needs_sandbox = pytest.mark.skipif(not SANDBOX, reason="this machine has no sandbox")
CLASS = ["--class"] if SANDBOX else ["--no-sandbox", "--class"]

PAT = "def exchange(turn): return []\ndef bet(turn): return 'call'\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return str(folder)


def zipped(files, **claims):
    """Return an archive. `claims` are what its directory is to say of each member."""
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
            for field, value in claims.items():
                setattr(archive.infolist()[-1], field, value)
    return data.getvalue()


def hands_of(winners, won=None):
    return Hands(bytearray(winners), array("b", won or [0] * len(winners)))


def plan_for(*names, game="draw", hands=40, **settings):
    return Plan(tuple(Entry(name, bot="pat") for name in names), game, hands, 1, **settings)


def plan_from(flags):
    return plan_of(parser().parse_intermixed_args(flags.split()), ExitStack())


def results_of(plan, *outcomes):
    """Give each of the plan's legs, in order, its `Hands` or its list of winners."""
    return [
        LegResult(leg, hands if isinstance(hands, Hands) else hands_of(hands))
        for leg, hands in zip(legs(plan, []), outcomes, strict=False)
    ]
