"""poker-match."""

import argparse
import asyncio
import dataclasses
import json
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import combinations
from math import comb

from drawpoker.common.console.arguments import Parser, duration, whole_number
from drawpoker.common.console.bot_names import BUILT_IN_BOTS
from drawpoker.common.console.command import BadInput, Failure, cause, run, warn
from drawpoker.common.protocol.limits import MAX_HANDS
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.server.contest import report
from drawpoker.server.contest.contestants import Contestant, read_contestants
from drawpoker.server.contest.fixture import Fixture
from drawpoker.server.contest.machine import legs_at_once
from drawpoker.server.contest.process import start_reaper
from drawpoker.server.contest.results import Pairing, Results
from drawpoker.server.contest.schedule import play_fixtures
from drawpoker.server.contest.spreadsheet import write_csv
from drawpoker.server.history.writer import History
from drawpoker.server.play.events import Observer
from drawpoker.server.settings import Settings

_PROG = "poker-match"
_DESCRIPTION = """\
Play every pair of bots on mirrored deals, and say which is better.

Bots are not sandboxed: each runs with your rights. Run only code that you trust."""
_EXAMPLES = """\
  poker-match mybot.py textbook
  poker-match expert textbook --hands 200000 --jobs 2
  poker-match mybot.py textbook --game limit
  poker-match ann.py ben.py "cy=cmd:node cy.js" --csv results.csv"""


def _fixtures(
    contestants: Sequence[Contestant], game: str, settings: Settings, begun: list[Pairing]
) -> Iterator[Fixture]:
    for pair in combinations(contestants, 2):
        begun.append(pairing := Pairing((pair[0].name, pair[1].name), game=game))
        # Other deals for each pair, so that what a bot has seen is of no use against the next.
        own = dataclasses.replace(settings, first_match=len(begun))
        yield Fixture(pair, game, own, pairing.legs[0])
        yield Fixture(pair[::-1], game, own, pairing.legs[1])


def _check_csv(args: argparse.Namespace) -> None:
    """Find out before the event, and leave what the file holds until there are results."""
    path, existed = args.csv, os.path.lexists(args.csv)
    is_history = args.history and os.path.realpath(args.history) == os.path.realpath(path)
    # `--csv *.py`, with the name forgotten, must not cost a student their file.
    is_precious = (
        os.path.isfile(path) and os.path.getsize(path) and not path.lower().endswith(".csv")
    )
    if is_history or is_precious:
        raise BadInput(f"--csv would overwrite {path}; name a new file, or one that ends in .csv")
    try:
        open(path, "a").close()
        if not existed:
            os.remove(path)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {cause(error)}") from None


def _main(args: argparse.Namespace) -> int:
    contestants = read_contestants(args.bots)
    if len(contestants) < 2:
        raise BadInput("name at least two bots, such as: poker-match mybot.py textbook")
    if not args.turn_seconds:
        raise BadInput("--turn-seconds must be more than 0, or a hung bot would stop the event")
    if args.hands % 2:
        warn(_PROG, f"each deal is played twice, so --hands becomes {args.hands + 1}")
    if args.csv is not None:
        _check_csv(args)
    seed = secrets.randbits(128) if args.seed is None else args.seed
    settings = Settings(
        seed=seed,
        hands=(args.hands + 1) // 2,
        matches=1,
        turn_seconds=args.turn_seconds,
        grace_seconds=0,
        max_connections=4,
    )
    pairs = comb(len(contestants), 2)
    jobs, scarce = legs_at_once(wanted := min(args.jobs, 2 * pairs))
    if jobs < wanted:
        warn(_PROG, f"--jobs becomes {jobs}: with too few {scarce}, sound bots could forfeit")
    begun: list[Pairing] = []
    fixtures, hands = _fixtures(contestants, args.game, settings, begun), 2 * pairs * settings.hands
    with ExitStack() as stack:
        observers: list[Observer] = []
        if args.history is not None:
            observers.append(stack.enter_context(History(args.history)).observe)
        reaper = stack.enter_context(start_reaper())
        interrupted = asyncio.run(play_fixtures(fixtures, hands, observers, reaper, jobs))

    pairings = [pairing for pairing in begun if pairing.score.hands]
    results = Results(pairings, pairs, seed, interrupted, args.game)
    try:
        print(json.dumps(report.report_json(results)) if args.json else report.report_text(results))
    finally:
        if args.csv is not None and pairings:
            _save_csv(args.csv, pairings)
    return 130 if interrupted else 0


def _save_csv(path: str, pairings: Sequence[Pairing]) -> None:
    try:
        # Excel takes a file for UTF-8 only if it has a byte-order mark.
        ascii_only = all(name.isascii() for pairing in pairings for name in pairing.players)
        with open(path, "w", encoding="ascii" if ascii_only else "utf-8-sig", newline="") as file:
            write_csv(file, pairings)
    except OSError as error:
        raise Failure(f"cannot write {path}: {cause(error)}") from None


def main() -> None:
    parser = Parser(_PROG, _DESCRIPTION, _EXAMPLES)
    add = parser.add_argument
    kinds = f"{', '.join(BUILT_IN_BOTS)}, FILE.py or cmd:COMMAND; NAME= before it renames it"
    add("bots", nargs="*", metavar="BOT", help=kinds)
    add("--game", choices=VARIANTS, default="draw", help="limit: with betting (default draw)")
    hands = whole_number(1, 2 * MAX_HANDS)
    add("--hands", type=hands, default=10_000, metavar="N", help="for each pair (default 10000)")
    add(
        "--seed",
        type=whole_number(0),
        metavar="N",
        help="default: a random one, printed at the end",
    )
    add("--turn-seconds", type=duration, default=5, metavar="N", help="for a move (default 5)")
    add("--jobs", type=whole_number(1), default=1, metavar="N", help="legs at once; a pair has two")
    add("--json", action="store_true", help="print the report as one JSON object")
    add("--csv", metavar="FILE", help="also write a row for each pair to FILE")
    add("--history", metavar="FILE", help="append every hand to FILE, for poker-replay")
    run(parser, _main)
