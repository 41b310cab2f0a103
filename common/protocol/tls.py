"""TLS on one connection, for both ends, with no I/O; and the key by which a dealer is known.

asyncio's own TLS would hold ten times the memory for each player.
"""

import base64
import re
import ssl
from contextlib import suppress
from hashlib import sha256

from drawpoker.common.text import quoted

_KEY_LENGTH = 20
_LONGEST_RECORD = 16_384


def key_of(certificate: bytes) -> str:
    """Return the dealer's key for a certificate in DER."""
    return base64.b32encode(sha256(certificate).digest()).decode().lower()[:_KEY_LENGTH]


def check_key(text: str) -> str:
    if not re.fullmatch(f"[a-z2-7]{{{_KEY_LENGTH}}}", key := text.strip().lower()):
        raise ValueError(
            f"{quoted(text)} is not a dealer's key; copy the {_KEY_LENGTH} letters and digits "
            "that the dealer prints"
        )
    return key


class Tls:
    """During the handshake, send what `output` returns after each `decrypt`."""

    __slots__ = ("_incoming", "_ssl", "has_ended", "is_ready", "output")

    def __init__(self, context: ssl.SSLContext, dealers_name: str | None = None) -> None:
        """A player's end gives the name that it has dialled."""
        self.is_ready = False  # the handshake is over
        self.has_ended = False  # the other end has said goodbye
        self._incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._ssl = context.wrap_bio(self._incoming, outgoing, dealers_name is None, dealers_name)
        self.output = outgoing.read

    @property
    def dealer_key(self) -> str:
        return key_of(self._ssl.getpeercert(binary_form=True) or b"")

    def decrypt(self, data: bytes) -> bytes:
        """Go on with the handshake, and return the text that `data` completes. Raise SSLError."""
        self._incoming.write(data)
        text = b""
        try:
            if not self.is_ready:
                self._ssl.do_handshake()
                self.is_ready = True
            while self._incoming.pending and not self.has_ended:
                text += (record := self._ssl.read(_LONGEST_RECORD))
                self.has_ended = not record
        except ssl.SSLWantReadError:
            pass
        return text

    def encrypt(self, text: bytes) -> bytes:
        """Raise SSLError after damage, or if the other end has left a TLS message unfinished."""
        self._ssl.write(text)
        return self.output()

    def goodbye(self) -> bytes:
        with suppress(ssl.SSLError):  # it would wait for the answer
            self._ssl.unwrap()
        return self.output()
