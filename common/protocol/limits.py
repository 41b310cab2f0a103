"""The protocol's version and sizes."""

import re
from unicodedata import category, normalize

from drawpoker.common.text import is_safe

VERSION = 1
MAX_LINE = 4096
MAX_HANDS = 1_000_000
MAX_NAME = 32
MAX_TABLE = 64
MAX_TALK = 200
# Fillers, variation selectors and the like, which show as nothing though they are no format codes.
_UNSEEN = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\ufe00-\ufe0f\U000e0000-\U000e0fff]"
)


def check_label(label: object, limit: int) -> str:
    """Return a player's or table's name, or raise ValueError with what it must be."""
    if not isinstance(label, str) or not label.strip() or len(label) > limit:
        raise ValueError(f"must be text of 1 to {limit} characters, not all blank")
    if not is_safe(label):
        raise ValueError("must hold no control characters, direction overrides or surrogates")
    return label


def name_key(name: str) -> str:
    """Names are one if they differ only by case, form, spacing or unseen characters."""
    folded = normalize("NFKC", normalize("NFKC", name).casefold())
    seen = "".join(char for char in folded if category(char) != "Cf")
    return " ".join(_UNSEEN.sub("", seen).split())
