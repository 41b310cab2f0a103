"""poker-server."""

import argparse
import asyncio
import dataclasses
import errno
import gc
import logging
import os
from contextlib import ExitStack, closing, nullcontext
from pathlib import Path
from typing import NamedTuple

from drawpoker.common.console.arguments import Parser, duration, whole_number
from drawpoker.common.console.run import run
from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.common.protocol.limits import MAX_HANDS
from drawpoker.common.protocol.tcp import (
    ANY_HOST,
    DEFAULT_PORT,
    is_loopback,
    join_address,
    outward_address,
)
from drawpoker.server import signals
from drawpoker.server.clock import FairClock
from drawpoker.server.log import BackgroundLog, log
from drawpoker.server.net import sockets
from drawpoker.server.net.certificates import Certificate, hosts_certificate, own_certificate
from drawpoker.server.net.listener import MAX_REFUSING, Listener
from drawpoker.server.play.lobby import Lobby
from drawpoker.server.settings import Settings
from drawpoker.server.store.history import History
from drawpoker.server.store.state import StateWriter
from drawpoker.server.store.state_folder import StateFolder

_SPARE_FILES = MAX_REFUSING + 24
_SECONDS_TO_REBOOT = 300
_EXAMPLES = """\
  poker-server                             deal for anyone who can reach this machine
  poker-server --seed 42 --host 127.0.0.1  the same cards every time, on this machine only
  poker-server --club ~/club               members, a lobby and a ranking, kept in that folder
  poker-server --hands 10 --password sesame --history games.jsonl"""


def _parser() -> Parser:
    parser = Parser("poker-server", "Deal two-player five-card draw over TCP.", _EXAMPLES)
    add = parser.add_argument
    add("--host", help="address to listen on (default: all interfaces, IPv4 and IPv6)")
    add(
        "--port",
        type=whole_number(0, 65535),
        default=DEFAULT_PORT,
        help="default 5252; 0: any free one",
    )
    add(
        "--seed",
        type=whole_number(0),
        metavar="N",
        help="deal repeatable, guessable cards, for practice",
    )
    add("--matches", type=whole_number(1), metavar="N", help="exit after N matches")
    add("--history", metavar="FILE", help="append every hand to FILE, for poker-replay")
    add("--state", metavar="DIR", help="keep matches in DIR, so that they survive a restart")
    add("--club", metavar="DIR", help="run a club, and keep all of it in DIR")
    add("--password", help="players must give it (default: POKER_PASSWORD)")
    add("--tls-cert", metavar="FILE", help="speak TLS with this PEM certificate")
    add("--tls-key", metavar="FILE", help="its private key, unless it is in the same file")
    defaults = Settings()
    for flag, kind, text in (
        ("hands", whole_number(1, MAX_HANDS), "hands in a match where no player asks"),
        ("turn-seconds", duration, "time for a move; 0: no clock"),
        ("grace-seconds", duration, "how long a dropped player's seat is held"),
        ("idle-seconds", duration, "time neither waiting nor playing; 0: no limit"),
        ("max-connections", whole_number(1), "in all"),
        ("max-per-address", whole_number(1), "connections from one address, loopback exempt"),
        ("max-new-names", whole_number(1), "that one address may claim at a club in a day"),
    ):
        default = getattr(defaults, flag.replace("-", "_"))
        add(f"--{flag}", type=kind, metavar="N", help=f"{text} (default {default})")
    add("--fixed-hands", action="store_true", help="--hands holds, whatever players ask for")
    add("--spectators", action="store_true", help="let anyone who may play watch matches too")
    add("--quiet", action="store_true", help="log warnings only")
    add("--exit-with-stdin", action="store_true", help="stop when standard input closes")
    add("--no-encrypt", action="store_true", help=argparse.SUPPRESS)  # for poker-client --solo
    return parser


