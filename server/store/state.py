"""Write each step of every match to the journal, and take the matches up again from it."""

from collections.abc import Callable, Mapping

from drawpoker.common.errors import cause
from drawpoker.common.match.events import Event, MatchEnded, MatchStarted, Terms
from drawpoker.common.text import counted
from drawpoker.server.clock import Clock, Timer
from drawpoker.server.log import log, log_lost_moves
from drawpoker.server.play.lobby import Snapshot
from drawpoker.server.play.seating import Key, ending_lines, keys_of
from drawpoker.server.settings import Settings
from drawpoker.server.store.history import History
from drawpoker.server.store.journal import (
    checkpoint_line,
    ending_line,
    header_line,
    read_journal,
    start_line,
)
from drawpoker.server.store.state_folder import StateFolder
from drawpoker.server.store.steps import step_of

SLACK_BYTES = 256 * 1024  # by which the journal may outgrow twice what it has to hold
ENDING_BYTES = 256 * 1024  # for the last messages of the matches that ended last
RETRY_SECONDS = 5


class StateWriter:
    """It must be the lobby's first observer: the history may lag the journal, never lead it."""

    _snapshot: Callable[[], Snapshot]

    def __init__(
        self, folder: StateFolder, history: History | None, settings: Settings, clock: Clock
    ) -> None:
        self._folder = folder
        self._history = history
        self._settings = settings
        self._clock = clock
        self._room = 0  # bytes that may be appended before the journal is rewritten
        self._failing = False
        self._rewrite: Timer | None = None

    def restore(self) -> Snapshot:
        """Return what the journal holds, and bring the history up to date with it."""
        saved = read_journal(self._folder.read(), self._folder.journal_path)
        matches, under_way = saved.matches.values(), []
        cut_short = self._history.take_over(saved.mark, matches) if self._history else []
        for match, _, _ in matches:
            if match.ending:
                texts = ending_lines(match)
                saved.endings |= {key: texts[seat] for key, seat in keys_of(match.terms).items()}
            elif match in cut_short:
                log_lost_moves(match.terms)
            else:
                under_way.append(match)
        if under_way:
            log.info("state: %s taken up again", counted(len(under_way), "match", "matches"))
        return Snapshot(
            saved.next_match, under_way, saved.endings, self._folder.may_have_lost_moves
        )

    def begin(self, snapshot: Callable[[], Snapshot]) -> None:
        """`snapshot` tells how things stand, whenever the journal is written afresh."""
        self._snapshot = snapshot
        self._write_afresh()

    def end(self) -> bool:
        """Return whether the matches are saved. If not, they end as they do with no state."""
        self._write_afresh(has_stopped=True)
        if self._rewrite:
            self._rewrite.cancel()
        if not self._failing:
            count = len(self._snapshot().matches)
            log.info("state: %s suspended", counted(count, "match", "matches"))
        return not self._failing

    def observe(self, terms: Terms, event: Event) -> None:
        if isinstance(event, MatchStarted):
            self._append(start_line(terms))
        elif step := step_of(event):
            self._append(f"[{terms.number},{step}]\n")
        if isinstance(event, MatchEnded):
            self._write_afresh_in(self._settings.grace_seconds + 1)  # to forget it

    def _append(self, line: str) -> None:
        try:
            self._folder.append(line)
        except OSError as error:
            self._fail(error)
        self._room -= len(line)
        if self._room < 0 and not self._failing:
            self._room = SLACK_BYTES
            self._write_afresh_in(0)  # not now, in the middle of a step

    def _write_afresh_in(self, seconds: float) -> None:
        if self._rewrite and self._rewrite.when() > self._clock.time() + seconds:
            self._rewrite.cancel()
            self._rewrite = None
        self._rewrite = self._rewrite or self._clock.call_later(seconds, self._write_afresh)

    def _write_afresh(self, has_stopped: bool = False) -> None:
        if self._rewrite:
            self._rewrite.cancel()
            self._rewrite = None
        history, snapshot = self._history, self._snapshot()
        lines = [header_line(snapshot.next_match, history.mark() if history else None)]
        for match in snapshot.matches:
            recorded = bool(history and history.is_recording(match.terms))
            lines.append(checkpoint_line(match, recorded))
        endings = _latest_endings(snapshot.endings)
        text = "".join(lines + endings)
        try:
            self._folder.replace(text, not snapshot.may_have_lost_moves, has_stopped)
        except OSError as error:
            self._fail(error)
            return
        self._room = len(text) + SLACK_BYTES
        if self._failing:
            self._failing = False
            log.warning("state: matches are being saved again")
        if endings or snapshot.may_have_lost_moves:  # neither lasts beyond the grace
            self._write_afresh_in(self._settings.grace_seconds + 1)

    def _fail(self, error: OSError) -> None:
        if not self._failing:
            log.warning(
                "state: cannot write: %s. The games go on, but would not survive a restart",
                cause(error),
            )
        self._failing = True
        self._folder.discard(header_line(self._snapshot().next_match, None))
        self._write_afresh_in(RETRY_SECONDS)


def _latest_endings(endings: Mapping[Key, str]) -> list[str]:
    lines, room = [], ENDING_BYTES
    for ending in reversed([*endings.items()]):
        room -= len(line := ending_line(*ending))
        if room < 0:
            break
        lines.append(line)
    return lines[::-1]
