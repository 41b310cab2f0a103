"""poker-client."""

import argparse
import asyncio
import getpass
import sys
from contextlib import ExitStack
from functools import partial

from drawpoker.client import words
from drawpoker.client.bots.kit import Narrator, Wish, play_as_bot, raise_unless_fair_and_finished
from drawpoker.client.bots.loader import BotCrashed, load_bot
from drawpoker.client.net.connection import Connection
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.live.live import LiveConsole
from drawpoker.client.terminal.own_dealer import invitation, own_dealer, secret_table
from drawpoker.client.terminal.person import Quit
from drawpoker.client.terminal.screen.display import has_screen
from drawpoker.client.terminal.session import Session, ask_seed
from drawpoker.common.console.arguments import Parser, label_up_to, whole_number
from drawpoker.common.console.bot_names import BUILT_IN_BOTS, bot_name
from drawpoker.common.console.command import BadInput, run
from drawpoker.common.protocol.limits import MAX_HANDS, MAX_NAME, MAX_TABLE
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.ranking import score_share
from drawpoker.common.text import counted, safe

_HANDS_WITH_BETS = 20  # one would be over with a fold
_EXAMPLES = """\
  poker-client --solo                             play the strongest bot
  poker-client --solo --game limit                the same, with betting
  poker-client --hotseat                          two people at this keyboard
  poker-client --invite                           deal for a friend on another machine
  poker-client localhost:5252 --name Ann          play whoever else joins that dealer
  poker-client localhost --table ours --hands 5   meet a friend on a busy dealer
  poker-client localhost --bot mybot.py --hands 1000"""


def _parser() -> Parser:
    parser = Parser("poker-client", "Play five-card draw, yourself or through a bot.", _EXAMPLES)
    add, bots = parser.add_argument, f"{', '.join(BUILT_IN_BOTS)} or FILE.py"
    add("address", nargs="?", metavar="HOST[:PORT]", help="default: POKER_ADDRESS, else localhost")
    add(
        "--name",
        type=label_up_to(MAX_NAME),
        action="append",
        default=[],
        help="twice with --hotseat",
    )
    add("--table", type=label_up_to(MAX_TABLE), help="play only someone who names the same table")
    add(
        "--hands",
        type=whole_number(1, MAX_HANDS),
        metavar="N",
        help="the length of match to ask for",
    )
    add("--game", choices=VARIANTS, default="draw", help="limit: with betting (default draw)")
    add("--solo", nargs="?", const="expert", metavar="BOT", help=f"play against {bots}")
    add(
        "--invite",
        nargs="?",
        const="",
        metavar="HOST:PORT",
        help="start a dealer, and print the command that a friend types",
    )
    add("--plain", action="store_true", help="a scrolling log, not a live table")
    add("--hotseat", action="store_true", help="two people at one keyboard")
    add(
        "--seed",
        type=whole_number(0),
        metavar="N",
        help="repeatable cards, for --solo, --hotseat and --invite",
    )
    add("--history", metavar="FILE", help="record those games, for poker-replay")
    add("--bot", metavar="BOT", help=f"let a bot play this seat: {bots}")
    add("--quiet", action="store_true", help="with --bot: print nothing but errors")
    add("--password", help="the dealer's password (default: POKER_PASSWORD)")
    add("--tls", action="store_true", help="use TLS, trusting the system's authorities")
    add("--tls-ca", metavar="FILE", help="use TLS, trusting this PEM certificate")
    return parser


