"""Sign a person in, and on their first visit ask for a name."""

import argparse

from drawpoker.client.bots.remote import JoinRequest
from drawpoker.client.errors import Refused
from drawpoker.client.net.club import ClubConnection
from drawpoker.client.options import login_name, sign_in
from drawpoker.client.practice.recorder import Recorder
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.lobby.lobby import Lobby
from drawpoker.client.terminal.prompt import LEAVING
from drawpoker.client.terminal.prompter import Quit
from drawpoker.common.text import sentence


async def visit(
    args: argparse.Namespace, console: Console, recorder: Recorder, club: ClubConnection
) -> int:
    club.keeps_notes = console.interactive
    name = args.name[0] if args.name else club.keys().last_name
    if name or not console.interactive:
        is_new = await sign_in(club, name or login_name(), args.member_key)
    else:
        is_new = await _ask_for_a_name(console, club, args.member_key)
    recorder.player = club.name
    welcome = f"Welcome back, {club.name}."
    if is_new:
        welcome = f"The name {club.name} is now yours. To take it to another machine, type key."
    request = JoinRequest(args.table, args.hands, args.game)
    return await Lobby(console, club, request, recorder).run(welcome)


async def _ask_for_a_name(console: Console, club: ClubConnection, key: str | None) -> bool:
    console.say("This is a club. The name that you choose stays yours here.")
    while (name := await console.ask("Type your name > ")) is not None:
        if name.lower() in LEAVING:
            break
        try:
            if name:
                return await sign_in(club, name, key)
        except Refused as refusal:
            console.say_prose(sentence(refusal))
    raise Quit
