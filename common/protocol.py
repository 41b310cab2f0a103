"""What both ends of the wire share: limits, errors, and one JSON object a line."""

import json
import re
from typing import Any, NoReturn

from drawpoker.common.text import is_safe

VERSION = 1
DEFAULT_PORT = 5252
MAX_LINE = 4096
MAX_HANDS = 1_000_000
MAX_NAME = 32
MAX_TABLE = 64

Fields = dict[str, Any]

FATAL_CODES = frozenset(
    {
        *("line_too_long", "too_many_errors", "flooding", "idle", "replaced"),
        *("unsupported_protocol", "bad_password", "tls_required", "server_full", "shutting_down"),
    }
)
# What an answer gets when its turn has passed.
LATE_CODES = ("wrong_hand", "not_your_turn", "wrong_state")


class ProtocolError(Exception):
    """The other side's mistake, with the code that reports it."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.fatal = code in FATAL_CODES

    def line(self) -> str:
        return encode("error", code=self.code, message=str(self), fatal=self.fatal)


class LineSplitter:
    """Cuts a byte stream into lines, holding at most one line's worth."""

    __slots__ = ("_limit", "_rest")

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._rest = b""

    def feed(self, data: bytes) -> list[bytes]:
        """Return the lines that `data` completes.

        A line over the limit is returned without waiting for its end, for `decode` to refuse.
        """
        lines = (self._rest + data).split(b"\n")
        self._rest = lines.pop()
        if self._rest and _too_long(self._rest, self._limit):
            lines.append(self._rest)
            self._rest = b""
        return lines


def _too_long(line: bytes, limit: int) -> bool:
    return len(line) - line.endswith(b"\r") > limit


def _no_constant(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a JSON value")


_scan = json.JSONDecoder(parse_constant=_no_constant).raw_decode
to_json = json.JSONEncoder(separators=(",", ":")).encode


def encode(kind: str, **fields: object) -> str:
    return to_json({"type": kind, **fields}) + "\n"


def decode(line: bytes, limit: int = MAX_LINE) -> Fields | None:
    """Return the message on a line, or None if the line is blank."""
    if len(line) > limit and _too_long(line, limit):
        raise ProtocolError("line_too_long", f"a line may hold at most {limit} bytes")
    try:
        text = line.decode().strip(" \t\r\ufeff")
        if not text:
            return None
        message, end = _scan(text)
        if end < len(text):
            raise ValueError(f"more text follows at column {end + 1}")
    except UnicodeDecodeError:
        raise ProtocolError("bad_json", "the line is not UTF-8; send UTF-8 text") from None
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise ProtocolError(
            "bad_json", f"the line is not JSON ({cause}); send one JSON object a line"
        ) from None
    if type(message) is not dict or type(message.get("type")) is not str:
        raise ProtocolError(
            "bad_message", 'a message is an object with a "type", such as {"type":"ping"}'
        )
    return message


def check_label(label: object, limit: int) -> str:
    """Return a player's or table's name, or raise ValueError with what it must be."""
    if not isinstance(label, str) or not label.strip() or len(label) > limit:
        raise ValueError(f"must be text of 1 to {limit} characters, not all blank")
    if not is_safe(label):
        raise ValueError("must hold no control characters, direction overrides or surrogates")
    return label


def from_hex(text: object) -> bytes:
    """Read a secret, a hash or entropy."""
    if not isinstance(text, str) or not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise ValueError("must be 32 bytes, written as 64 hex digits")
    return bytes.fromhex(text)


def hex_pair(pair: Any) -> list[bytes | None]:
    """Read one hex value or null for each seat."""
    one, two = pair
    return [None if text is None else from_hex(text) for text in (one, two)]


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
