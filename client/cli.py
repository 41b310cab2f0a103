"""poker-client."""

import argparse
import getpass
import os
import sys
from functools import partial
from typing import Any

from drawpoker.common.console.arguments import Parser, label_up_to, whole_number
from drawpoker.common.console.run import run
from drawpoker.common.console.terminal import is_terminal
from drawpoker.common.errors import BadInput, warn
from drawpoker.common.opponents.built_in import BOTS_HELP
from drawpoker.common.protocol.fields import from_hex
from drawpoker.common.protocol.limits import MAX_HANDS, MAX_NAME, MAX_TABLE
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.text import quoted

_ASK = object()
_EXAMPLES = """\
  poker-client --solo                             play the strongest bot
  poker-client --solo novice --game limit         an easy one, with betting
  poker-client --progress                         see how your play has changed
  poker-client --drill                            try your mistakes again
  poker-client --hotseat                          two people at this keyboard
  poker-client --invite                           deal for a friend on another machine
  poker-client localhost:5252 --name Ann          play whoever else joins that dealer
  poker-client localhost --table ours --hands 5   meet a friend on a busy dealer
  poker-client localhost --watch                  a board of matches, for a projector
  poker-client --solo --bot mybot.py              try a bot, with its prints in view
  poker-client localhost --bot mybot.py --hands 1000
  poker-client HOST --bot mybot.py --name Ann-bot --stay    keep a bot on a club's ladder"""


def _parser() -> Parser:
    about = "Play five-card draw, yourself or through a bot."
    parser = Parser("poker-client", about, f"{_EXAMPLES}\n\n{BOTS_HELP}")
    add, bots = parser.add_argument, "a built-in bot or FILE.py"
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
        help="the length of match to ask for, or of a drill",
    )
    add("--game", choices=VARIANTS, help="limit: with betting (default draw)")
    add(
        "--solo",
        nargs="?",
        const="expert",
        metavar="BOT",
        help=f"play against {bots}, or cmd:COMMAND",
    )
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
        help="repeatable cards, for --solo, --hotseat, --invite and --drill",
    )
    add("--history", metavar="FILE", help="record those games, for poker-replay")
    add("--progress", action="store_true", help="show your skill over time, and your habits")
    add("--json", action="store_true", help="with --progress: a line of JSON for each game")
    add("--drill", action="store_true", help="practise your mistakes, or fresh positions")
    add("--record", metavar="FILE", help="where your own moves are kept, for those two")
    add("--no-record", action="store_true", help="keep no record of your moves")
    add("--bot", metavar="BOT", help=f"let a bot play this seat: {bots}")
    add(
        "--matches", type=whole_number(1), metavar="N", help="with --bot: play N, one after another"
    )
    add("--stay", action="store_true", help="with --bot: join a club, and accept its challenges")
    add("--watch", nargs="?", const="", metavar="N", help="the dealer's board, or its match N")
    add("--quiet", action="store_true", help="with --bot: print nothing but errors")
    add(
        "--password",
        nargs="?",
        const=_ASK,
        help="the dealer's password; with no value, you are asked (default: POKER_PASSWORD)",
    )
    add(
        "--member-key",
        nargs="?",
        const=_ASK,
        metavar="KEY",
        help="your key at a club, once on a new machine; with no value, you are asked",
    )
    add("--dealer-key", metavar="KEY", help="refuse any dealer but the one that prints this key")
    add("--no-encrypt", dest="encrypt", action="store_false", help="talk in the clear")
    add("--tls", action="store_true", help="use TLS, trusting the system's authorities")
    add("--tls-ca", metavar="FILE", help="use TLS, trusting this PEM certificate")
    return parser


def _check_practice(args: argparse.Namespace) -> None:
    if args.record is not None and (args.no_record or not args.record):
        raise BadInput("--record needs the name of a file, and cannot go with --no-record")
    if args.json and not args.progress:
        raise BadInput("--json goes with --progress")
    if args.progress and (args.drill or args.no_record):
        raise BadInput("--progress only reads your record; leave out --drill and --no-record")
    seats = args.address, args.solo, args.invite, args.bot, args.watch, args.table, args.history
    if (args.progress or args.drill) and (args.hotseat or set(seats) != {None}):
        flag = "--progress" if args.progress else "--drill"
        raise BadInput(f"{flag} needs no dealer and no opponent; leave out the way to play")
    if args.record and (args.hotseat or args.bot is not None or args.watch is not None):
        warn("poker-client", f"nothing is written to {args.record}: it is for one person's moves")


