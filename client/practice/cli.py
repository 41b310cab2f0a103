"""poker-client --progress."""

import argparse
import json
import os
import sys
from functools import partial

from drawpoker.client.options import login_name
from drawpoker.client.practice.record_file import Record, default_record
from drawpoker.client.practice.trend_text import progress_json, progress_text
from drawpoker.client.practice.trends import progress_in
from drawpoker.common.console.style import Style
from drawpoker.common.console.terminal import text_width
from drawpoker.common.errors import BadInput, warn


def run_progress(args: argparse.Namespace) -> int:
    if args.record and not os.path.exists(args.record):
        raise BadInput(f"there is no record {args.record}")
    record = Record(args.record or default_record(), partial(warn, "poker-client"))
    player = record.choose(next(iter(args.name), None), login_name())
    games = progress_in(record.lines_of(player))
    games = [progress for progress in games if args.game in (None, progress.game)]
    if args.json:
        for progress in games:
            print(json.dumps(progress_json(progress, player)))
    elif games:
        style = Style.of(sys.stdout)
        print("\n\n".join(progress_text(one, player, style, text_width()) for one in games))
    else:
        of_game, flag = (f" of {args.game}", f" --game {args.game}") if args.game else ("", "")
        print(f"No hands{of_game} are recorded yet. Play some: poker-client --solo novice{flag}")
    return 0
