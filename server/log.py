"""The dealer's log. It shows no cards, tokens or passwords."""

import logging
import queue
import threading

from drawpoker.common.console.terminal import write_error_line
from drawpoker.common.match.events import MatchEnded, Terms
from drawpoker.common.rules.words import signed
from drawpoker.common.text import counted, quoted, safe

log = logging.getLogger("drawpoker.server")


class BackgroundLog(logging.Handler):
    """Writes to standard error from a thread, so that a stalled reader cannot stall the games."""

    def __init__(self) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
        self._queue: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._skipped = 0
        self._thread = threading.Thread(target=self._write, daemon=True)
        self._thread.start()

    def emit(self, record: logging.LogRecord) -> None:
        if self._queue.qsize() >= 10_000:
            self._skipped += 1
            return
        if self._skipped:
            self._queue.put(f"({counted(self._skipped, 'line')} skipped: the log was not read)")
            self._skipped = 0
        self._queue.put(safe(self.format(record)))

    def finish(self) -> None:
        self._queue.put(None)
        self._thread.join(0.3)

    def _write(self) -> None:
        while (line := self._queue.get()) is not None:
            write_error_line(line)


def log_start(terms: Terms) -> None:
    table = f" at table {quoted(terms.table, 64)}" if terms.table else ""
    one, two = map(quoted, terms.players)
    hands = counted(terms.hands, "hand") + (f" of {terms.game}" if terms.has_bets else "")
    log.info("match %d: %s against %s%s, %s", terms.number, one, two, table, hands)


def log_end(end: MatchEnded) -> None:
    terms = end.terms
    who = f"{quoted(terms.players[end.winner - 1])} wins" if end.winner else "no winner"
    how = ", ".join(filter(None, (end.reason, end.cause)))
    score = f"{end.score.wins}-{end.score.losses}, {counted(end.score.ties, 'tie')}"
    if terms.has_bets:
        score = f"chips {signed(end.score.chips)} and {signed(-end.score.chips)}"
    log.info("match %d: %s (%s), %s", terms.number, who, how, score)


def log_lost_moves(terms: Terms) -> None:
    log.warning("state: match %d has lost its last moves, so it ends with no winner", terms.number)
