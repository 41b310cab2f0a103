"""A connection to a dealer that yields typed messages and outlives its sockets."""

import asyncio
import os
from collections import deque
from collections.abc import AsyncIterator, Iterable
from typing import Self

from drawpoker.client.errors import ConnectionFailed
from drawpoker.client.messages import (
    BetTurn,
    End,
    Message,
    OtherGame,
    Reconnected,
    Reconnecting,
    Refusal,
    Rematch,
    Said,
    Turn,
    checked_action,
    checked_cards,
)
from drawpoker.client.net.dialling import failure_of
from drawpoker.client.net.endpoint import find_endpoint
from drawpoker.client.net.line_socket import MAX_DEALER_LINE
from drawpoker.client.net.notes import NotedSeat, SeatFiles, noted_seat, state_folder
from drawpoker.client.net.reconnector import Reconnector
from drawpoker.client.net.seat import Seat
from drawpoker.common.protocol.errors import LATE_CODES, TALK_CODES, ProtocolError
from drawpoker.common.protocol.fields import MALFORMED, read_text, read_whole
from drawpoker.common.protocol.framing import Fields, decode, encode
from drawpoker.common.protocol.limits import MAX_TALK, check_label
from drawpoker.common.rules.betting import variant_of
from drawpoker.common.text import quoted

_DECLINED = Rematch("declined")
_MAX_UNREAD = 1000


