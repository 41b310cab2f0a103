"""poker-club."""

import argparse
import os
from pathlib import Path

from drawpoker.common.console.arguments import Parser
from drawpoker.common.console.columns import tabulate
from drawpoker.common.console.run import run
from drawpoker.common.errors import BadInput
from drawpoker.common.text import quoted, safe
from drawpoker.server.club import members
from drawpoker.server.club.database import DATABASE, Database, back_up, explained, open_database

_EXAMPLES = """\
  poker-club DIR members       list them
  poker-club DIR ban NAME      send them away, and take them off the ranking
  poker-club DIR unban NAME
  poker-club DIR reset NAME    print a new key for one who has lost theirs
  poker-club DIR backup FILE   to restore it, copy it to an empty folder as club.sqlite3"""


def _parser() -> Parser:
    about = "Look after the club of poker-server --club DIR, also while that runs."
    parser = Parser("poker-club", about, _EXAMPLES)
    parser.add_argument("folder", metavar="DIR")
    parser.add_argument("action", choices=("members", "ban", "unban", "reset", "backup"))
    parser.add_argument("target", nargs="?", metavar="NAME|FILE")
    return parser


def _members_text(db: Database) -> str:
    rows = [
        [safe(name), "bot" if is_bot else "person", joined, f"{matches:,}", last or "", ban]
        for name, is_bot, is_banned, joined, matches, last in members.listing(db)
        for ban in ["banned" if is_banned else ""]
    ]
    heads = ["Name", "Kind", "Joined", "Rated matches", "Last one", ""]
    return tabulate([heads, *rows], left=(0, 1, 2, 4)) if rows else "The club has no members yet."


def _change(db: Database, action: str, name: str) -> str:
    if not (account := members.find(db, safe(name))):
        raise BadInput(f"the club has no member {quoted(name)}; see poker-club DIR members")
    if action != "reset":
        members.set_ban(db, name, action == "ban")
        return f"{account.name} is {'banned' if action == 'ban' else 'not banned'}."
    members.set_key(db, name, key := os.urandom(32))
    how = "Their old one no longer works. They give it once, to poker-client --member-key."
    return f"The new key of {account.name}:\n{key.hex()}\n{how}"


def _main(args: argparse.Namespace) -> int:
    if (args.action == "members") != (not args.target):
        needs = {"members": "nothing more", "backup": "a file"}.get(args.action, "a name")
        raise BadInput(f"{args.action} takes {needs}")
    with explained(path := Path(args.folder, DATABASE)):
        if not path.exists():
            raise BadInput(f"{args.folder} holds no club; start one with poker-server --club")
        with open_database(path) as db:
            if args.action == "backup":
                back_up(db, path, Path(args.target))
                text = f"The club is backed up in {safe(args.target)}. Keep it private."
            elif args.action == "members":
                text = _members_text(db)
            else:
                text = _change(db, args.action, args.target)
    print(text)
    return 0


def main() -> None:
    run(_parser(), _main)
