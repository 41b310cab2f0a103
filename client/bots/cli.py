"""poker-client --bot: at a dealer, or with --solo against another bot in this process."""

import argparse

from drawpoker.client import sentences
from drawpoker.client.bots.loader import bot_name, load_bot
from drawpoker.client.bots.local import end_for, play_locally, result_for, seeded_match
from drawpoker.client.bots.remote import (
    BotLog,
    JoinRequest,
    play_as_bot,
    raise_unless_fair_and_finished,
)
from drawpoker.client.bots.stay import stay
from drawpoker.client.messages import End, Result
from drawpoker.client.options import as_name, connection_for
from drawpoker.common.match.events import HandEnded, MatchEnded
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.words import rate_text
from drawpoker.common.text import counted

_SOLO_HANDS = 10


def run_bot(args: argparse.Namespace) -> int:
    name = args.name[0] if args.name else as_name(bot_name(args.bot))
    if args.stay:
        return stay(args, name)
    return _play_at_a_dealer(args, name) if args.solo is None else _play_solo(args, name)


def _play_at_a_dealer(args: argparse.Namespace, name: str) -> int:
    bot, request = load_bot(args.bot, args.game), JoinRequest(args.table, args.hands, args.game)
    for _ in range(args.matches or 1):
        connection, log = connection_for(args, args.address), BotLog()
        if args.quiet:
            raise_unless_fair_and_finished(play_as_bot(connection, bot, name, request))
            continue
        with log:
            end = play_as_bot(connection, bot, name, request, log.hear)
        _print_ending(end, name, log.opponent)
        print(sentences.fairness_line(end), flush=True)
        if status := sentences.exit_status(end):
            return status
    return 0


def _play_solo(args: argparse.Namespace, name: str) -> int:
    bots = load_bot(args.bot, args.game), load_bot(args.solo, args.game)
    opponent = as_name(bot_name(args.solo))
    match = seeded_match(args.game, args.hands or _SOLO_HANDS, args.seed, (name, opponent))
    for event in play_locally(match, bots):
        if isinstance(event, HandEnded) and not args.quiet:
            _print_hand(result_for(event, 1))
        elif isinstance(event, MatchEnded) and not args.quiet:
            _print_ending(end_for(event, 1), name, opponent)
    return 0


def _print_hand(result: Result) -> None:
    verdict = "tied" if not result.winner else "won" if result.winner == result.seat else "lost"
    bets = f" {abs(result.won)} after {result.betting}" if result.betting else ""
    print(f"Hand {result.hand}: {verdict}{bets}, with {sentences.showdown_text(result)}.")


def _print_ending(end: End, name: str, opponent: str) -> None:
    print(sentences.end_line(end, name, opponent))
    if end.score.hands:
        unit = " chips per 100 hands" if VARIANTS[end.game].has_bets else ""
        hands = counted(end.score.hands, "hand")
        note = ", counting forfeited hands" if end.reason == "forfeit" else ""
        print(f"{name} scored {rate_text(end.score, end.game)}{unit} over {hands}{note}.")
