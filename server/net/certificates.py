"""The certificate that a dealer shows: the host's, or else one of its own making."""

import os
import ssl
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.common.files import replace_files
from drawpoker.common.protocol.tls import key_of
from drawpoker.server.net.self_signed import self_signed

OWN_FILE = "key.pem"


class Certificate(NamedTuple):
    context: ssl.SSLContext
    # The dealer's own has a key, and is offered in `hello`. The host's is used from the first byte.
    dealer_key: str | None = None


def hosts_certificate(cert: str, key: str | None) -> Certificate:
    for path in (cert, key):
        if path is not None and not os.path.isfile(path):
            raise BadInput(f"there is no file {path}")
        if path is not None and not os.access(path, os.R_OK):
            raise BadInput(f"cannot read {path}: permission denied")
    try:
        return Certificate(_context(cert, key))
    except ssl.SSLError:
        if key:
            raise BadInput(f"{cert} and {key} are not a PEM certificate and its key") from None
        raise BadInput(f"{cert} is not a PEM certificate with its key; add --tls-key") from None


def own_certificate(folder: str | None = None) -> Certificate:
    """With a folder, it is the same at every start."""
    try:
        if folder is not None:
            return _kept_in(folder)
        with TemporaryDirectory() as temporary:  # `ssl` reads a key only from a file
            return _kept_in(temporary)
    except OSError as error:
        place = folder or "a temporary folder"
        raise Failure(f"cannot keep the dealer's key in {place}: {cause(error)}") from None


def _kept_in(folder: str) -> Certificate:
    path = os.path.join(folder, OWN_FILE)
    if not os.path.exists(path):
        replace_files({path: self_signed(os.urandom(32)).encode()}, private=True)
    try:
        context = _context(path, None)
        first, end, _ = Path(path).read_text("utf-8-sig").partition(ssl.PEM_FOOTER)
        certificate = ssl.PEM_cert_to_DER_cert(first.lstrip() + end)
    except (ssl.SSLError, ValueError):
        raise BadInput(
            f"{path} is damaged; restore it, or remove it to give the dealer a new key"
        ) from None
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    return Certificate(context, key_of(certificate))


def _context(cert: str, key: str | None) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.num_tickets = 0  # no client of ours resumes a session
    context.load_cert_chain(cert, key)
    return context
