"""What the ways of running poker-client read alike from its command line."""

import argparse
import getpass

from drawpoker.client.net.connection import Connection
from drawpoker.common.errors import BadInput
from drawpoker.common.protocol.limits import MAX_NAME
from drawpoker.common.text import safe


def connection_for(args: argparse.Namespace, address: str | None) -> Connection:
    try:
        return Connection(
            address,
            password=args.password,
            tls=args.tls,
            tls_ca=args.tls_ca,
            dealer_key=args.dealer_key,
            encrypt=args.encrypt,
        )
    except ValueError as error:
        raise BadInput(str(error)) from None


def as_name(text: str) -> str:
    return safe(text)[:MAX_NAME].strip() or "Player"


def login_name() -> str:
    try:
        return as_name(getpass.getuser())
    except (KeyError, OSError, ImportError):
        return "Player"
