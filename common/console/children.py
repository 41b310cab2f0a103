"""Start one of our own programs."""

import subprocess
import sys
from typing import Any


def python_command(module: str) -> list[str]:
    """Return how to start one of our modules. -P keeps a user's random.py off its path."""
    return [sys.executable, "-P", "-m", f"drawpoker.{module}"]


def detached_options(windows_flags: int = 0) -> dict[str, Any]:
    """Return the options of Popen that keep Ctrl-C at our terminal from a child."""
    if sys.platform == "win32":
        # A hidden console of its own: Ctrl-Break reaches even another group on ours.
        return {"creationflags": subprocess.CREATE_NO_WINDOW | windows_flags}
    return {"start_new_session": True}
