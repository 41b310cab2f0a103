"""poker-client for a person."""

import argparse
import asyncio
import os
from contextlib import ExitStack
from functools import partial

from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.bots.loader import bot_name, command_in, load_bot
from drawpoker.client.bots.program import play_as_program
from drawpoker.client.bots.remote import JoinRequest
from drawpoker.client.options import as_name, connection_for, login_name
from drawpoker.client.practice.recorder import Recorder
from drawpoker.client.screen.display import has_screen
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.drill import drill_for
from drawpoker.client.terminal.live.table import LiveTable
from drawpoker.client.terminal.lobby.entrance import visit
from drawpoker.client.terminal.modes import Modes, ask_seed
from drawpoker.client.terminal.own_dealer import invitation, own_dealer, secret_table
from drawpoker.client.terminal.prompter import Quit
from drawpoker.common.rules.betting import VARIANTS

_HANDS_WITH_BETS = 20  # one would be over with a fold


def run_terminal(args: argparse.Namespace) -> int:
    try:
        return asyncio.run(_play(args))
    except Quit:
        return 0


async def _play(args: argparse.Namespace) -> int:
    log, address, seed, table = Console(), args.address, args.seed, args.table
    console = LiveTable() if has_screen() and not args.plain else log
    args.record = args.record and os.path.abspath(args.record)  # a bot may change the folder
    command = args.solo and command_in(args.solo)
    bot = None if args.solo is None or command else load_bot(args.solo, args.game)
    name = args.name[0] if args.name else login_name()
    recorder = Recorder(name, console.say_prose)
    if trouble := recorder.begin(args, log.interactive):
        for shown_on in {log, console}:
            shown_on.say_prose(trouble)
    if args.drill:
        return await console.run(drill_for(args, console, recorder).run())
    with ExitStack() as stack:
        if args.invite is not None:
            dealer = stack.enter_context(own_dealer(seed, args.history, args.invite, args.hands))
            address = dealer.address
            table = table or secret_table()
            head, tail = map(log.style.bold, invitation(dealer, table, args.game))
            log.say(f"Your friend types:\n  {head} {tail}")
            if console is not log:
                console.say(f"Your friend types:\n  {head} \\\n    {tail}")
        elif not address and (bot or command or args.hotseat):
            if args.hotseat and seed is None:
                seed = await ask_seed(log)
            address = stack.enter_context(own_dealer(seed, args.history)).address
        elif console.interactive:
            console.wait_with("Connecting to the dealer... (Ctrl-C quits)")
        hands = args.hands
        if hands is None and VARIANTS[args.game].has_bets and console.interactive:
            hands = _HANDS_WITH_BETS
        modes = Modes(
            console,
            partial(connection_for, args, address),
            JoinRequest(table, hands, args.game),
            recorder,
        )
        if args.hotseat:
            names = [*args.name, *("Player 1", "Player 2")[len(args.name) :]]
            return await console.run(modes.hotseat(names))
        if command:
            return await console.run(modes.solo(name, partial(play_as_program, command, address)))
        if bot:
            opponent = modes.python_opponent(as_name(bot_name(args.solo)), bot)
            return await console.run(
                modes.solo(name, opponent, args.solo if args.solo in BOTS else None)
            )
        return await console.run(modes.remote(name, partial(visit, args, console, recorder)))
