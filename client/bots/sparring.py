"""poker-client --solo --bot: a bot against another in this process, with its prints in view."""

import argparse
import secrets
from dataclasses import replace

from drawpoker.client.bots.command import print_ending
from drawpoker.client.bots.direct import DirectMatch
from drawpoker.client.bots.loader import load_bot
from drawpoker.client.messages import End, Result
from drawpoker.client.options import as_name
from drawpoker.common.console.bot_names import bot_name
from drawpoker.common.rules.cards import code_line

_HANDS = 10


def run_sparring(args: argparse.Namespace) -> int:
    mine, theirs = load_bot(args.bot, args.game), load_bot(args.solo, args.game)
    name, opponent = (
        args.name[0] if args.name else as_name(bot_name(args.bot)),
        as_name(bot_name(args.solo)),
    )

    def on_result(result: Result) -> None:
        shown = " against ".join(
            code_line(hand.cards) or "a hidden hand" for hand in (result.mine, result.theirs)
        )
        verdict = "tied" if not result.winner else "won" if result.winner == result.seat else "lost"
        bets = f" {abs(result.won)} after {result.betting}" if result.betting else ""
        print(f"Hand {result.hand}: {verdict}{bets}, with {shown}.")
        if mine.on_result:
            mine.on_result(result)

    def on_end(end: End) -> None:
        print_ending(end, name, opponent)
        if mine.on_end:
            mine.on_end(end)

    narrated = mine if args.quiet else replace(mine, on_result=on_result, on_end=on_end)
    seed = secrets.randbits(128) if args.seed is None else args.seed
    DirectMatch([narrated, theirs], args.game, seed, 1).play_out(args.hands or _HANDS)
    return 0
