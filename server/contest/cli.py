"""poker-match: turn its flags into a plan, have it played, and give out the report."""

import argparse
import json
import os
import secrets
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from drawpoker.common.console.arguments import Parser, amount, duration, whole_number
from drawpoker.common.console.run import run
from drawpoker.common.console.style import Style
from drawpoker.common.errors import BadInput, Failure, warn
from drawpoker.common.opponents.built_in import BOTS_HELP
from drawpoker.common.protocol.limits import MAX_HANDS
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.server.contest.entries.command_line import read_entries
from drawpoker.server.contest.entries.downloads import Class, read_class
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.entries.sandboxing import sandboxed
from drawpoker.server.contest.output.csv_file import check_csv, holds_data, save_csv, save_standings
from drawpoker.server.contest.output.json_report import report_json
from drawpoker.server.contest.output.pages import site_pages
from drawpoker.server.contest.output.site import check_site, is_report_folder, save_site
from drawpoker.server.contest.output.text import report_text
from drawpoker.server.contest.plan import Plan
from drawpoker.server.contest.play.runner import run_contest
from drawpoker.server.contest.report import Report
from drawpoker.server.contest.saves import Save, open_save
from drawpoker.server.store.history import History

_PROG = "poker-match"
_HANDS_FOR_A_PAIR, _HANDS_FOR_A_GRADE = 10_000, 4_000
_MARGINS = {"draw": 0.25, "limit": 2}
_LEAST_CLASS_BANK, _CLASS_BANK_PER_HAND = 30, 0.015
_DESCRIPTION = """\
Play every pair of bots on mirrored deals, and say which is better; or grade each bot's moves.

The entries of --class run in a sandbox. Without --sandbox, other bots have all your rights."""
_EXAMPLES = """\
  poker-match mybot.py textbook
  poker-match expert textbook --hands 200000 --jobs 2
  poker-match mybot.py textbook --game limit
  poker-match --grade ann.py ben.py
  poker-match --exploit mybot.py
  poker-match --class submissions.zip --grade --csv grades.csv --report results
  poker-match ann.py ben.py "cy=cmd:node cy.js" --csv results.csv"""


def parser() -> Parser:
    flags = Parser(_PROG, _DESCRIPTION, f"{_EXAMPLES}\n\n{BOTS_HELP}")
    add = flags.add_argument
    kinds = "a built-in bot, FILE.py, FOLDER or cmd:COMMAND; NAME= before it renames it"
    add("bots", nargs="*", metavar="BOT", help=kinds)
    add(
        "--class",
        dest="class_folder",
        metavar="DIR|ZIP",
        help="enter a folder of bots, or a download",
    )
    add(
        "--sandbox",
        action=argparse.BooleanOptionalAction,
        help="confine every bot, or none (default: only those of --class)",
    )
    add("--game", choices=VARIANTS, help="limit: with betting (default draw)")
    hands = whole_number(1, 2 * MAX_HANDS)
    add("--hands", type=hands, metavar="N", help="for each pair (10000), or each grade (4000)")
    add("--grade", action="store_true", help="play each bot against expert, and judge its moves")
    add("--exploit", action="store_true", help="grade in limit, and play each bot's worst opponent")
    add("--seed", type=whole_number(0), metavar="N", help="default: random, printed at the end")
    add("--turn-seconds", type=duration, default=5, metavar="N", help="for a move (default 5)")
    add("--time-bank", type=duration, metavar="N", help="seconds for all of a bot's moves in a leg")
    add("--fresh-deals", action="store_true", help="never show a bot a deal twice")
    add("--jobs", type=whole_number(1), metavar="N", help="legs at once; a pair has two")
    add("--in-process", action="store_true", help="far faster, with no clock; trusted Python only")
    add("--until-clear", action="store_true", help="stop once one bot is better, or they are equal")
    equal = "what counts as equal (0.25 points, or 2 chips per 100)"
    add("--margin", type=amount, metavar="N", help=equal)
    add("--json", action="store_true", help="print the report as one JSON object")
    add("--csv", metavar="FILE", help="also write a row for each pair or grade to FILE")
    add("--standings", metavar="FILE", help="also write a CSV row for each entry to FILE")
    add("--report", metavar="DIR", help="also write the results as web pages in DIR")
    add("--history", metavar="FILE", help="append every hand to FILE, for poker-replay")
    add("--save", metavar="FILE", help="keep the results in FILE, and play only what it lacks")
    return flags


def _say(message: str) -> None:
    warn(_PROG, message)


