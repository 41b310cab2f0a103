"""poker-client --bot."""

import argparse

from drawpoker.client import words
from drawpoker.client.bots.kit import Narrator, Wish, play_as_bot, raise_unless_fair_and_finished
from drawpoker.client.bots.loader import load_bot
from drawpoker.client.messages import End
from drawpoker.client.options import as_name, connection_for
from drawpoker.common.console.bot_names import bot_name
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.ranking import score_share
from drawpoker.common.text import counted


def run_bot(args: argparse.Namespace) -> int:
    bot = load_bot(args.bot, args.game)
    name = args.name[0] if args.name else as_name(bot_name(args.bot))
    for _ in range(args.matches or 1):
        connection = connection_for(args, args.address)
        narrator = None if args.quiet else Narrator()
        end = play_as_bot(connection, bot, name, Wish(args.table, args.hands, args.game), narrator)
        if narrator is None:
            raise_unless_fair_and_finished(end)
            continue
        assert narrator.start
        print_ending(end, name, narrator.start.opponent)
        print(words.fairness_line(end), flush=True)
        if status := words.exit_status(end):
            return status
    return 0


def print_ending(end: End, name: str, opponent: str) -> None:
    print(words.end_line(end, name, opponent))
    if hands := end.score.wins + end.score.losses + end.score.ties:
        score = f"{score_share(end.score.wins, end.score.ties, hands):.1%}"
        if VARIANTS[end.game].has_bets:
            score = f"{100 * end.score.chips / hands:+z,.1f} chips per 100 hands"
        print(f"{name} scored {score} over {counted(hands, 'hand')}.")