class Connection:
    """Use it with `async with`; `join`; then `async for` yields a match's messages up to its End.

    `address` defaults to POKER_ADDRESS, then localhost; `password` to POKER_PASSWORD.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        password: str | None = None,
        tls: bool = False,
        tls_ca: str | None = None,
        dealer_key: str | None = None,
        encrypt: bool = True,
    ) -> None:
        self._endpoint = find_endpoint(address, tls, tls_ca, dealer_key, encrypt)
        self._password = os.environ.get("POKER_PASSWORD") if password is None else password
        self._reconnector = Reconnector(self._endpoint, self._on_line, self._on_trouble)
        self._seat: Seat | None = None
        self._missed: list[Message] = []  # from a note, until the dealer confirms its seat
        self._inbox: deque[Message] = deque()
        self._failure: ConnectionFailed | None = None
        self._changed = asyncio.Event()
        self._declined = False
        self._wants_talk = False  # a program that knows nothing of talk and rematches gets none
        self._has_played = False
        self.is_bot = False  # for the kit alone: a club keeps its people apart from bots
        self.keeps_notes = False  # for poker-client alone: see notes.py

    @property
    def features(self) -> frozenset[str]:
        """What the dealer offers around a match."""
        return self._reconnector.features

    @property
    def address(self) -> str:
        return str(self._endpoint)

    @property
    def is_up(self) -> bool:
        """For poker-client alone: would a line that is sent now go out?"""
        return self._reconnector.socket is not None and not self._reconnector.is_reconnecting

    async def __aenter__(self) -> Self:
        await self._open()
        return self

    async def __aexit__(self, *_: object) -> None:
        """Leave any match under way, so that the opponent need not wait out the grace."""
        is_at_table = self._seat is not None or (self._wants_talk and self._has_played)
        if is_at_table and not self._seat:
            self.send_line(encode("leave"))  # so that the opponent hears that it is no drop
        await self.leave()
        self._close_seat(for_good=True)
        try:
            await self._reconnector.close(gently=is_at_table)
        finally:
            self._fail(ConnectionFailed("the connection is closed"))

    async def join(
        self,
        name: str,
        *,
        table: str | None = None,
        hands: int | None = None,
        game: str = "draw",
        rematch: bool | None = None,
    ) -> None:
        variant_of(game)
        if self._seat:
            raise RuntimeError("this connection has joined already; wait for End, or leave")
        if self._reconnector.socket is None and not self._reconnector.is_reconnecting:
            await self._open()  # dealers close idle connections between matches
        if rematch:
            self._declined = False
        if rematch is not None:
            self._wants_talk = True
        request = {
            "rematch": rematch,
            "game": game,
            "name": name,
            "table": table,
            "hands": hands,
            "password": self._password or None,
            "bot": (self.is_bot and "club" in self.features) or None,
        }
        # Later, a note that is left behind can only be another window's.
        self._open_seat(request, may_be_old=not self._has_played)

    async def exchange(self, turn: Turn, discard: Iterable[int | str]) -> None:
        """Answer a turn with cards, numbers or codes. ValueError: one of them is no card."""
        cards = checked_cards(discard)
        if self._seat:
            self._seat.exchange(turn.hand, cards)

    async def bet(self, turn: BetTurn, action: str) -> None:
        """Answer a turn with "fold", "call" or "raise". ValueError: it is none of those."""
        checked_action(action)
        if self._seat:
            self._seat.bet(turn.hand, turn.betting, action)

    async def say(self, text: str) -> None:
        """Say something to the opponent, in a match or after it. ValueError: it cannot be said."""
        self._wants_talk = True
        try:
            self.send_line(encode("say", text=check_label(text, MAX_TALK)))
        except ValueError as error:
            raise ValueError(f"what you say {error}") from None

    async def leave(self) -> None:
        """Stop waiting, or forfeit the match; an End follows only a forfeit."""
        if self._seat:
            self._seat.leave()
            if not self._seat.started:
                # A `start` may be on its way, and must not be taken for the next match's.
                self._fail(ConnectionFailed("you have left the table"))

    async def receive(self) -> Message:
        """Return the next message, or raise ConnectionFailed. It is safe to cancel."""
        while not self._inbox:
            if self._reconnector.socket:
                self._reconnector.socket.listen(True)
            await self._change()
        return self._inbox.popleft()

    async def __aiter__(self) -> AsyncIterator[Message]:
        while True:
            message = self._inbox.popleft() if self._inbox else await self.receive()
            yield message
            if isinstance(message, End) or (not self._seat and message == _DECLINED):
                return

    def send_line(self, line: str) -> None:
        """For the kit alone: send a line as it is, unless the socket is down."""
        self._reconnector.send(line)

    async def _change(self) -> None:
        if self._failure:
            raise self._failure
        self._changed.clear()
        await self._changed.wait()

    def _notes_for(self, request: Fields) -> SeatFiles:
        command = self.address, request["name"], request["table"], request["game"]
        return SeatFiles(state_folder(), *command, dealer_key=self._reconnector.dealer_key)

    def _open_seat(self, request: Fields, may_be_old: bool) -> None:
        if self.keeps_notes:
            notes = self._notes_for(request)
            old = notes.left_behind() if may_be_old else ()
            self._seat, self._missed = noted_seat(notes, old, request, self.send_line)
        else:
            self._seat = Seat(request, self.send_line)
        self._seat.greet()

    def _close_seat(self, for_good: bool) -> None:
        if isinstance(self._seat, NotedSeat):
            self._seat.close(for_good)
        self._seat, self._missed = None, []

    def _deliver(self, message: Message) -> None:
        self._inbox.append(message)
        self._changed.set()
        if len(self._inbox) > _MAX_UNREAD and self._reconnector.socket:
            self._reconnector.socket.listen(False)

    def _fail(self, failure: ConnectionFailed) -> None:
        self._failure = self._failure or failure
        # Unless the dealer has said no, the same command may find the seat again.
        self._close_seat(for_good=failure.code not in (None, "server_full", "bad_password"))
        self._reconnector.stop_reconnecting()
        self._reconnector.drop()
        self._changed.set()

    async def _open(self) -> None:
        self._failure = None
        await self._reconnector.open(bool(self._password))
        if self._failure:
            raise self._failure

    def _has_business(self) -> bool:
        """Is there anything to come back for?"""
        return self._seat is not None

    def _greet(self) -> None:
        if self._seat:
            self._seat.greet()

    def _on_trouble(self, reason: str) -> None:
        if not self._has_business():
            if not self._reconnector.socket:
                self._fail(ConnectionFailed(reason))
        elif not self._reconnector.is_reconnecting:
            if self._seat:
                self._deliver(Reconnecting(reason, self._reconnector.grace))
            failure = f"{reason}, and {self._endpoint} could not be reached again in time"
            self._reconnector.start_reconnecting(self._greet, self._fail, failure)

    def _on_line(self, line: bytes) -> None:
        try:
            if fields := decode(line, MAX_DEALER_LINE):
                self._on_fields(fields)
        except (ProtocolError, *MALFORMED):
            sent = quoted(line.decode(errors="replace"))
            self._fail(ConnectionFailed(f"{self._endpoint} broke the protocol: it sent {sent}"))

    def _on_fields(self, fields: Fields) -> None:
        if fields["type"] == "error":
            self._on_error(failure_of(fields), bool(fields.get("fatal")))
        elif fields["type"] == "said" and self._wants_talk:
            self._deliver(Said(read_whole(fields["seat"], 1, 2), read_text(fields["text"])))
        elif fields["type"] == "rematch" and self._wants_talk:
            cause = None if fields.get("cause") is None else read_text(fields["cause"])
            self._on_rematch(Rematch(read_text(fields["status"]), cause))
        elif fields["type"] == "other_game":
            self._deliver(OtherGame(read_text(fields["game"])))
        elif self._seat:
            self._on_play(self._seat, fields)

    def _on_error(self, failure: ConnectionFailed, fatal: bool) -> None:
        code = failure.code or ""
        if code == "server_full" and self._reconnector.is_reconnecting:
            self._reconnector.drop()
        elif code == "bad_token" and (seat := self._seat) and self._missed:
            self._close_seat(for_good=True)  # the note was stale
            self._open_seat(seat.request, may_be_old=not self._has_played)
        elif code == "bad_token":
            why = "the dealer no longer holds your seat, so the match cannot go on"
            self._fail(ConnectionFailed(why, code))
        elif code in TALK_CODES or (self._seat and self._seat.started and not fatal):
            self._deliver(Refusal(code, str(failure)))
        elif code not in LATE_CODES:  # those are left over from the last match
            self._fail(failure)

    def _on_rematch(self, news: Rematch) -> None:
        if news == _DECLINED:
            if self._seat and self._seat.request["rematch"] and not self._seat.started:
                self._close_seat(for_good=True)
                self._reconnector.stop_reconnecting()
            if self._declined:
                return  # the news crossed with our own request
            self._declined = True
        self._deliver(news)

    def _note_return(self) -> None:
        if self._reconnector.is_reconnecting:
            self._reconnector.stop_reconnecting()
            if self._seat:
                self._deliver(Reconnected())

    def _on_play(self, seat: Seat, fields: Fields) -> None:
        self._note_return()
        while self._missed and fields["type"] == "start":
            self._deliver(self._missed.pop(0))
        if message := seat.receive(fields):
            if isinstance(message, End):
                self._close_seat(for_good=True)
                self._declined, self._has_played = False, True
            self._deliver(message)
