"""The built-in bots' losses, and how quick and how true --progress is."""

import random
import subprocess
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import median

from drawpoker.client.practice.ladder import BOT_LOSSES, LADDER
from drawpoker.client.practice.lines import line_text
from drawpoker.client.practice.trends import progress_in
from tests.bench.harness import interleaved, ratio
from tests.support.commands import argv
from tests.support.losses import recorded_hands

GRADES = {"novice": (50, 999), "regular": (3, 8)} | dict.fromkeys(LADDER[1:4], (15, 45))


def bot_losses():
    for game, bots in BOT_LOSSES.items():
        for name, stated in bots.items():
            (progress,) = progress_in(recorded_hands(name, game, 12_000))
            loss, parts = progress.whole.loss(), progress.whole.losses_by_move()
            least, most = GRADES.get(name, (0, 999)) if game == "limit" else (0, 999)
            is_stated = all(abs(a - b) <= 0.2 + 0.1 * b for a, b in zip(parts, stated, strict=True))
            result = f"{loss.value:.1f} ({loss.low:.1f} to {loss.high:.1f}); by move "
            result += ", ".join(f"{part:.1f}" for part in parts)
            holds = is_stated and least <= loss.value <= most
            yield f"{game}: the loss of `{name}`", "as ladder.py states", result, holds


def false_trends():
    pool, dice, found = recorded_hands("station", "limit", 12_000), random.Random(1), Counter()
    for _ in range(1000):
        (progress,) = progress_in(dice.choices(pool, k=400))
        trends = {progress.trend(), *(leak.trend for leak in progress.leaks)}
        found.update(trend=trends != {"unclear"}, like=progress.plays_like == "station")
    what = "Records of 400 hands by `station`"
    yield f"{what} that claim any trend", "≤ 5%", f"{found['trend'] / 10}%", found["trend"] <= 50
    yield f"{what} that play like it", "≥ 90%", f"{found['like'] / 10}%", found["like"] >= 900


def _seconds(record):
    began = time.perf_counter()
    command = argv("poker-client", "--progress", "--record", record)
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def progress_speed():
    text = "".join(map(line_text, recorded_hands("novice", "limit", 5000)))
    with tempfile.TemporaryDirectory() as folder:
        records = [Path(folder, name) for name in ("short", "long")]
        for record, copies in zip(records, (1, 10), strict=True):
            record.write_text(text * copies)
        shorts, longs = interleaved(5, *(partial(_seconds, record) for record in records))
    short, growth = median(shorts), ratio(longs, shorts)
    yield "`--progress`, 5,000 hands", "about 1 s", f"{short:.2f} s", short <= 1.5
    yield "The same, 50,000", "≤ 10×", f"{growth:.1f}×", growth <= 10
