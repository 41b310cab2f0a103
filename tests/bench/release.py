"""Today's commands against release 1.1.0, which is installed from git for the purpose."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from operator import attrgetter
from pathlib import Path
from statistics import median

from tests.bench.harness import CORES, interleaved, ratio
from tests.bench.scale import play_a_school
from tests.bench.speed import busy_dealer
from tests.support.commands import ROOT

RELEASE = "2319737"
MATCHES = {  # the hands, and the least speed
    "textbook textbook": (10_000, 1),
    "textbook textbook --game limit": (6_000, 1.1),
    "textbook textbook --in-process": (100_000, 0.9),
    "textbook textbook --in-process --game limit": (60_000, 0.9),
    "--grade textbook --game limit": (4_000, 1.3),
}
STARTS = (
    "poker-hand 29",
    "poker-server --version",
    "poker-client --solo pat --seed 1",
    "poker-match pat pat --hands 2",
    f"poker-replay {ROOT}/tests/server/history-format-1.jsonl --summary",
)


@contextmanager
def _installed():
    """Yield the folders of the release's commands and of today's, installed alike."""
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "source")).mkdir()
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE])
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
        for name, tree in (("old", source), ("new", ROOT)):
            subprocess.run([sys.executable, "-m", "venv", Path(folder, name)], check=True)
            install = [Path(folder, name, "bin/pip"), "install", "-q", tree]
            subprocess.run(install, check=True, capture_output=True)
        yield Path(folder, "old/bin"), Path(folder, "new/bin")


def _seconds(folder, line, cores=CORES[-1:]):
    command, *args = line.split()
    began = time.perf_counter()
    subprocess.run(
        [folder / command, *args],
        input=b"q\n",
        stdout=subprocess.DEVNULL,
        check=True,
        env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
        preexec_fn=partial(os.sched_setaffinity, 0, cores),
    )
    return time.perf_counter() - began


def _rate(folder, flags, hands, cores=CORES[-1:]):
    return hands / _seconds(folder, f"poker-match {flags} --seed 1 --hands {hands}", cores)


def matches():
    with _installed() as (old, new):
        for flags, (hands, least) in MATCHES.items():
            before, now = interleaved(5, *(partial(_rate, one, flags, hands) for one in (old, new)))
            factor = ratio(now, before)
            result = f"{median(now):,.0f} hands/s; {factor:.2f}× the speed of 1.1.0"
            yield f"`{flags}`", f"≥ {least}×", result, factor >= least
        flags = "textbook textbook --in-process --jobs"
        one, two = interleaved(
            3, *(partial(_rate, new, f"{flags} {n}", 200_000, CORES) for n in (1, 2))
        )
    factor = ratio(two, one)
    yield "`--in-process --jobs 2` against one job", "≥ 1.7×", f"{factor:.2f}×", factor >= 1.7


def dealers():
    with _installed() as both:
        with ExitStack() as stack:
            before, now = interleaved(31, *(busy_dealer(stack, 100, "draw", one) for one in both))
        olds, news = interleaved(3, *(partial(play_a_school, one) for one in both))
    factor = ratio(now, before)
    yield "Server CPU for one hand, against 1.1.0", "≤ 1×", f"{factor:.2f}×", factor <= 1
    for what, figure, scale, unit in (
        ("memory a player", attrgetter("memory"), 1e-3, "KB"),
        ("99th percentile", attrgetter("slow"), 1e3, "ms"),
    ):
        old, new = (scale * median(map(figure, runs)) for runs in (olds, news))
        result = f"{new:.2f} {unit} against {old:.2f}"
        yield f"10,000 players: {what}, against 1.1.0", "no worse", result, new <= old


def starts():
    with _installed() as (old, new):
        for line in STARTS:
            before, now = interleaved(
                15, partial(_seconds, old, line), partial(_seconds, new, line)
            )
            factor = ratio(now, before)
            result = f"{factor:.2f}× ({median(now) * 1e3:.0f} ms)"
            yield f"Start of `{line.split()[0]}`, against 1.1.0", "≤ 1.25×", result, factor <= 1.25
