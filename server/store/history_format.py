"""What the writer and the reader of a history file agree on. README.md has the rest."""

import json
from hashlib import sha256

from drawpoker.common.protocol.framing import Fields

FORMATS = {"draw": 1, "limit": 2}  # so that a file with no betting opens in every release
OPENING = '{"format":'  # how every record starts

_IDENTITY = ("time", "match", "table", "players", "hands", "seeded", "commitment", "entropy_hashes")


def match_id(start: Fields, version: int) -> str:
    """A match's id is a digest of its `start`, so that an edited name or date shows."""
    fields = _IDENTITY if version == 1 else (*_IDENTITY, "game")
    text = json.dumps([start.get(field) for field in fields], separators=(",", ":"))
    return sha256(text.encode()).hexdigest()[:16]


def may_be_torn(line: str) -> bool:
    """Could a write that was cut short have left this line?"""
    return OPENING.startswith(line[: len(OPENING)])
