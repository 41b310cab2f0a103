"""poker-match."""

import argparse
import asyncio
import dataclasses
import json
import secrets
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import combinations
from math import comb

from drawpoker.common.console.arguments import Parser, amount, duration, whole_number
from drawpoker.common.console.bot_names import BUILT_IN_BOTS
from drawpoker.common.console.command import BadInput, Failure, run, warn
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.limits import MAX_HANDS
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.server.contest.contestants import Contestant, read_contestants
from drawpoker.server.contest.fixture import Bout, Fixture
from drawpoker.server.contest.grade_report import Grades, grades_json, grades_text
from drawpoker.server.contest.grades import GRADED_SEAT, Grade, in_tiers
from drawpoker.server.contest.in_process import play_in_process
from drawpoker.server.contest.machine import legs_at_once
from drawpoker.server.contest.process import start_reaper
from drawpoker.server.contest.report import report_json, report_text
from drawpoker.server.contest.results import Pairing, Results
from drawpoker.server.contest.schedule import play_on_the_wire
from drawpoker.server.contest.spreadsheet import Row, check_csv, grade_row, pairing_row, save_csv
from drawpoker.server.contest.stopping import Stopper
from drawpoker.server.history.writer import History
from drawpoker.server.play.events import Observer
from drawpoker.server.settings import Settings

_PROG = "poker-match"
_HANDS_FOR_A_PAIR, _HANDS_FOR_A_GRADE = 10_000, 4_000
_MARGINS = {"draw": 0.25, "limit": 2}
_DESCRIPTION = """\
Play every pair of bots on mirrored deals, and say which is better; or grade each bot's moves.

Bots are not sandboxed: each runs with your rights. Run only code that you trust."""
_EXAMPLES = """\
  poker-match mybot.py textbook
  poker-match expert textbook --hands 200000 --jobs 2
  poker-match mybot.py textbook --game limit
  poker-match --grade ann.py ben.py
  poker-match ann.py ben.py "cy=cmd:node cy.js" --csv results.csv"""


def _settings(args: argparse.Namespace, hands: int) -> Settings:
    return Settings(
        seed=args.seed,
        hands=hands,
        matches=1,
        turn_seconds=args.turn_seconds,
        grace_seconds=0,
        max_connections=4,
    )


