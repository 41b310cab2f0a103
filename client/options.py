"""What the ways of running poker-client read alike from its command line."""

import argparse
import getpass

from drawpoker.client.errors import Refused
from drawpoker.client.net.club import ClubConnection
from drawpoker.common.errors import BadInput
from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.common.protocol.limits import MAX_NAME, name_key
from drawpoker.common.text import safe


def connection_for(args: argparse.Namespace, address: str | None) -> ClubConnection:
    try:
        return ClubConnection(
            address,
            password=args.password,
            tls=args.tls,
            tls_ca=args.tls_ca,
            dealer_key=args.dealer_key,
            encrypt=args.encrypt,
        )
    except ValueError as error:
        raise BadInput(str(error)) from None


async def sign_in(
    club: ClubConnection, name: str, key: str | None, bots_games: list[str] | None = None
) -> bool:
    """Return whether the name is new."""
    is_bot = bool(bots_games)
    try:
        return await club.sign_in(name, key=key, bot=is_bot, games=bots_games, claim=key is None)
    except Refused as refusal:
        if refusal.code != "name_taken" or name_key(name) in STRATEGIES:
            raise
        mend = "choose another. If it is yours, give its key with --member-key"
        mend = "check the key" if key else mend
        raise Refused(f"{refusal}; {mend}, or ask the host for a new one", refusal.code) from None


def as_name(text: str) -> str:
    return safe(text)[:MAX_NAME].strip() or "Player"


def login_name() -> str:
    try:
        return as_name(getpass.getuser())
    except (KeyError, OSError, ImportError):
        return "Player"
