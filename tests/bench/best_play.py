"""The solution and the grades, against long matches with one real deck."""

import json
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.commands import argv

LONG = 60_000
_PAIRS = (
    "def exchange(turn):\n"
    "    ranks = [card.rank for card in turn.cards]\n"
    "    return [card for card in turn.cards if ranks.count(card.rank) == 1][-{}:]\n"
)
_TEXTBOOK = (
    "from drawpoker.common.opponents.textbook import textbook_discard\n"
    "def exchange(turn): return textbook_discard(turn.cards)\n"
)
SOURCES = {
    "caller.py": _TEXTBOOK + "def bet(turn): return 'call'",
    "raiser.py": _TEXTBOOK + "def bet(turn): return turn.legal[-1]",
    "pairs.py": _PAIRS.format(3) + "def bet(turn):\n"
    "    kinds = len({card.rank for card in turn.cards})\n"
    "    return turn.legal[-1] if kinds < 4 else 'call' if kinds < 5 else turn.legal[0]",
    "adviser.py": "from drawpoker.common import move_costs\n"
    "exchange = bet = lambda turn: move_costs(turn)[0].move",
    "one.py": _PAIRS.format(1),
    "two.py": _PAIRS.format(2),
}
FIELDS = {
    "draw": ["textbook", "pairs.py", "two.py", "one.py", "pat"],
    "limit": ["textbook", "pairs.py", "raiser.py", "caller.py", "pat"],
}


def report_of(folder, *args):
    command = argv("poker-match", "--json", "--seed", 1, "--jobs", 2, *args)
    return json.loads(subprocess.check_output(command, cwd=folder))


@contextmanager
def folder_of_bots():
    with tempfile.TemporaryDirectory() as folder:
        for name, source in SOURCES.items():
            Path(folder, name).write_text(source)
        yield folder


def winnings():
    flags = "--game", "limit", "--hands", 500_000, "--in-process"
    with folder_of_bots() as folder:
        for bot in ("textbook", "caller.py", "raiser.py"):
            (pairing,) = report_of(folder, "expert", bot, *flags)["pairings"]
            won, (low, high) = pairing["chips_per_100"], pairing["chips_interval"]
            result = f"{won:.1f} ({low:.1f} to {high:.1f})"
            yield f"limit: `expert` against `{pairing['players'][1]}`, 500,000 hands", result


def against_matches():
    with folder_of_bots() as folder:
        for game, bots in FIELDS.items():
            found = report_of(folder, "--grade", "--game", game, *bots)["grades"]
            for bot in bots:
                grade = next(one for one in found if one["player"] == bot.removesuffix(".py"))
                (pairing,) = report_of(folder, "expert", bot, "--game", game, "--hands", LONG)[
                    "pairings"
                ]
                yield from _compare(game, bot, grade, pairing)


def _compare(game, bot, grade, pairing):
    if game == "limit":
        won, (low, high) = pairing["chips_per_100"], pairing["chips_interval"]
    else:
        won, low, high = (100 * share - 50 for share in (pairing["score"], *pairing["interval"]))
    least, most = grade["interval"]
    result = f"{grade['loss']:.2f} ({least:.2f} to {most:.2f})"
    result += f" against {won:.2f} ({low:.2f} to {high:.2f})"
    yield f"{game}, `{grade['player']}`: grade against match", result
    assert least <= high and low <= most, "the grade and the match disagree"
