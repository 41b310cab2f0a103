"""A process that plays blocks of hands for poker-match --in-process.

It reads one job as a line of JSON, and writes a line for each block: a list, with an item for
each leg. It stops when its input or its output closes.
"""

import json
import os
import sys
import threading
from contextlib import suppress

from drawpoker.client.bots.direct import DirectMatch, Misplay
from drawpoker.client.bots.loader import BotCrashed, load_bot
from drawpoker.common.console.exit import Failure
from drawpoker.common.protocol.framing import Fields


class _Leg:
    def __init__(self, job: Fields, leg: Fields) -> None:
        self._faults: list[Fields] = []
        bots = []
        for seat, name in enumerate(leg["bots"], 1):
            try:
                bots.append(load_bot(name, job["game"]))
            except Failure as error:
                self._blame(Misplay(seat, "", ()), error)
        self._match = DirectMatch(bots, job["game"], job["seed"], leg["match"])
        self._match.moves = [] if job["moves"] else None

    def play(self, hands: range) -> Fields:
        match = self._match
        try:
            match.play(() if self._faults else hands)
        except Misplay as misplay:
            self._blame(misplay, misplay.__cause__)
        block = {
            "winners": match.winners.hex(),
            "won": match.won.tobytes().hex(),
            "moves": match.moves and match.moves.copy(),
            "faults": self._faults,
        }
        del match.winners[:], match.won[:], (match.moves or [])[:]
        return block

    def end(self) -> str:
        """Return what went wrong in a bot's last hook, if anything."""
        try:
            if not self._faults:
                self._match.end()
        except Misplay as misplay:
            return _output_of(misplay.__cause__)
        return ""

    def _blame(self, misplay: Misplay, error: BaseException | None) -> None:
        self._faults.append({**vars(misplay), "output": _output_of(error)})


def _output_of(error: BaseException | None) -> str:
    return error.trace if isinstance(error, BotCrashed) else f"poker-client: {error}"


def _stop_with(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(1)


def _main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_stop_with, args=[os.dup(0)], daemon=True).start()
    results, errors, nowhere = os.dup(1), os.dup(2), os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):  # as on the wire, what bots print is discarded
        os.dup2(nowhere, stream)
    legs, size, end = [_Leg(job, leg) for leg in job["legs"]], job["block"], job["hands"] + 1
    with suppress(OSError), open(results, "wb") as output:
        for start in range(1 + size * job["place"], end, size * job["workers"]):
            blocks = [leg.play(range(start, min(start + size, end))) for leg in legs]
            output.write(f"{json.dumps(blocks)}\n".encode())
            output.flush()
    for leg in legs:
        os.write(errors, leg.end().encode(errors="replace"))


if __name__ == "__main__":
    _main()