def _settings(args: argparse.Namespace) -> Settings:
    fields = {field.name for field in dataclasses.fields(Settings)}
    given = {
        name: value for name, value in vars(args).items() if name in fields and value is not None
    }
    if args.state is not None:
        given["restart_seconds"] = args.grace_seconds or _SECONDS_TO_REBOOT
    if args.password == "":
        raise BadInput("--password is empty; leave it out to let anyone in")
    given["password"] = args.password or os.environ.get("POKER_PASSWORD") or None
    settings = Settings(**given, is_club=args.club is not None)
    files = sockets.raise_file_limit(settings.max_connections + _SPARE_FILES)
    room = max(files - _SPARE_FILES, min(files // 2, 16))
    if room < settings.max_connections:
        log.warning("the limit on open files allows %d connections", room)
    return dataclasses.replace(settings, max_connections=min(room, settings.max_connections))


def _certificate(args: argparse.Namespace) -> Certificate | None:
    if args.tls_cert is not None:
        return hosts_certificate(args.tls_cert, args.tls_key)
    if args.tls_key:
        raise BadInput("--tls-key needs --tls-cert")
    return None if args.no_encrypt else own_certificate(args.state)


def _greeting(host: str, port: int, settings: Settings, certificate: Certificate | None) -> str:
    key = certificate and certificate.dealer_key
    tls = certificate and not key
    flags = (" --tls" if tls else "") + (" --password" if settings.password else "")
    with_key = f" --dealer-key {key}{flags}" if key else flags
    if host in ANY_HOST:
        places = [
            ("On this machine", "localhost", flags),
            ("On another", outward_address(), with_key),
        ]
    else:
        places = [
            ("On this machine only" if is_loopback(host) else "On any machine", host, with_key)
        ]
    rows = [f"Listening on {join_address(host, port)}"]
    for place, name, more in places:
        rows.append(f"  {place + ':':16} poker-client {join_address(name, port)}{more}")
    if tls:
        rows.append("With a self-signed certificate, players need it as --tls-ca FILE.")
    if settings.seed is not None:
        rows.append("With --seed the cards repeat, and can be guessed. Use it for practice only.")
    return "\n".join([*rows, "Ctrl-C stops the dealer.\n"])


class _Stores(NamedTuple):
    folder: StateFolder | None
    history: History | None
    last_match: int  # of a club, whose journal may be younger than its database


def _open_stores(args: argparse.Namespace, stack: ExitStack) -> _Stores:
    folder, last_match = None, 0
    if (args.state or args.club) and args.grace_seconds == 0:
        flag = "--club" if args.club else "--state"
        raise BadInput(f"{flag} needs --grace-seconds above 0, or nobody could come back")
    if args.club is not None:
        from drawpoker.server.club.database import DATABASE, HISTORY  # others need no sqlite3
        from drawpoker.server.club.folder import prepare

        if args.seed is not None:
            raise BadInput("--club takes no --seed, since its cards could then be guessed")
        if args.state is not None or args.history is not None or not args.club:
            raise BadInput("--club needs a folder, and keeps the --state and the --history there")
        args.state, args.history = args.club, os.path.join(args.club, HISTORY)
        args.spectators = True
        folder = stack.enter_context(closing(StateFolder(args.club, DATABASE)))
        last_match = prepare(Path(args.club))
    elif args.state is not None:
        folder = stack.enter_context(closing(StateFolder(args.state)))
    history = None if args.history is None else stack.enter_context(History(args.history))
    return _Stores(folder, history, last_match)


async def _serve(args: argparse.Namespace, stores: _Stores) -> None:
    folder, history, last_match = stores
    certificate = _certificate(args)
    settings, clock = _settings(args), FairClock(asyncio.get_running_loop())
    state_writer = StateWriter(folder, history, settings, clock) if folder else None
    observers = [one.observe for one in (state_writer, history) if one]
    club = None
    if settings.is_club:
        from drawpoker.server.club.club import Club

        club = Club(Path(args.club), settings, clock, observers)
    lobby = club.lobby if club else Lobby(settings, clock, observers)
    listener = Listener(settings, clock, club or lobby, certificate)
    signals.on_stop_signal(lobby.finished.set)
    if args.exit_with_stdin:
        signals.on_input_closed(lobby.finished.set)
    async with club.running() if club else nullcontext():
        host, port = _listen(listener, args)
        save = None
        try:
            if state_writer:
                saved = state_writer.restore()
                next_match = max(saved.next_match, last_match + 1)
                (club or lobby).reopen(saved._replace(next_match=next_match))
                state_writer.begin(lobby.snapshot)
                save = state_writer.end  # not before: a journal that cannot be read must stay
            # One write, for a script that reads the first line and closes the pipe.
            print(_greeting(host, port, settings, certificate), end="", flush=True)
            await lobby.finished.wait()
        finally:
            if club:
                club.prepare_to_stop()
            is_done = lobby.is_done  # asked first, since suspending empties every table
            if is_suspended := bool(save and save()):
                lobby.seating.suspend()
            await listener.close(for_good=is_done or not is_suspended)


def _listen(listener: Listener, args: argparse.Namespace) -> tuple[str, int]:
    try:
        return listener.listen((args.host and args.host.strip("[]")) or None, args.port)
    except UnicodeError:
        raise BadInput(f"--host {args.host} is not a host name or an address") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Failure(
                f"port {args.port} is already in use; choose another with --port"
            ) from None
        place = join_address(args.host or "0.0.0.0", args.port)
        raise Failure(f"cannot listen on {place}: {cause(error).partition(' (')[0]}") from None


def _main(args: argparse.Namespace) -> int:
    # Play makes no cyclic garbage, and a sweep of a full house stalls every table. But asyncio
    # leaves some for each closed connection, so the young are swept often and the rest seldom.
    gc.set_threshold(10_000, 100)
    with ExitStack() as stack:
        handler = BackgroundLog()
        stack.callback(handler.finish)
        log.addHandler(handler)
        log.setLevel(logging.WARNING if args.quiet else logging.INFO)
        # asyncio warns of every write to a peer that has just gone.
        logging.getLogger("asyncio").setLevel(logging.ERROR)
        asyncio.run(_serve(args, stores := _open_stores(args, stack)))
    gc.freeze()  # or Python would sweep up a full house before it exits
    if stores.history:
        stores.history.check_written()
    return 0


def main() -> None:
    run(_parser(), _main)
