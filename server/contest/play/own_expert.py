"""The opponent of a trial or a grade. It is our own code, so it needs no process and no socket."""

import asyncio

from drawpoker.client.bots.host import ONLY_TURNS
from drawpoker.common.match.events import Event, Terms, TurnDue
from drawpoker.common.opponents.expert import expert_move
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.cards import codes
from drawpoker.common.solution.situation import Situation
from drawpoker.server.contest.play.seats import SeatPort


class OwnExpert:
    """A `Player` that takes its turns from the match's events, and reads no lines."""

    _port: SeatPort

    def join(self, port: SeatPort, game: str) -> None:
        self._port = port
        self._say({"type": "join", "name": "expert", "game": game, ONLY_TURNS: True})

    def observe(self, terms: Terms, event: Event) -> None:
        if isinstance(event, TurnDue) and event.seat == self._port.seat:
            asyncio.get_running_loop().call_soon(self._move, event)

    def _move(self, due: TurnDue) -> None:
        betting = due.spot.betting
        situation = Situation(due.cards, due.is_bet, betting, due.drew, due.opponent_drew)
        move = expert_move(situation, due.hand)
        if isinstance(move, str):
            self._say({"type": "bet", "hand": due.hand, "betting": betting, "action": move})
        else:
            self._say({"type": "exchange", "hand": due.hand, "discard": codes(move)})

    def _say(self, message: Fields) -> None:
        try:
            self._port.handle(self, message)
        except ProtocolError as error:  # as when the entry has forfeited meanwhile
            self.refuse(error)

    def refuse(self, error: ProtocolError) -> None:
        self._port.refused(self, error)

    def send(self, text: str) -> None:
        pass

    def set_idle(self, idle: bool) -> None:
        pass
