"""Notes from which a person's client takes its seat back after it was closed or killed.

A note holds the seat's ticket and entropy and the dealer's key, then all that the dealer said and
the person answered. A running client holds its note's lock, so no other takes that seat.
"""

import glob
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from hashlib import sha256
from typing import Any, cast

from drawpoker.client.messages import Acted, Deal, Drawn, End, Message, Result, Start
from drawpoker.client.net.seat import Seat
from drawpoker.common.files import LineLog, make_private_folder, try_lock, users_folder
from drawpoker.common.protocol.fields import MALFORMED
from drawpoker.common.protocol.framing import Fields, to_json

NOTE_FORMAT = 1
STALE_SECONDS = 14 * 24 * 3600  # longer than any grace


def state_folder() -> str:
    return users_folder("XDG_STATE_HOME", "state")


class SeatFile(LineLog):
    def entries(self) -> list[Any]:
        """Raise one of MALFORMED if it is damaged."""
        entries = [json.loads(line) for line in self.read()]
        if entries[0]["format"] != NOTE_FORMAT:
            raise ValueError
        return entries

    def add(self, entry: object) -> None:
        try:
            if not self.file.closed:
                self.append(to_json(entry) + "\n")
        except (OSError, RecursionError):
            self.remove()  # with a gap, an honest deal would fail the check


class SeatFiles:
    """The notes of one command. Where they cannot be kept, there simply are none."""

    def __init__(self, folder: str, *command: object, dealer_key: str | None = None) -> None:
        self.dealer_key = dealer_key
        self._folder = folder
        self._stem = os.path.join(
            folder, f"seat-{sha256(ascii(command).encode()).hexdigest()[:16]}"
        )

    def left_behind(self) -> Iterator[SeatFile]:
        """Yield the notes that no running client holds, newest first."""
        with suppress(OSError):
            paths = glob.glob(os.path.join(glob.escape(self._folder), "seat-*.jsonl"))
            for path in sorted(paths, key=os.path.getmtime, reverse=True):
                is_stale = time.time() - os.path.getmtime(path) > STALE_SECONDS
                if (is_stale or path.startswith(self._stem)) and (note := _locked(path)):
                    if is_stale:
                        note.remove()
                    else:
                        yield note

    def new(self, opening: Fields) -> SeatFile | None:
        with suppress(OSError):
            make_private_folder(self._folder)
            if note := _locked(f"{self._stem}-{os.urandom(8).hex()}.jsonl"):
                note.add({"format": NOTE_FORMAT, **opening, "dealer_key": self.dealer_key})
                return note
        return None


def _locked(path: str) -> SeatFile | None:
    with ExitStack() as stack:
        note = stack.enter_context(closing(SeatFile(path)))
        if not try_lock(note.file):
            return None
        stack.pop_all()
    return note


class NotedSeat(Seat):
    def __init__(
        self, request: Fields, send: Callable[[str], None], secrets: Fields | None = None
    ) -> None:
        super().__init__(request, send, secrets)
        self.note: SeatFile | None = None

    def greet(self) -> None:
        self._add("greet")
        super().greet()

    def leave(self) -> None:
        self.close(for_good=True)
        super().leave()

    def exchange(self, hand: int, discard: list[int]) -> None:
        self._add("exchange", hand, discard)
        super().exchange(hand, discard)

    def bet(self, hand: int, betting: str, action: str) -> None:
        self._add("bet", hand, betting, action)
        super().bet(hand, betting, action)

    def receive(self, fields: Fields) -> Message | None:
        if fields["type"] != "pong":
            self._add("receive", fields)
        return super().receive(fields)

    def close(self, for_good: bool) -> None:
        if self.note and for_good:
            self.note.remove()
        elif self.note:
            self.note.close()

    def replay_log(self, entries: Iterable[Any]) -> list[Message]:
        """Return the start and the current hand, to be shown once the dealer confirms the seat."""
        missed: list[Message] = []
        steps: dict[str, Callable[..., Message | None]] = {
            "greet": self.greet,
            "exchange": self.exchange,
            "bet": self.bet,
            "receive": self.receive,
        }
        for kind, *arguments in entries:
            message = steps[kind](*arguments)
            if isinstance(message, End):
                raise ValueError
            if isinstance(message, Result):
                missed = [replace(cast(Start, missed[0]), score=message.score)]
            elif isinstance(message, Start):
                missed = [replace(message, resumed=True)]
            elif isinstance(message, Deal | Drawn | Acted):
                missed.append(message)
        self.ask_again()
        return missed

    def _add(self, *entry: object) -> None:
        if self.note:
            self.note.add(entry)


def noted_seat(
    notes: SeatFiles, left_behind: Iterable[SeatFile], request: Fields, send: Callable[[str], None]
) -> tuple[NotedSeat, list[Message]]:
    """Return the seat that the same command left behind and its messages so far, or a new seat."""
    is_replaying = True

    def send_unless_replaying(line: str) -> None:
        if not is_replaying:
            send(line)

    for note in left_behind:
        try:
            secrets, *entries = note.entries()
            if secrets.get("dealer_key") not in (None, notes.dealer_key):
                note.close()  # its seat is at another dealer, which may yet come back
                continue
            seat = NotedSeat(request, send_unless_replaying, secrets)
            missed = seat.replay_log(entries)
        except (*MALFORMED, OSError, RecursionError, AttributeError):
            note.remove()
        else:
            seat.note, is_replaying = note, False
            return seat, missed
    seat = NotedSeat(request, send)
    seat.note = notes.new(seat.secrets)
    return seat, []