def _check(args: argparse.Namespace) -> None:
    if args.solo and not args.address and ":" in args.solo and not args.solo.endswith(".py"):
        args.solo, args.address = "expert", args.solo  # --solo HOST:PORT
    local = args.solo is not None or args.hotseat
    if (args.solo is not None) + args.hotseat + (args.bot is not None) > 1:
        raise BadInput("choose one of --solo, --hotseat and --bot")
    invites = args.invite is not None
    if invites and (local or args.bot is not None or args.address):
        raise BadInput("--invite starts a dealer, and takes no other address or way to play")
    if invites and (args.password or args.tls or args.tls_ca):
        raise BadInput("--invite has no password or TLS; for those, start poker-server")
    has_dealer = invites or (local and not args.address)
    if args.seed is not None and not has_dealer:
        raise BadInput(
            "--seed needs --invite, or --solo or --hotseat and no address; "
            "or give it to poker-server"
        )
    if args.history is not None and not has_dealer:
        raise BadInput(
            "--history needs --invite, or --solo or --hotseat and no address; "
            "or give it to poker-server"
        )
    if local and args.table:
        raise BadInput("--solo and --hotseat take a table of their own; leave out --table")
    if local and not args.address and (args.tls or args.tls_ca):
        raise BadInput("--tls and --tls-ca need the address of a dealer")
    if args.quiet and args.bot is None:
        raise BadInput("--quiet goes with --bot")
    if len(args.name) > 1 + args.hotseat:
        raise BadInput("too many --name: give one, or two with --hotseat")


def _connection(args: argparse.Namespace, address: str | None) -> Connection:
    try:
        return Connection(address, password=args.password, tls=args.tls, tls_ca=args.tls_ca)
    except ValueError as error:
        raise BadInput(str(error)) from None


def _as_name(text: str) -> str:
    return safe(text)[:MAX_NAME].strip() or "Player"


def _login_name() -> str:
    try:
        return _as_name(getpass.getuser())
    except (KeyError, OSError, ImportError):
        return "Player"


def _run_bot(args: argparse.Namespace) -> int:
    connection, bot = _connection(args, args.address), load_bot(args.bot, args.game)
    name = args.name[0] if args.name else _as_name(bot_name(args.bot))
    narrator = None if args.quiet else Narrator()
    end = play_as_bot(connection, bot, name, Wish(args.table, args.hands, args.game), narrator)
    if narrator is None:
        raise_unless_fair_and_finished(end)
        return 0
    assert narrator.start
    print(words.end_line(end, name, narrator.start.opponent))
    if hands := end.score.wins + end.score.losses + end.score.ties:
        score = f"{score_share(end.score.wins, end.score.ties, hands):.1%}"
        if VARIANTS[end.game].has_bets:
            score = f"{100 * end.score.chips / hands:+z,.1f} chips per 100 hands"
        print(f"{name} scored {score} over {counted(hands, 'hand')}.")
    print(words.fairness_line(end))
    return words.exit_status(end)


async def _run_terminal(args: argparse.Namespace) -> int:
    log, address, seed, table = Console(), args.address, args.seed, args.table
    console = LiveConsole() if has_screen() and not args.plain else log
    bot = None if args.solo is None else load_bot(args.solo, args.game)
    with ExitStack() as stack:
        if args.invite is not None:
            address, theirs = stack.enter_context(
                own_dealer(seed, args.history, args.invite, args.hands)
            )
            table = table or secret_table()
            command = log.style.bold(invitation(theirs, table, args.game))
            for shown_on in {log, console}:
                shown_on.say(f"Your friend types:\n  {command}")
        elif not address and (bot or args.hotseat):
            if args.hotseat and seed is None:
                seed = await ask_seed(log)
            address, _ = stack.enter_context(own_dealer(seed, args.history))
        elif console.interactive:
            console.wait_with("Connecting to the dealer... (Ctrl-C quits)")
        hands = args.hands
        if hands is None and VARIANTS[args.game].has_bets and console.interactive:
            hands = _HANDS_WITH_BETS
        session = Session(
            console, partial(_connection, args, address), Wish(table, hands, args.game)
        )
        if args.hotseat:
            names = [*args.name, *("Player 1", "Player 2")[len(args.name) :]]
            return await console.run(session.hotseat(names))
        name = args.name[0] if args.name else _login_name()
        if bot:
            return await console.run(session.solo(name, _as_name(bot_name(args.solo)), bot))
        return await console.run(session.remote(name))


def _main(args: argparse.Namespace) -> int:
    _check(args)
    try:
        return asyncio.run(_run_terminal(args)) if args.bot is None else _run_bot(args)
    except Quit:
        return 0
    except BotCrashed as crash:
        print(crash.trace, end="", file=sys.stderr)
        return 1


def main() -> None:
    run(_parser(), _main)
