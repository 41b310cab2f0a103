"""Start one of our own programs. That is how the client and the server use each other."""

import sys


def python_command(module: str) -> list[str]:
    """Return how to start one of our modules. -P keeps a user's random.py off its path."""
    return [sys.executable, "-P", "-m", f"drawpoker.{module}"]
