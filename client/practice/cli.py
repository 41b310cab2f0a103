"""poker-client --progress."""

import argparse
import json
import os
import sys
from functools import partial

from drawpoker.client.practice.record_file import default_record, read_record
from drawpoker.client.practice.trend_text import progress_json, progress_text
from drawpoker.client.practice.trends import progress_in
from drawpoker.common.console.style import Style
from drawpoker.common.console.terminal import text_width
from drawpoker.common.errors import BadInput, warn


def run_progress(args: argparse.Namespace) -> int:
    if args.record and not os.path.exists(args.record):
        raise BadInput(f"there is no record {args.record}")
    say = partial(warn, "poker-client")
    games = progress_in(read_record(args.record or default_record(), say))
    games = [progress for progress in games if args.game in (None, progress.game)]
    if args.json:
        for progress in games:
            print(json.dumps(progress_json(progress)))
    elif games:
        style = Style.of(sys.stdout)
        print("\n\n".join(progress_text(progress, style, text_width()) for progress in games))
    else:
        of_game, flag = (f" of {args.game}", f" --game {args.game}") if args.game else ("", "")
        print(f"No hands{of_game} are recorded yet. Play some: poker-client --solo novice{flag}")
    return 0