def _entries(args: argparse.Namespace, copies: ExitStack) -> tuple[list[Entry], list[str]]:
    """Return them with the problems of the class."""
    entries, is_class = read_entries(args.bots, copies), args.class_folder is not None
    has_folders = any(entry.submission for entry in entries)
    if args.in_process and (is_class or has_folders or args.time_bank is not None):
        raise BadInput(
            "--in-process is for trusted code and has no clock, "
            "so it takes no --class, folder or --time-bank"
        )
    if args.in_process and args.sandbox:
        raise BadInput("--in-process is for trusted code, so it has no --sandbox")
    outputs = [*filter(None, (args.report, args.csv, args.standings, args.history, args.save))]
    found = _read_class(args.class_folder, outputs, copies) if is_class else Class([], None, {}, [])
    entries = read_entries(args.bots, copies, found.entries)
    if args.sandbox or (is_class and args.sandbox is None):
        count = len(entries) if args.sandbox else len(found.entries)
        private = [args.class_folder, *outputs] if is_class else outputs
        entries[:count] = sandboxed(entries[:count], private, copies)
    return entries, found.problems


def _read_class(path: str, outputs: Sequence[str], copies: ExitStack) -> Class:
    found = read_class(path, outputs, is_report_folder, copies)
    if found.system:
        ids = "; in a task for groups, each id is a group's number" * (found.system == "Moodle")
        _say(f"reading a download from {found.system}{ids}")
    for kind, names in found.left_out.items():  # a student's work must not go missing in silence
        _say(f"not entered, being {kind}: {', '.join(names)}")
    for problem in found.problems:
        _say(problem)
    return found


def _check(args: argparse.Namespace, entries: Sequence[Entry]) -> None:
    if not args.turn_seconds:
        raise BadInput("--turn-seconds must be more than 0, or a hung bot would stop the contest")
    if args.until_clear and (args.grade or args.class_folder or len(entries) > 2):
        raise BadInput(
            "--until-clear compares two bots; more need equal schedules, and a grade a fixed length"
        )
    if args.margin is not None and not args.until_clear:
        raise BadInput("--margin goes with --until-clear")
    if args.in_process and (args.history is not None or not all(one.bot for one in entries)):
        raise BadInput("--in-process takes built-in bots and Python files, and writes no --history")
    if args.grade and not entries:
        raise BadInput("name the bots to grade, such as: poker-match --grade mybot.py")
    if args.grade and (args.hands or 0) > MAX_HANDS:
        raise BadInput(f"a grade takes at most {MAX_HANDS} hands")
    if not args.grade and len(entries) < 2:
        raise BadInput("name at least two bots, such as: poker-match mybot.py textbook")


def _warn_of_doubts(args: argparse.Namespace, entries: Sequence[Entry]) -> None:
    for entry in entries:
        if entry.note:
            _say(f"{entry.name}: {entry.note}")
        if args.until_clear and entry.may_learn():
            _say(
                f"--until-clear assumes that {entry.name} plays as well at first as later; "
                "if it learns, leave the flag out and play a long match"
            )


def _warn_of_bets(entries: Sequence[Entry]) -> None:
    files = [entry for entry in entries if entry.bot and not entry.is_built_in]
    if files and 2 * sum(entry.defines("bet") for entry in files) >= len(files):
        _say("the bots define bet, but no betting is graded; add --game limit, or --game draw")


def _hands_in_a_leg(args: argparse.Namespace) -> int:
    if args.grade:
        return args.hands or _HANDS_FOR_A_GRADE
    hands: int = args.hands or (MAX_HANDS if args.until_clear else _HANDS_FOR_A_PAIR)
    if hands % 2:
        is_mirrored = not args.fresh_deals and args.class_folder is None
        why = "each deal is played twice" if is_mirrored else "a pair plays two equal legs"
        _say(f"{why}, so --hands becomes {hands + 1}")
    return (hands + 1) // 2


