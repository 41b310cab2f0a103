"""Where a dealer is and how far to trust it, and why it could not be reached."""

import os
import socket
import ssl
from dataclasses import dataclass

from drawpoker.common.errors import cause
from drawpoker.common.protocol.tcp import join_address, parse_address
from drawpoker.common.protocol.tls import check_key
from drawpoker.common.text import safe


@dataclass(frozen=True)
class Endpoint:
    host: str
    port: int
    tls: ssl.SSLContext | None = None  # for a port that speaks TLS from the first byte
    dealer_key: str | None = None
    encrypts: bool = True

    def __str__(self) -> str:
        return join_address(self.host, self.port)

    def explain(self, error: OSError) -> str:
        if isinstance(error, ssl.SSLCertVerificationError):
            mend = "if it is self-signed, give that very certificate as --tls-ca FILE"
            if "mismatch" in error.verify_message:
                mend = "connect by a name or an address that it lists"
            why = safe(error.verify_message).rstrip(".")
            return f"the certificate of {self} is not trusted ({why}); {mend}"
        if isinstance(error, ssl.SSLError) or (
            self.tls and isinstance(error, ConnectionResetError)
        ):
            return f"{self} does not seem to speak TLS; try without --tls and --tls-ca"
        if isinstance(error, socket.gaierror):
            return f"cannot find the host {self.host}: {cause(error)}"
        if isinstance(error, TimeoutError):
            return f"no answer from {self}; check the address and any firewall"
        if isinstance(error, ConnectionRefusedError):
            return f"cannot connect to {self}; is poker-server running there? (--solo needs none)"
        return f"cannot connect to {self}: {cause(error)}"


def find_endpoint(
    address: str | None,
    tls: bool = False,
    tls_ca: str | None = None,
    dealer_key: str | None = None,
    encrypt: bool = True,
) -> Endpoint:
    host, port = parse_address(address or os.environ.get("POKER_ADDRESS", ""))
    speaks_tls = tls or tls_ca is not None
    if not encrypt and (speaks_tls or dealer_key is not None):
        raise ValueError("TLS and a dealer's key need encryption; leave out --no-encrypt")
    key = None if dealer_key is None else check_key(dealer_key)
    try:
        context = ssl.create_default_context(cafile=tls_ca) if speaks_tls else None
    except OSError as error:
        why = "it holds none" if isinstance(error, ssl.SSLError) else cause(error)
        raise ValueError(f"cannot read a PEM certificate from {tls_ca}: {why}") from None
    return Endpoint(host, port, context, key, encrypt)
