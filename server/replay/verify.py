"""Check that a history agrees with the rules, the shuffle and itself."""

from collections.abc import Iterator
from tempfile import SpooledTemporaryFile

from drawpoker.common.match.fairness import MatchChecker
from drawpoker.common.match.record import Mismatch, check_record
from drawpoker.common.rules.betting import steps_of
from drawpoker.common.rules.shuffle import seat_of
from drawpoker.common.rules.words import showdown_entry
from drawpoker.server.replay.lines import EndLine, HandLine, StartLine


class MatchCheck:
    """One match. Its hands wait for the secret in a file, once they outgrow memory."""

    def __init__(self, start: StartLine) -> None:
        if not start.intact:
            raise Mismatch("its start record does not agree with its id")
        self._start = start
        self._file = SpooledTemporaryFile(max_size=2**18)  # noqa: SIM115 (see close)
        self._checker = MatchChecker(start.game, start.hands, self._file)

    @property
    def played(self) -> int:
        return self._checker.played

    def close(self) -> None:
        self._file.close()

    def add(self, hand: HandLine) -> None:
        self._checker.add(hand.record, hand.score)
        check_hand_line(hand)  # now, since the secret may never come

    def end(self, end: EndLine) -> None:
        start = self._start
        self._checker.check_ending(end.reason, end.winner, end.score, end.spot)
        self._checker.check_deals(start.commitment, start.entropy_hashes, end.secret, end.entropy)


def check_hand_line(hand: HandLine) -> None:
    """Raise Mismatch unless a hand holds by its own cards."""
    for fault in _faults(hand):
        raise Mismatch(f"in hand {hand.hand}, {fault}")
    check_record(hand.record, hand.match.game, hand.record.deck())


def _faults(hand: HandLine) -> Iterator[str]:
    """Yield what is wrong with the fields that a replay does not read."""
    if hand.first != seat_of(1, hand.hand):
        yield "the wrong seat draws first"
    seats = hand.record.seats
    seen = [card for known in seats for card in (*known.dealt, *known.new)]
    if len(set(seen)) < len(seen):
        yield "a card is dealt twice"
    for i, known in enumerate(seats):
        if set(hand.discards[i]) != set(known.dealt) - set(known.final):
            yield f"seat {i + 1}'s discards do not fit its deal and its final hand"
        if hand.discards[i] and hand.timed_out[i]:
            yield f"seat {i + 1} both timed out and exchanged"
        shown = hand.fields["showdown"]
        if shown and not showdown_entry(known.final).items() <= shown[i].items():
            yield f"seat {i + 1}'s hand is misnamed"
    if sum(hand.won):
        yield "the chips won and lost are not equal"
    steps = steps_of(hand.spot.betting)
    if any(i >= len(steps) or steps[i][1] != steps[i][0].passive_action for i in hand.late_bets):
        yield "a bet that ran out of time spent chips"


class Verifier:
    """A whole file. A match is reported false once, at its first fault."""

    def __init__(self) -> None:
        self.matches = 0
        self.hands = 0
        self._open: dict[StartLine, MatchCheck] = {}

    def take(self, record: StartLine | HandLine | EndLine) -> str | None:
        """Return what is false about a record, if anything."""
        start = record if isinstance(record, StartLine) else record.match
        try:
            if isinstance(record, StartLine):
                self._open[start] = MatchCheck(start)
            elif start not in self._open:
                return None
            elif isinstance(record, HandLine):
                self._open[start].add(record)
            else:
                self._open[start].end(record)
                self.matches += 1
                self.hands += self._open[start].played
                self._open.pop(start).close()
        except Mismatch as mismatch:
            if start in self._open:
                self._open.pop(start).close()
            return f"match {start.place} is false: {mismatch}"
        return None

    def unfinished(self) -> Iterator[tuple[StartLine, int]]:
        """At the end of the file, yield the matches with no end, and their hands so far."""
        for start, check in self._open.items():
            check.close()
            yield start, check.played
