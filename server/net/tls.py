"""The dealer's certificate."""

import os
import ssl

from drawpoker.common.console.command import BadInput


def load_certificate(cert: str | None, key: str | None) -> ssl.SSLContext | None:
    if cert is None:
        if key:
            raise BadInput("--tls-key needs --tls-cert")
        return None
    for path in (cert, key):
        if path is not None and not os.path.isfile(path):
            raise BadInput(f"there is no file {path}")
        if path is not None and not os.access(path, os.R_OK):
            raise BadInput(f"cannot read {path}: permission denied")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(cert, key)
    except ssl.SSLError:
        if key:
            raise BadInput(f"{cert} and {key} are not a PEM certificate and its key") from None
        raise BadInput(f"{cert} is not a PEM certificate with its key; add --tls-key") from None
    return context
