"""One JSON object a line."""

import json
from typing import Any, NoReturn

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.limits import MAX_LINE

Fields = dict[str, Any]


class LineSplitter:
    """Cuts a byte stream into lines, holding at most one line's worth."""

    __slots__ = ("_limit", "_rest")

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._rest = b""

    @property
    def has_rest(self) -> bool:
        return bool(self._rest)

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


def error_line(error: ProtocolError) -> str:
    return encode("error", code=error.code, message=str(error), fatal=error.fatal)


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
