"""A seat that keeps a note, and that can be rebuilt from one by living through it again."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, cast

from drawpoker.client.messages import Acted, Deal, Drawn, End, Message, Result, Start
from drawpoker.client.net.notes import Note, Notes
from drawpoker.client.net.seat import Seat
from drawpoker.common.protocol.fields import MALFORMED
from drawpoker.common.protocol.framing import Fields


class NotedSeat(Seat):
    def __init__(
        self, request: Fields, send: Callable[[str], None], secrets: Fields | None = None
    ) -> None:
        super().__init__(request, send, secrets)
        self.note: Note | None = None
        self._recap: list[Message] = []

    def greet(self) -> None:
        self._add("greet")
        super().greet()

    def leave(self) -> None:
        self.close(for_good=True)
        super().leave()

    def exchange(self, hand: int, discard: list[int]) -> None:
        self._add("exchange", hand, [*map(int, discard)])
        super().exchange(hand, discard)

    def bet(self, hand: int, betting: str, action: str) -> None:
        self._add("bet", hand, betting, action)
        super().bet(hand, betting, action)

    def receive(self, fields: Fields) -> Message | None:
        if fields["type"] != "pong":
            self._add("receive", fields)
        return super().receive(fields)

    def recap(self) -> list[Message]:
        recap, self._recap = self._recap, []
        return recap

    @property
    def is_unconfirmed(self) -> bool:
        return bool(self._recap)

    def close(self, for_good: bool) -> None:
        if self.note:
            (self.note.discard if for_good else self.note.close)()

    def relive(self, entries: Iterable[Any]) -> None:
        """Keep the start and the current hand, to be shown once the dealer confirms the seat."""
        for method, *arguments in entries:
            if method not in ("greet", "exchange", "bet", "receive"):
                raise ValueError
            message = getattr(self, method)(*arguments)
            if isinstance(message, End):
                raise ValueError
            if isinstance(message, Result):
                self._recap = [replace(cast(Start, self._recap[0]), score=message.score)]
            elif isinstance(message, Start):
                self._recap = [replace(message, resumed=True)]
            elif isinstance(message, Deal | Drawn | Acted):
                self._recap.append(message)
        self.ask_again()

    def _add(self, *entry: object) -> None:
        if self.note:
            self.note.add(entry)


def noted_seat(
    notes: Notes, left_behind: Iterable[Note], request: Fields, send: Callable[[str], None]
) -> NotedSeat:
    """Return the seat that the same command left behind, or a new one."""
    is_live = False

    def send_if_live(line: str) -> None:
        if is_live:
            send(line)

    for note in left_behind:
        try:
            secrets, *entries = note.entries()
            seat = NotedSeat(request, send_if_live, secrets)
            seat.relive(entries)
        except (*MALFORMED, OSError, RecursionError, AttributeError):
            note.discard()
        else:
            seat.note, is_live = note, True
            return seat
    seat = NotedSeat(request, send)
    seat.note = notes.new(seat.secrets)
    return seat
