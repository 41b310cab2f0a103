"""How good the built-in bots are, and whether poker-match can be believed."""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from drawpoker.client import simulate
from tests.bench.harness import CORES, HERE
from tests.support.commands import argv, blocks

LEAST_SHARE = 0.92  # over 400 runs, chance alone moves a true 95% by 1.1 points


def _match(*args):
    return json.loads(subprocess.check_output(argv("poker-match", "--json", *args)))["pairings"]


def _figures(pairing):
    if "chips" in pairing:
        low, high = pairing["chips_interval"]
        return f"{pairing['chips_per_100']:+.1f} ({low:+.1f} to {high:+.1f})"
    low, high = pairing["interval"]
    return f"{pairing['score']:.2%} ({low:.2%} to {high:.2%})"


def expert():
    for opponent in ("pat", "random", "textbook"):
        (pairing,) = _match("expert", opponent, "--hands", 200_000, "--seed", 1, "--jobs", 2)
        assert not pairing["forfeits"], pairing
        yield f"draw: `expert` against `{opponent}`, 200,000 hands", _figures(pairing)


def coverage():
    def holds(seed):
        low, high = _match("random", "random", "--hands", 1000, "--seed", seed)[0]["interval"]
        return low <= 0.5 <= high

    runs = 400
    with ThreadPoolExecutor(len(CORES)) as pool:
        share = sum(pool.map(holds, range(runs))) / runs
    what = f"Intervals that hold 50%: `random` against itself, {runs} runs of 1,000 hands"
    yield what, f"{share:.1%}"
    assert share >= LEAST_SHARE, "the intervals are too narrow"


def chip_coverage():
    """A million hands fix the true value some 30 times more closely than one run does."""

    def outcome(hands, seed):
        return simulate("textbook", "pat", hands=hands, game="limit", seed=seed)

    truth, runs = outcome(1_000_000, 10**6).chips_per_100, 400
    intervals = [outcome(1000, seed).chips_interval for seed in range(runs)]
    share = sum(low <= truth <= high for low, high in intervals) / runs
    what = f"Chip intervals that hold: `textbook` against `pat`, {runs} runs of 1,000 hands"
    yield what, f"{share:.1%}"
    assert share >= LEAST_SHARE, "the intervals are too narrow"


def until_clear():
    def parts(seed):
        args = "--until-clear", "--in-process", "--hands", 20_000, "--seed", seed
        return "beats" in _match("random", "random", *args)[0]["verdict"]

    runs = 400
    with ThreadPoolExecutor(len(CORES)) as pool:
        share = sum(pool.map(parts, range(runs))) / runs
    what = (
        f"False verdicts of `--until-clear`: `random` against itself, {runs} runs of up to 20,000"
    )
    yield what, f"{share:.1%}"
    assert share <= 0.05, "more verdicts are false than it claims"


def other_programs():
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "pairs.py")).write_text(blocks("protocol.md", "python")[0])
        programs = {
            "The bot in protocol.md": [sys.executable, str(path)],
            "`bot.js`": ["node", str(HERE / "bot.js")],
            "`limit_bot.js`": ["node", str(HERE / "limit_bot.js")],
        }
        for name, command in programs.items():
            game = "limit" if "limit" in name else "draw"
            what = f"{name} against `textbook`, 10,000 hands"
            if not shutil.which(command[0]):
                yield what, f"needs {command[0]}"
                continue
            (pairing,) = _match(
                f"cmd:{shlex.join(command)}", "textbook", "--seed", 1, "--jobs", 2, "--game", game
            )
            faults = [*pairing["forfeits"], *pairing["timeouts"], *pairing["illegal_moves"]]
            assert not any(faults), pairing
            yield what, _figures(pairing)
