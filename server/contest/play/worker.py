"""A worker's side of its pipes. `pool.py` has the parent's.

The parent sends a `Job`, and an `Order` for each `news`. A worker may run a user's code, so what it
sends back is JSON:

    news      the hands and the history's lines since the last
    warning   text for the user
    result    the leg's
    failure   why the contest cannot go on
"""

import os
import pickle
import traceback
from collections.abc import Callable, Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from drawpoker.common.errors import Failure, cause
from drawpoker.common.protocol.framing import encode
from drawpoker.common.stats import Hands
from drawpoker.server.contest.leg_json import hands_fields, result_fields
from drawpoker.server.contest.legs import Leg, LegResult

SECONDS_BETWEEN_NEWS = 0.05


class Job(NamedTuple):
    leg: Leg  # it holds the seed, which no process list may show
    folder: Path  # empty, and removed after the leg
    keeps_history: bool
    opened_files: Path | None  # where a Python file notes what it reads, for --save


class Order(Enum):
    GO_ON = auto()
    STOP_GENTLY = auto()
    STOP_AT_ONCE = auto()


class Parent:
    def __init__(self) -> None:
        """Take standard input and output, and put them out of reach of a bot and its children."""
        self._orders, self._news = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", 0)
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        self._records: list[tuple[object, ...]] = []  # of the history, not sent yet
        self._hands, self._sent = Hands(), 0
        self._is_answer_due = False

    def jobs(self) -> Iterator[Job]:
        while message := self._receive():
            if isinstance(message, Job):
                self._is_answer_due = False
                yield message

    def add_record(self, record: tuple[object, ...]) -> None:
        self._records.append(record)

    def send_news(self, hands: Hands) -> Order:
        """Return the answer to the last news, so that only a parent who is paused holds us up."""
        order = self._receive() if self._is_answer_due else Order.GO_ON
        self._is_answer_due = True
        self._send_hands(hands)
        return order if isinstance(order, Order) else Order.STOP_AT_ONCE

    def send_result(self, result: LegResult) -> None:
        self.send("result", result=result_fields(result), records=self._take_records())

    def send(self, kind: str, **fields: object) -> None:
        data = encode(kind, **fields).encode()
        try:
            while data:
                data = data[self._news.write(data) :]
        except OSError:  # the parent has gone, which the next order shows too
            pass

    def _send_hands(self, hands: Hands) -> None:
        start = self._sent if hands is self._hands else 0  # else another leg has begun
        self._hands, self._sent = hands, len(hands)
        fields = hands_fields(hands.part(start))
        self.send("news", start=start, hands=fields, records=self._take_records())

    def _take_records(self) -> list[tuple[object, ...]]:
        records, self._records = self._records, []
        return records

    def _receive(self) -> object:
        try:
            return pickle.load(self._orders)
        except (EOFError, pickle.UnpicklingError):
            return None


def serve(work: Callable[[Parent], None]) -> None:
    """Be a worker. Whatever goes wrong here is our own fault, and must not pass for a bot's."""
    parent = Parent()
    try:
        work(parent)
    except Failure as failure:
        parent.send("failure", text=str(failure))
    except OSError as error:
        parent.send("failure", text=f"cannot play a leg: {cause(error)}")
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        what = f"{type(error).__name__}: {error}, at {Path(place.filename).name}:{place.lineno}"
        parent.send("failure", text=f"drawpoker itself has failed, and no bot is to blame ({what})")
