"""poker-match, once its command line is read: check, play, and give the results."""

import argparse
import json
import os
import secrets
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from drawpoker.common.console.exit import BadInput
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.limits import MAX_HANDS
from drawpoker.server.contest.contestants import Contestant, read_contestants
from drawpoker.server.contest.event import grade_each, play_every_pair
from drawpoker.server.contest.grade_report import Grades, grades_json, grades_text
from drawpoker.server.contest.machine import legs_at_once
from drawpoker.server.contest.report import report_json, report_text
from drawpoker.server.contest.results import Results
from drawpoker.server.contest.spreadsheet import check_csv, grade_row, pairing_row, save_csv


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
    from drawpoker.server.contest.classroom import digest, pages, site

    if isinstance(outcome, Grades):
        summed = digest.digest_of_grades(outcome)
    else:
        summed = digest.digest_of_pairs(outcome, [one.name for one in contestants])
    site.save_site(folder, pages.site_pages(summed))


def run_contest(args: argparse.Namespace) -> int:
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