def _play(args: argparse.Namespace, bouts: Iterable[Bout], legs: int, hands: int) -> bool:
    """Play `legs` legs of `hands` hands. Return whether they were cut short."""
    if args.in_process:
        return play_in_process(bouts, legs * hands, legs_at_once(args.jobs)[0])
    together = 2 if args.until_clear else 1
    jobs, scarce = legs_at_once(wanted := max(together, min(args.jobs, legs)))
    if jobs < together:
        raise Failure(
            f"--until-clear plays two legs at once, and has too few {scarce}; add --in-process"
        )
    if jobs < wanted:
        warn(_PROG, f"--jobs becomes {jobs}: with too few {scarce}, sound bots could forfeit")
    with ExitStack() as stack:
        observers: list[Observer] = []
        if args.history is not None:
            observers.append(stack.enter_context(History(args.history)).observe)
        reaper = stack.enter_context(start_reaper())
        return asyncio.run(
            play_on_the_wire(bouts, legs * hands, observers, reaper, jobs // together)
        )


def _publish(args: argparse.Namespace, text: str, rows: Sequence[Row]) -> None:
    try:
        print(text)
    finally:
        if args.csv is not None and rows:
            save_csv(args.csv, rows)


def _every_pair(args: argparse.Namespace, contestants: Sequence[Contestant]) -> bool:
    if len(contestants) < 2:
        raise BadInput("name at least two bots, such as: poker-match mybot.py textbook")
    hands = args.hands or (MAX_HANDS if args.until_clear else _HANDS_FOR_A_PAIR)
    margin = _MARGINS[args.game] if args.margin is None else args.margin
    if hands % 2:
        warn(_PROG, f"each deal is played twice, so --hands becomes {hands + 1}")
    settings, pairs = _settings(args, (hands + 1) // 2), comb(len(contestants), 2)
    begun: list[Pairing] = []

    def bouts() -> Iterator[Bout]:
        for pair in combinations(contestants, 2):
            begun.append(pairing := Pairing((pair[0].name, pair[1].name), game=args.game))
            pairing.margin = margin if args.until_clear else None
            # Other deals for each pair, so that what a bot has seen is of no use against the next.
            own = dataclasses.replace(settings, first_match=len(begun))
            out, back = pairing.legs
            legs = Fixture(pair, args.game, own, out), Fixture(pair[::-1], args.game, own, back)
            yield Bout(legs, Stopper(pairing) if args.until_clear else None)

    interrupted = _play(args, bouts(), 2 * pairs, settings.hands)
    pairings = [pairing for pairing in begun if pairing.score.hands]
    results = Results(pairings, pairs, args.seed, interrupted, args.game)
    text = json.dumps(report_json(results)) if args.json else report_text(results)
    _publish(args, text, [*map(pairing_row, pairings)])
    return interrupted


def _grade(args: argparse.Namespace, contestants: Sequence[Contestant]) -> bool:
    if not contestants:
        raise BadInput("name the bots to grade, such as: poker-match --grade mybot.py")
    hands = args.hands or _HANDS_FOR_A_GRADE
    if hands > MAX_HANDS:
        raise BadInput(f"a grade takes at most {MAX_HANDS} hands")
    settings, (expert,) = _settings(args, hands), read_contestants(["expert"])
    grades = [Grade(contestant.name, args.game) for contestant in contestants]
    bouts = (
        Bout([Fixture((contestant, expert), args.game, settings, grade.leg)], grade=grade)
        for contestant, grade in zip(contestants, grades, strict=True)
    )
    interrupted = _play(args, bouts, len(grades), hands)
    for grade in grades:
        if (ours := grade.leg.seats[2 - GRADED_SEAT]).fault:
            raise Failure(f"our own expert {ours.reason()}, so {grade.player} cannot be graded")
    tiers = in_tiers(grade for grade in grades if len(grade.leg.winners) == hands)
    report = Grades(tiers, args.game, hands, args.seed, interrupted)
    text = (
        json.dumps(grades_json(report)) if args.json else grades_text(report, Style.of(sys.stdout))
    )
    _publish(args, text, [grade_row(tier, grade) for tier, grade in tiers])
    return interrupted


def _main(args: argparse.Namespace) -> int:
    contestants = read_contestants(args.bots)
    if not args.turn_seconds:
        raise BadInput("--turn-seconds must be more than 0, or a hung bot would stop the event")
    if args.until_clear and (args.grade or len(contestants) > 2):
        raise BadInput(
            "--until-clear compares two bots; more need equal schedules, and a grade a fixed length"
        )
    if args.margin is not None and not args.until_clear:
        raise BadInput("--margin goes with --until-clear")
    if args.in_process and (args.history is not None or not all(one.bot for one in contestants)):
        raise BadInput("--in-process takes built-in bots and Python files, and writes no --history")
    if args.csv is not None:
        check_csv(args.csv, args.history)
    if args.seed is None:
        args.seed = secrets.randbits(128)
    interrupted = (_grade if args.grade else _every_pair)(args, contestants)
    return 130 if interrupted else 0


def main() -> None:
    parser = Parser(_PROG, _DESCRIPTION, _EXAMPLES)
    add = parser.add_argument
    kinds = f"{', '.join(BUILT_IN_BOTS)}, FILE.py or cmd:COMMAND; NAME= before it renames it"
    add("bots", nargs="*", metavar="BOT", help=kinds)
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
    add("--jobs", type=whole_number(1), default=1, metavar="N", help="legs at once; a pair has two")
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
    add("--history", metavar="FILE", help="append every hand to FILE, for poker-replay")
    run(parser, _main)
