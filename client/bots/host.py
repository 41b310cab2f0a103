"""A bot's process in a leg of poker-match: python -m drawpoker.client.bots.host --bot=BOT [FD]

The dealer is our own, holds no seat after a drop and may pause for as long as it likes. So this
needs no audit, no way back and no event loop, which makes a leg far faster than `remote.py` does.
"""

import json
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress

from drawpoker.client.bots.bot import Bot, ask
from drawpoker.client.bots.loader import Function, load_bot
from drawpoker.client.errors import BotCrashed, IllegalMove
from drawpoker.client.messages import BetTurn, End, Message, Result, Start, Turn
from drawpoker.client.net.seat import Seat
from drawpoker.common.console.run import run_as
from drawpoker.common.errors import Failure
from drawpoker.common.protocol.errors import LATE_CODES
from drawpoker.common.protocol.framing import to_json


def _play(bot: Bot, game: str, dealer: socket.socket) -> None:
    def send(line: str) -> None:
        dealer.sendall(line.encode())

    # A hook should have its opponent's turns to work in, and a `Result` needs the draws.
    request = {"name": "bot", "game": game, "only_turns": not (bot.on_start or bot.on_result)}
    seat = Seat(request, send, audited=False, wants_results=bool(bot.on_result))
    seat.greet()
    messages = _messages(seat, dealer)
    hooks: dict[type, Function | None] = {Start: bot.on_start, Result: bot.on_result}
    for message in messages:
        if isinstance(message, Turn | BetTurn):
            try:
                seat.answer(message, ask(bot, message))
            except IllegalMove as illegal:
                send(to_json(illegal.request) + "\n")
                raise
        elif hook := hooks.get(type(message)):
            try:
                hook(message)
            except BotCrashed:
                # Forfeit at our next turn, and not at whatever point the opponent has reached.
                next(later for later in messages if isinstance(later, Turn | BetTurn | End))
                raise
        elif isinstance(message, End):
            if bot.on_end:
                bot.on_end(message)
            return


def _messages(seat: Seat, dealer: socket.socket) -> Iterator[Message]:
    for line in dealer.makefile("rb"):
        fields = json.loads(line.decode())
        if fields["type"] == "error" and fields["code"] not in LATE_CODES:
            raise Failure(fields["message"])
        if message := seat.receive(fields):
            yield message
    raise Failure("the connection was lost")


def _leave(dealer: socket.socket) -> None:
    """Close so that the dealer reads all that was sent, as it would not after a reset."""
    with suppress(OSError):
        dealer.shutdown(socket.SHUT_WR)
        dealer.settimeout(1)
        while dealer.recv(65536):
            pass


def _dealer(inherited: list[str]) -> socket.socket:
    if inherited:
        dealer = socket.socket(fileno=int(inherited[0]))
        dealer.set_inheritable(False)
        return dealer
    host, _, port = os.environ["POKER_ADDRESS"].rpartition(":")
    dealer = socket.create_connection((host, int(port)))
    dealer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return dealer


def _main() -> int:
    game, (_, name, *inherited) = os.environ["POKER_GAME"], sys.argv
    if log := os.environ.pop("POKER_OPENED_FILES", None):
        from drawpoker.common.process.opened_files import Watch  # others need not wait for it

        Watch(log)
    with _dealer(inherited) as dealer:
        bot = load_bot(name.removeprefix("--bot="), game)
        try:
            _play(bot, game, dealer)
        except Failure:
            _leave(dealer)
            raise
    return 0


if __name__ == "__main__":
    run_as("poker-client", _main)
