"""poker-replay."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import suppress

from drawpoker.common.console.arguments import Parser, whole_number
from drawpoker.common.console.run import run
from drawpoker.common.console.style import Style
from drawpoker.common.errors import BadInput, warn
from drawpoker.common.match.record import Mismatch
from drawpoker.common.protocol.framing import to_json
from drawpoker.common.text import counted, quoted
from drawpoker.server.replay import show
from drawpoker.server.replay.lines import EndLine, HandLine, StartLine, Unreadable
from drawpoker.server.replay.reader import read_history
from drawpoker.server.replay.reviews import Reviews
from drawpoker.server.replay.summary import Summary
from drawpoker.server.replay.verify import Verifier

_PROG = "poker-replay"
_EXAMPLES = """\
  poker-replay games.jsonl                     every hand, then totals by player
  poker-replay games.jsonl --match 2 --hand 7  one hand
  poker-replay games.jsonl --verify            recompute the shuffles and the winners
  poker-replay games.jsonl --review --player Ann"""


class _Selection:
    """The records that --match picks. Lines that cannot be read are reported on the way."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.damaged = 0
        self._args = args

    def __iter__(self) -> Iterator[tuple[int, StartLine | HandLine | EndLine]]:
        wanted, matches = self._args.match, 0
        for number, record in read_history(self._args.file):
            if isinstance(record, Unreadable):
                warn(_PROG, f"line {number} is skipped: {record.why}")
                self.damaged += not record.torn
                continue
            start = record if isinstance(record, StartLine) else record.match
            matches = max(matches, start.place)
            if wanted in (None, start.place):
                yield number, record
        if wanted and wanted > matches:
            held = counted(matches, "match", "matches")
            raise BadInput(f"there is no match {wanted}: the file holds {held}")


def _verify(args: argparse.Namespace) -> int:
    if args.hand:
        raise BadInput("--verify checks whole matches; leave out --hand")
    selection, verifier, false = _Selection(args), Verifier(), 0
    for number, record in selection:
        if fault := verifier.take(record):
            false += 1
            warn(_PROG, f"line {number}: {fault}")
    unfinished = list(verifier.unfinished())
    status = 1 if false or selection.damaged else 0
    totals = {
        "ok": not status,
        "verified": verifier.matches,
        "hands": verifier.hands,
        "unfinished": len(unfinished),
        "false": false,
        "damaged_lines": selection.damaged,
    }
    with suppress(BrokenPipeError):  # a reader that leaves early must not hide a failure
        print(to_json(totals) if args.json else show.verdict_text(totals, unfinished))
    return status


def _replay(args: argparse.Namespace) -> int:
    selection, summary, style = _Selection(args), Summary(), Style.of(sys.stdout)
    found = False
    for _, record in selection:
        if isinstance(record, HandLine) and args.hand in (None, record.hand):
            found = True
            if args.json:
                print(to_json(show.hand_json(record)))
                continue
            summary.add(record)
            if not args.summary:
                print(show.hand_text(record, style))
        elif isinstance(record, EndLine) and not args.hand and not args.json:
            summary.add(record)
            if not args.summary:
                print(show.end_text(record))
    if args.hand and not found:
        where = f"match {args.match}" if args.match else "any match"
        raise BadInput(f"there is no hand {args.hand} in {where}")
    if args.summary or not (args.json or args.hand):
        print(summary.text())
    return 2 if selection.damaged else 0


def _review(args: argparse.Namespace) -> int:
    selection, reviews = _Selection(args), Reviews(args.player)
    for number, record in selection:
        if isinstance(record, HandLine) and args.hand in (None, record.hand):
            try:
                reviews.add(record)
            except Mismatch as mismatch:
                warn(_PROG, f"line {number} is skipped: {mismatch}")
                selection.damaged += 1
    if not reviews and (args.player is not None or args.hand):
        whose = "" if args.player is None else f" played by {quoted(args.player)}"
        raise BadInput(f"there is no such hand{whose}; --summary lists the players")
    if args.json:
        for review in reviews.as_json():
            print(to_json(review))
    else:
        print(reviews.as_text(Style.of(sys.stdout)))
    return 2 if selection.damaged else 0


def _main(args: argparse.Namespace) -> int:
    if args.summary and (args.json or args.verify):
        raise BadInput("--summary goes with neither --json nor --verify")
    if args.review and (args.summary or args.verify):
        raise BadInput("--review goes with neither --summary nor --verify")
    if args.player is not None and not args.review:
        raise BadInput("--player goes with --review")
    return _review(args) if args.review else _verify(args) if args.verify else _replay(args)


def main() -> None:
    parser = Parser(_PROG, "Show and check a history file.", _EXAMPLES)
    add = parser.add_argument
    add("file", metavar="FILE", help="written by --history; - for standard input")
    add("--match", type=whole_number(1), metavar="N", help="only the file's Nth match")
    add("--hand", type=whole_number(1), metavar="N", help="only hand N")
    add("--summary", action="store_true", help="only the totals by player")
    add("--review", action="store_true", help="what each player's moves cost against best play")
    add("--player", metavar="NAME", help="with --review: only this player")
    add("--json", action="store_true", help="an object for each hand or review; one for --verify")
    add("--verify", action="store_true", help="exit 1 if a record has been altered")
    run(parser, _main)
