"""poker-match."""

import argparse
import json
import os
import secrets
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from drawpoker.common.console.arguments import Parser, amount, duration, whole_number
from drawpoker.common.console.bot_names import BUILT_IN_BOTS
from drawpoker.common.console.command import BadInput, run
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.limits import MAX_HANDS
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.server.contest.contestants import Contestant, read_contestants
from drawpoker.server.contest.event import grade_each, play_every_pair
from drawpoker.server.contest.grade_report import Grades, grades_json, grades_text
from drawpoker.server.contest.machine import legs_at_once
from drawpoker.server.contest.report import report_json, report_text
from drawpoker.server.contest.results import Results
from drawpoker.server.contest.running import MATCH_PROG
from drawpoker.server.contest.spreadsheet import check_csv, grade_row, pairing_row, save_csv

_DESCRIPTION = """\
Play every pair of bots on mirrored deals, and say which is better; or grade each bot's moves.

Bots are not sandboxed: each runs with your rights. Run only code that you trust."""
_EXAMPLES = """\
  poker-match mybot.py textbook
  poker-match expert textbook --hands 200000 --jobs 2
  poker-match mybot.py textbook --game limit
  poker-match --grade ann.py ben.py
  poker-match --class submissions --grade --csv grades.csv --report results
  poker-match ann.py ben.py "cy=cmd:node cy.js" --csv results.csv"""


def _check(args: argparse.Namespace, contestants: Sequence[Contestant]) -> None:
    if not args.turn_seconds:
        raise BadInput("--turn-seconds must be more than 0, or a hung bot would stop the event")
    if args.until_clear and (args.grade or args.class_folder or len(contestants) > 2):
        raise BadInput(
            "--until-clear compares two bots; more need equal schedules, and a grade a fixed length"
        )
    if args.margin is not None and not args.until_clear:
        raise BadInput("--margin goes with --until-clear")
    if args.in_process and (args.history is not None or not all(one.bot for one in contestants)):
        raise BadInput("--in-process takes built-in bots and Python files, and writes no --history")
    if args.grade and not contestants:
        raise BadInput("name the bots to grade, such as: poker-match --grade mybot.py")
    if args.grade and (args.hands or 0) > MAX_HANDS:
        raise BadInput(f"a grade takes at most {MAX_HANDS} hands")
    if not args.grade and len(contestants) < 2:
        raise BadInput("name at least two bots, such as: poker-match mybot.py textbook")
    if args.report is not None:  # first, since the other files may go in its folder
        from drawpoker.server.contest.classroom.site import check_site

        check_site(args.report, (one.name for one in contestants))
    if args.csv is not None:
        check_csv(args.csv, args.history)


def _contestants(args: argparse.Namespace) -> list[Contestant]:
    contestants, is_class = read_contestants(args.bots), args.class_folder is not None
    has_folders = any(one.submission for one in contestants)
    if args.in_process and (is_class or has_folders or args.time_bank is not None):
        raise BadInput(
            "--in-process is for trusted code and has no clock, "
            "so it takes no --class, folder or --time-bank"
        )
    if not is_class:
        return contestants
    from drawpoker.server.contest.classroom.roster import class_entries

    outputs = [args.report, args.csv, args.history]
    return read_contestants(args.bots, class_entries(args.class_folder, outputs))


def _publish(folder: str, outcome: Grades | Results, contestants: Sequence[Contestant]) -> None:
    # The classroom is imported only where it is asked for, which keeps the start quick.
    from drawpoker.server.contest.classroom import digest, pages, site

    if isinstance(outcome, Grades):
        summed = digest.digest_of_grades(outcome)
    else:
        summed = digest.digest_of_pairs(outcome, [one.name for one in contestants])
    site.save_site(folder, pages.site_pages(summed))


def _main(args: argparse.Namespace) -> int:
    contestants, is_class = _contestants(args), args.class_folder is not None
    _check(args, contestants)
    if args.seed is None:
        args.seed = secrets.randbits(128)
    args.fresh_deals |= is_class
    args.jobs = args.jobs or (legs_at_once(os.cpu_count() or 1)[0] if is_class else 1)
    outcome: Grades | Results
    if args.grade:
        grades, style = grade_each(args, contestants), Style.of(sys.stdout)
        text = json.dumps(grades_json(grades)) if args.json else grades_text(grades, style)
        rows = [grade_row(tier, grade) for tier, grade in grades.tiers]
        outcome = grades
    else:
        results = play_every_pair(args, contestants)
        text = json.dumps(report_json(results)) if args.json else report_text(results)
        rows = [*map(pairing_row, results.pairings)]
        outcome = results
    with ExitStack() as outputs:  # each is written even if another fails
        if args.report is not None and (rows or not outcome.interrupted):
            outputs.callback(_publish, args.report, outcome, contestants)
        if args.csv is not None and rows:
            outputs.callback(save_csv, args.csv, rows)
        print(text)
    return 130 if outcome.interrupted else 0


def main() -> None:
    parser = Parser(MATCH_PROG, _DESCRIPTION, _EXAMPLES)
    add = parser.add_argument
    kinds = (
        f"{', '.join(BUILT_IN_BOTS)}, FILE.py, FOLDER or cmd:COMMAND; NAME= before it renames it"
    )
    add("bots", nargs="*", metavar="BOT", help=kinds)
    add("--class", dest="class_folder", metavar="DIR", help="enter each folder and bot file in DIR")
    add("--game", choices=VARIANTS, default="draw", help="limit: with betting (default draw)")
    hands = whole_number(1, 2 * MAX_HANDS)
    add("--hands", type=hands, metavar="N", help="for each pair (10000), or each grade (4000)")
    add("--grade", action="store_true", help="play each bot against expert, and judge its moves")
    add(
        "--seed",
        type=whole_number(0),
        metavar="N",
        help="default: a random one, printed at the end",
    )
    add("--turn-seconds", type=duration, default=5, metavar="N", help="for a move (default 5)")
    add("--time-bank", type=duration, metavar="N", help="seconds for all of a bot's moves in a leg")
    add("--fresh-deals", action="store_true", help="never show a bot a deal twice")
    add("--jobs", type=whole_number(1), metavar="N", help="legs at once; a pair has two")
    add(
        "--in-process",
        action="store_true",
        help="far faster: no sockets or clocks; trusted Python only",
    )
    add("--until-clear", action="store_true", help="stop once one bot is better, or they are equal")
    add(
        "--margin",
        type=amount,
        metavar="N",
        help="what counts as equal (0.25 points, or 2 chips per 100)",
    )
    add("--json", action="store_true", help="print the report as one JSON object")
    add("--csv", metavar="FILE", help="also write a row for each pair or grade to FILE")
    add("--report", metavar="DIR", help="also write the results as web pages in DIR")
    add("--history", metavar="FILE", help="append every hand to FILE, for poker-replay")
    run(parser, _main)
