"""How a command line names a bot. poker-match needs this, and may not import the client."""

import os

from drawpoker.common.console.exit import BadInput
from drawpoker.common.text import quoted

BUILT_IN_BOTS = ("pat", "random", "textbook", "expert")


def check_bot(bot: str) -> None:
    """Refuse what is neither a built-in bot's name nor an existing Python file."""
    if bot in BUILT_IN_BOTS:
        return
    if not bot.lower().endswith(".py"):
        names = ", ".join(BUILT_IN_BOTS)
        raise BadInput(f"{quoted(bot, 200)} is not a .py file or a built-in bot ({names})")
    if not os.path.isfile(bot):
        raise BadInput(f"there is no bot file {bot}")


def bot_name(bot: str) -> str:
    return os.path.splitext(os.path.basename(bot))[0]