def _check(args: argparse.Namespace) -> None:
    if args.solo and args.solo.startswith("cmd:"):
        if args.bot is not None:
            raise BadInput("--solo cmd: is for a person; poker-match plays two bots")
        if args.address:
            raise BadInput("--solo cmd: starts a dealer of its own; leave out the address")
    elif args.solo and not args.address and ":" in args.solo and not args.solo.endswith(".py"):
        args.solo, args.address = "expert", args.solo  # --solo HOST:PORT
    if args.watch and not (args.watch.isascii() and args.watch.isdigit()):
        if args.address:
            raise BadInput(f"--watch takes a match's number, not {quoted(args.watch)}")
        args.watch, args.address = "", args.watch  # --watch HOST:PORT
    local = args.solo is not None or args.hotseat
    if args.watch is not None and (local or args.bot is not None or args.invite is not None):
        raise BadInput("--watch takes no seat; leave out --solo, --hotseat, --invite and --bot")
    if args.hotseat and (args.solo is not None or args.bot is not None):
        raise BadInput("choose one of --solo, --hotseat and --bot; only --solo goes with --bot")
    if local and args.bot is not None and (args.address or args.history or args.matches):
        raise BadInput(
            "--solo with --bot needs no dealer: leave out the address, --history and --matches"
        )
    invites = args.invite is not None
    if invites and (local or args.bot is not None or args.address):
        raise BadInput("--invite starts a dealer, and takes no other address or way to play")
    if invites and (args.password or args.tls or args.tls_ca):
        raise BadInput("--invite has no password or certificate; for those, start poker-server")
    has_dealer = invites or (local and not args.address)
    if args.seed is not None and not (has_dealer or args.drill):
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
    if has_dealer and (args.tls or args.tls_ca or args.dealer_key is not None):
        raise BadInput("--tls, --tls-ca and --dealer-key need the address of a dealer")
    if (args.quiet or args.matches) and args.bot is None:
        raise BadInput("--quiet and --matches go with --bot")
    if args.stay and (args.bot is None or local or args.table or args.hands):
        raise BadInput("--stay goes with --bot at a club, which sets the --table and the --hands")
    if args.member_key is not None and (local or invites or (args.bot and not args.stay)):
        raise BadInput("--member-key is for a club: a person in its lobby, or --bot with --stay")
    if len(args.name) > (2 if args.hotseat else 1):
        raise BadInput("too many --name: give one, or two with --hotseat")


def _ask_secret(flag: str, prompt: str, instead: str) -> str:
    """Typed here, it is in no process list and no shell's history."""
    if not is_terminal(sys.stdin):
        raise BadInput(f"{flag} needs a terminal to ask on; {instead} instead")
    try:
        return getpass.getpass(prompt)
    except (EOFError, UnicodeError):
        raise BadInput(f"nothing could be read for {flag}; {instead} instead") from None


def _member_key(given: Any) -> str:
    if given is _ASK:
        ask = partial(_ask_secret, "--member-key", instead="give the key after it")
        if 0 < len(given := ask("Your key: ").strip()) < 64:
            given += ask("The rest of it: ")  # a narrow window shows it in two rows
    try:
        return from_hex("".join(given.split())).hex()
    except ValueError as error:
        raise BadInput(f"--member-key {error}") from None


def _main(args: argparse.Namespace) -> int:
    _check_practice(args)
    _check(args)
    if args.password is _ASK:
        args.password = os.environ.get("POKER_PASSWORD") or _ask_secret(
            "--password", "The dealer's password: ", "set POKER_PASSWORD"
        )
    if args.member_key is not None:
        args.member_key = _member_key(args.member_key)
    if not (args.progress or args.drill or args.stay):  # those go by the record, or the bot
        args.game = args.game or "draw"
    # Each way to run imports only its own part, which keeps the start quick.
    if args.progress:
        from drawpoker.client.practice.cli import run_progress as run_mode
    elif args.watch is not None:
        from drawpoker.client.watch.cli import run_spectator as run_mode
    elif args.bot is not None:
        from drawpoker.client.bots.cli import run_bot as run_mode
    else:
        from drawpoker.client.terminal.cli import run_terminal as run_mode
    return run_mode(args)


def main() -> None:
    run(_parser(), _main)
