"""poker-match: its command line."""

import argparse

from drawpoker.common.console.arguments import Parser, amount, duration, whole_number
from drawpoker.common.console.bot_names import BUILT_IN_BOTS
from drawpoker.common.console.exit import run
from drawpoker.common.protocol.limits import MAX_HANDS
from drawpoker.common.rules.betting import VARIANTS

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


def _main(args: argparse.Namespace) -> int:
    # Here and below, each part is imported only when it is asked for, to keep the start quick.
    from drawpoker.server.contest.command import run_contest

    return run_contest(args)


def main() -> None:
    parser = Parser("poker-match", _DESCRIPTION, _EXAMPLES)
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
