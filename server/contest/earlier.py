"""Where an output is kept when the next one would lose something that it holds."""

import os
import re
from itertools import count
from pathlib import Path

EARLIER = re.compile(r"\.earlier-\d+")


def earlier_name(path: str) -> Path:
    """Return a free name beside it: grades.earlier-1.csv, or for a folder results.earlier-1."""
    old = Path(os.path.abspath(path))
    stem, suffix = (old.name, "") if old.is_dir() else (old.stem, old.suffix)
    names = (old.with_name(f"{stem}.earlier-{number}{suffix}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
