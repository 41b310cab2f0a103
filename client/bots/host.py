"""One bot's seat in a leg of poker-match: python -m drawpoker.client.bots.host --bot=BOT

The runner is our own, holds no seat after a drop and may pause for as long as it likes. So this
needs no audit, no way back and no event loop, which makes a leg twice as fast as with the kit.
"""

import json
import os
import socket
import sys
from contextlib import suppress

from drawpoker.client.bots.answers import illegal_move, listed_cards, refused_line
from drawpoker.client.bots.bot import Bot
from drawpoker.client.bots.loader import BotCrashed, load_bot
from drawpoker.client.messages import BetTurn, End, Score, Turn
from drawpoker.client.net.decoding import (
    five_cards,
    read_bet_turn,
    read_result,
    read_turn,
    score_for,
)
from drawpoker.client.net.encoding import bet_line, checked_action, checked_cards, exchange_line
from drawpoker.common.console.exit import Failure, run_as
from drawpoker.common.protocol.errors import LATE_CODES
from drawpoker.common.protocol.fields import read_score
from drawpoker.common.protocol.framing import encode
from drawpoker.common.rules.betting import VARIANTS

_UNREAD = (b'{"type":"deal"', b'{"type":"drawn"', b'{"type":"acted"')


def _play(bot: Bot, game: str, dealer: socket.socket) -> None:
    has_bets, seat, score = VARIANTS[game].has_bets, 0, Score(0, 0, 0)
    asked: tuple[Turn | BetTurn, object] | None = None
    held = b""  # the last line that showed our cards
    dealer.sendall(encode("join", name="bot", game=game).encode())
    for line in dealer.makefile("rb"):
        if line.startswith(_UNREAD):
            held = line if bot.on_result and b'"cards"' in line else held
            continue
        fields = json.loads(line.decode())
        kind = fields["type"]
        if kind == "turn":
            turn = read_turn(fields["hand"], score, fields, has_bets)
            asked = turn, _answer(dealer, turn, bot.exchange(turn))
        elif kind == "bet_turn" and bot.bet:
            bet_turn = read_bet_turn(fields["hand"], seat, score, fields)
            asked = bet_turn, _answer(dealer, bet_turn, bot.bet(bet_turn))
        elif kind == "result":
            wins, chips = fields["wins"], fields["chips"][seat - 1] if has_bets else 0
            score = Score(wins[seat - 1], wins[2 - seat], fields["ties"], chips)
            if bot.on_result:
                cards = five_cards(json.loads(held)["cards"])
                bot.on_result(read_result(fields["hand"], seat, score, cards, fields, has_bets))
        elif kind == "start":
            seat = fields["seat"]
        elif kind == "error" and fields["code"] not in LATE_CODES:
            if asked and not fields["fatal"]:
                raise illegal_move(*asked, fields["message"])
            raise Failure(fields["message"])
        elif kind == "end":
            if bot.on_end:
                score, how = (
                    score_for(seat, read_score(fields, has_bets)),
                    (fields["reason"], fields["cause"]),
                )
                bot.on_end(End(seat, *how, fields["winner"], score, "seeded", None, game))
            return
    raise Failure("the connection was lost")


def _answer(dealer: socket.socket, turn: Turn | BetTurn, answer: object) -> object:
    try:
        if isinstance(turn, BetTurn):
            line = bet_line(turn.hand, turn.betting, checked_action(answer))
        else:
            line = exchange_line(turn.hand, checked_cards(answer := listed_cards(answer)))
    except ValueError as error:
        dealer.sendall(refused_line(turn, answer).encode())
        raise illegal_move(turn, answer, error) from None
    dealer.sendall(line.encode())
    return answer


def _main() -> int:
    game, (host, _, port) = os.environ["POKER_GAME"], os.environ["POKER_ADDRESS"].rpartition(":")
    try:
        bot = load_bot(sys.argv[-1].removeprefix("--bot="), game)
        with socket.socket() as dealer:
            dealer.connect((host, int(port)))
            dealer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            try:
                _play(bot, game, dealer)
            except Failure:
                _leave(dealer)
                raise
    except BotCrashed as crash:
        print(crash.trace, end="", file=sys.stderr)
        return 1
    return 0


def _leave(dealer: socket.socket) -> None:
    """Close so that the dealer reads all that was sent, as it would not after a reset."""
    with suppress(OSError):
        dealer.shutdown(socket.SHUT_WR)
        dealer.settimeout(1)
        while dealer.recv(65536):
            pass


if __name__ == "__main__":
    run_as("poker-client", _main)
