"""Check that a history agrees with the rules, the shuffle and itself."""

from collections.abc import Iterator
from tempfile import SpooledTemporaryFile

from drawpoker.common.describe import showdown_entry
from drawpoker.common.fairness import Mismatch, check_ending, check_match, pack_seat
from drawpoker.common.ranking import fast_strength, winner_of
from drawpoker.common.shuffle import first_seat
from drawpoker.server.history.reader import Ended, Played, Started


class MatchCheck:
    """One match. Its hands wait for the secret in a file, once they outgrow memory."""

    def __init__(self, start: Started) -> None:
        if not start.intact:
            raise Mismatch("its start record does not agree with its id")
        self._start = start
        self.played = 0
        self._tally = [0, 0, 0]  # ties, then each seat's wins
        self._packed = SpooledTemporaryFile(max_size=2**18)  # noqa: SIM115 (see close)

    def close(self) -> None:
        self._packed.close()

    def add(self, hand: Played) -> None:
        self.played += 1
        if hand.hand != self.played or self.played > self._start.hands:
            raise Mismatch(f"hand {hand.hand} is out of sequence")
        winner = winner_of(*map(fast_strength, hand.final))
        self._tally[winner] += 1
        for fault in self._faults(hand, winner):
            raise Mismatch(f"in hand {hand.hand}, {fault}")
        for dealt, draws in zip(hand.dealt, hand.draws, strict=True):
            self._packed.write(pack_seat(dealt, draws, (), None))

    def end(self, end: Ended) -> None:
        start = self._start
        check_ending(end.reason, end.winner, [end.ties, *end.wins], self._tally, start.hands)
        check_match(start.commitment, start.entropy_hashes, end.secret, end.entropy, self._packed)

    def _faults(self, hand: Played, winner: int) -> Iterator[str]:
        if hand.first != first_seat(hand.hand):
            yield "the wrong seat draws first"
        seen = [*hand.dealt[0], *hand.dealt[1], *hand.draws[0], *hand.draws[1]]
        if len(set(seen)) < len(seen):
            yield "a card is dealt twice"
        for i in (0, 1):
            dealt, discards, draws = set(hand.dealt[i]), hand.discards[i], hand.draws[i]
            if len(discards) != len(draws) or not dealt.issuperset(discards):
                yield f"seat {i + 1}'s discards do not fit its deal and its draw"
            if discards and hand.timed_out[i]:
                yield f"seat {i + 1} both timed out and exchanged"
            if dealt.difference(discards).union(draws) != set(hand.final[i]):
                yield f"seat {i + 1} shows cards that it did not hold"
            if not showdown_entry(hand.final[i]).items() <= hand.fields["showdown"][i].items():
                yield f"seat {i + 1}'s hand is misnamed"
        if hand.winner != winner:
            yield "the winner is not the one that the cards give"
        if [hand.ties, *hand.wins] != self._tally:
            yield "the score is not what the hands give"


class Verifier:
    """A whole file. A match is reported false once, at its first fault."""

    def __init__(self) -> None:
        self.matches = 0
        self.hands = 0
        self._open: dict[Started, MatchCheck] = {}

    def take(self, record: Started | Played | Ended) -> str | None:
        """Return what is false about a record, if anything."""
        start = record if isinstance(record, Started) else record.match
        try:
            if isinstance(record, Started):
                self._open[start] = MatchCheck(start)
            elif start not in self._open:
                return None
            elif isinstance(record, Played):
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

    def unfinished(self) -> Iterator[tuple[Started, int]]:
        """At the end of the file, yield the matches with no end, and their hands so far."""
        for start, check in self._open.items():
            check.close()
            yield start, check.played
