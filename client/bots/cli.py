"""poker-client --bot: at a dealer, or with --solo against another bot in this process."""

import argparse
import secrets
from dataclasses import replace

from drawpoker.client import sentences
from drawpoker.client.bots.direct import DirectMatch
from drawpoker.client.bots.loader import load_bot
from drawpoker.client.bots.remote import (
    BotLog,
    JoinRequest,
    play_as_bot,
    raise_unless_fair_and_finished,
)
from drawpoker.client.messages import End, Result
from drawpoker.client.options import as_name, connection_for
from drawpoker.common.console.bot_names import bot_name
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.cards import code_line
from drawpoker.common.rules.ranking import score_share
from drawpoker.common.text import counted


def run_bot(args: argparse.Namespace) -> int:
    bot = load_bot(args.bot, args.game)
    name = args.name[0] if args.name else as_name(bot_name(args.bot))
    for _ in range(args.matches or 1):
        connection = connection_for(args, args.address)
        log = None if args.quiet else BotLog()
        end = play_as_bot(
            connection, bot, name, JoinRequest(args.table, args.hands, args.game), log
        )
        if log is None:
            raise_unless_fair_and_finished(end)
            continue
        assert log.start
        print_ending(end, name, log.start.opponent)
        print(sentences.fairness_line(end), flush=True)
        if status := sentences.exit_status(end):
            return status
    return 0


def print_ending(end: End, name: str, opponent: str) -> None:
    print(sentences.end_line(end, name, opponent))
    if hands := end.score.wins + end.score.losses + end.score.ties:
        score = f"{score_share(end.score.wins, end.score.ties, hands):.1%}"
        if VARIANTS[end.game].has_bets:
            score = f"{100 * end.score.chips / hands:+z,.1f} chips per 100 hands"
        print(f"{name} scored {score} over {counted(hands, 'hand')}.")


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