def plan_of(args: argparse.Namespace, copies: ExitStack) -> Plan:
    """What is unpacked for its entries lasts as long as `copies`."""
    if args.exploit and args.game == "draw":
        raise BadInput(
            "--exploit is for limit: with no betting, no opponent can win much more from a bot "
            "than its grade shows; leave out --game draw, or use --grade"
        )
    args.grade |= args.exploit
    entries, problems = _entries(args, copies)
    _check(args, entries)
    args.has_game = bool(args.game or args.exploit)
    args.game = args.game or ("limit" if args.exploit else "draw")
    _warn_of_doubts(args, entries)
    is_class, hands = args.class_folder is not None, _hands_in_a_leg(args)
    bank, margin = args.time_bank, args.margin
    if bank is None and is_class:
        bank = max(_LEAST_CLASS_BANK, round(_CLASS_BANK_PER_HAND * hands))
    if margin is None and args.until_clear:
        margin = _MARGINS[args.game]
    return Plan(
        entries=tuple(entries),
        game=args.game,
        hands=hands,
        seed=secrets.randbits(128) if args.seed is None else args.seed,
        is_grade=args.grade,
        exploits=args.exploit,
        is_class=is_class,
        is_sandboxed=is_class if args.sandbox is None else args.sandbox,
        fresh_deals=args.fresh_deals or is_class,
        turn_seconds=args.turn_seconds,
        time_bank=bank or 0,
        margin=margin,
        judges_pairs=args.report is not None or args.save is not None,
        in_process=args.in_process,
        problems=tuple(problems),
        jobs=args.jobs or (None if is_class else 1),
    )


class _Output(NamedTuple):
    """The file of --csv, or the folder of --report."""

    path: str
    has_earlier: bool  # results, which only a whole contest's may replace
    save: Callable[[str, Report], Path | None]  # returns where it has kept the earlier one
    needs_results: bool = False  # the pages can say why there are none


def _outputs(args: argparse.Namespace, plan: Plan) -> list[_Output]:
    outputs = []
    if args.report is not None:  # first, since the other files may go in its folder
        files = [args.history, args.save, args.csv, args.standings]
        check_site(args.report, (entry.name for entry in plan.entries), files)
        outputs.append(_Output(args.report, is_report_folder(Path(args.report)), _save_pages))
    if args.csv is not None:
        check_csv("--csv", args.csv, [args.history, args.save])
        outputs.append(
            _Output(
                args.csv,
                holds_data(args.csv),
                partial(save_csv, pages=args.report),
                needs_results=True,
            )
        )
    if args.standings is not None:
        check_csv("--standings", args.standings, [args.history, args.save, args.csv])
        outputs.append(
            _Output(
                args.standings,
                holds_data(args.standings),
                partial(save_standings, pages=args.report),
            )
        )
    return outputs


def _save_pages(folder: str, report: Report) -> Path | None:
    return save_site(folder, site_pages(report))


def _save(output: _Output, report: Report) -> None:
    has_results = bool(report.rows if report.plan.is_grade else report.pairs)
    if report.interrupted and (output.has_earlier or not has_results):
        _leave(output, "the contest was interrupted")
    elif output.needs_results and not has_results:
        _leave(output, "no pair was played")
    else:
        if kept := output.save(output.path, report):
            _say(f"{output.path} held what the new one lacks, so it is kept as {kept.name}")
        if report.interrupted:
            _say(f"{output.path} holds only the results so far")


def _leave(output: _Output, why: str) -> None:
    _say(f"{output.path} is {'left as it was' if output.has_earlier else 'not written'}: {why}")


def _main(args: argparse.Namespace) -> int:
    with ExitStack() as files:
        plan = plan_of(args, files)
        outputs, save = _outputs(args, plan), None
        if args.save is not None:
            if args.history and os.path.realpath(args.history) == os.path.realpath(args.save):
                raise BadInput("--save and --history need a file each")
            save = files.enter_context(open_save(args.save, _say))
            plan = save.resume(plan, args.seed is not None, files)
        if not args.has_game and (plan.is_grade or plan.is_class):
            _warn_of_bets(plan.entries)
        return _play(args, plan, outputs, save)


def _play(args: argparse.Namespace, plan: Plan, outputs: list[_Output], save: Save | None) -> int:
    history = None if args.history is None else History(args.history)
    try:
        with history or nullcontext():
            report = run_contest(plan, history, _say, save)
    except Failure:
        for output in outputs:
            if output.has_earlier:
                _leave(output, "the contest failed")
        raise
    with ExitStack() as steps:  # each is taken, last first, even if another fails
        if save:
            steps.callback(save.check_written)
        if history:
            steps.callback(history.check_written)
        for output in outputs:
            steps.callback(_save, output, report)
        if args.json:
            print(json.dumps(report_json(report)))
        else:
            print(report_text(report, Style.of(sys.stdout)))
    if plan.problems and not report.interrupted:
        raise Failure(f"some marks may be missing: {'; '.join(plan.problems)}")
    return 130 if report.interrupted else 0


def main() -> None:
    run(parser(), _main)
