"""A class of twenty as they really come."""

import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from tests.bench.harness import HERE
from tests.support.commands import argv

PAIRS = """\
def exchange(turn):
    ranks = [card.rank for card in turn.cards]
    return [card for card in turn.cards if ranks.count(card.rank) == 1 and card.rank < {}]
"""
CAREFUL = """\
from drawpoker.common import Category, hand_value
def exchange(turn):
    if hand_value(turn.cards) <= Category.STRAIGHT:
        return []
    ranks = [card.rank for card in turn.cards]
    return [card for card in turn.cards if ranks.count(card.rank) == 1 and card.rank < {}]
"""
BEST = "from drawpoker.client import built_in\nexchange = built_in('expert').exchange\n"
BROKEN = {"crash", "endless", "hog", "two-minds"}


def write_class(folder):
    careful = CAREFUL.format(13)
    slow = careful.replace("(turn):\n", "(turn):\n    time.sleep(0.005)\n")
    files = {
        "strongest/bot.py": BEST,
        "twin-a.py": careful,
        "twin-b/poker.py": CAREFUL.format(12),
        "twin-b/helpers.py": "",
        "twin-c/project/bot.py": CAREFUL.format(14),
        "pairs.py": PAIRS.format(13),
        "no-kicker.py": PAIRS.format(15),
        "timid.py": PAIRS.format(7),
        "stands-pat.py": "def exchange(turn): return []",
        "all-five.py": "def exchange(turn): return turn.cards",
        "last-two.py": "def exchange(turn): return turn.cards[3:]",
        "dice.py": "import random\ndef exchange(turn): return random.sample(turn.cards, 2)",
        "crash/bot.py": "import a_package_that_only_i_have\n",
        "slow/bot.py": "import time\n" + slow,
        "endless.py": "def exchange(turn):\n    while True: pass",
        "noisy.py": careful.replace("(turn):\n", "(turn):\n    print('<b>thinking</b>', turn)\n"),
        "Zoë Ünal.py": "\ufeff" + careful.replace("\n", "\r\n"),
        "javascript/command.txt": "\ufeffnode bot.js\r\n",
        "javascript/bot.js": (HERE / "bot.js").read_text("utf-8"),
        "hog/bot.py": "data = b'x' * 1_200_000_000\n" + careful,
        "two-minds/first.py": careful,
        "two-minds/final.py": careful,
        "李四/bot.py": PAIRS.format(11),
        "__MACOSX/._pairs.py": "",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def _graded(folder, *flags):
    start = time.monotonic()
    command = argv("poker-match", "--class", folder, "--grade", "--json", "--seed", 1, *flags)
    grades = json.loads(subprocess.check_output(command))["grades"]
    return time.monotonic() - start, {grade["player"]: grade for grade in grades}


def twenty():
    what = "A class of twenty, graded on 4,000 hands"
    if not shutil.which("node"):
        yield what, "needs Node.js"
        return
    with tempfile.TemporaryDirectory() as top:
        write_class(Path(top, "class"))
        seconds, grades = _graded(Path(top, "class"), "--report", Path(top, "pages"))
    yield what, f"{seconds:.0f} s"
    assert len(grades) == 20, list(grades)
    first = [name for name, grade in grades.items() if grade["tier"] == 1]
    yield "The first tier", ", ".join(first)
    assert first == ["strongest"]
    out = {name for name, grade in grades.items() if grade["forfeit"]}
    yield "Entries set apart", ", ".join(sorted(out))
    assert out == BROKEN
