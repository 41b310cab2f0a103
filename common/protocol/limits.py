"""The protocol's version and sizes."""

from unicodedata import category, normalize

from drawpoker.common.text import is_safe

VERSION = 1
MAX_LINE = 4096
MAX_HANDS = 1_000_000
MAX_NAME = 32
MAX_TABLE = 64
MAX_TALK = 200


def check_label(label: object, limit: int) -> str:
    """Return a player's or table's name, or raise ValueError with what it must be."""
    if not isinstance(label, str) or not label.strip() or len(label) > limit:
        raise ValueError(f"must be text of 1 to {limit} characters, not all blank")
    if not is_safe(label):
        raise ValueError("must hold no control characters, direction overrides or surrogates")
    return label


def name_key(name: str) -> str:
    """At a club, names are one if they differ only by case, form, spacing or unseen characters."""
    folded = normalize("NFKC", normalize("NFKC", name).casefold())
    return " ".join("".join(char for char in folded if category(char) != "Cf").split())
