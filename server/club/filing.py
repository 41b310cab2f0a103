"""File the history's records in the database. To file one twice changes nothing."""

import json
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from drawpoker.common.advice.judge import judge, judge_hand
from drawpoker.common.advice.luck import hand_luck
from drawpoker.common.advice.review import result_of
from drawpoker.common.match.record import Mismatch
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.fields import MALFORMED, read_score
from drawpoker.common.protocol.framing import Fields, to_json
from drawpoker.common.protocol.limits import name_key
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.score import NO_SCORE, Score, match_totals
from drawpoker.common.solution.situation import situation_due
from drawpoker.server.club.database import Database, fact, set_fact, transaction
from drawpoker.server.club.ratings import Result
from drawpoker.server.club.replays import dealt_again, moves_in, steps_of
from drawpoker.server.club.standings import Standing, add_result
from drawpoker.server.play.views import read_club_terms
from drawpoker.server.replay.lines import HandLine, LineReader, Unreadable
from drawpoker.server.store.sink import Sink

_LINES_AT_ONCE = 200
_FALSE = (*MALFORMED, AttributeError, RecursionError, Mismatch, ProtocolError)


class _Match:
    """What its `start` record says."""

    def __init__(self, start: Fields) -> None:
        self.start, self.game, club = start, start["game"], read_club_terms(start)
        self.names = dict(enumerate(map(name_key, start["players"]), 1))
        kinds = dict(enumerate(club.kinds if club else (), 1))
        self.members = [seat for seat, kind in kinds.items() if kind in ("person", "bot")]
        rated = self.members if club and club.is_rated else []
        self.people = [seat for seat in rated if kinds[seat] == "person"]
        self.bots = [] if self.people else rated  # a person could throw a match for a bot
        self.is_ladder = bool(club and club.is_ladder)


class _Hand(NamedTuple):
    score: str
    steps: str
    costs: dict[int, list[float]]  # by seat
    edge: float


class _Record(NamedTuple):
    fields: Fields
    match: _Match
    hand: _Hand | None


class Filed(NamedTuple):
    is_more: bool
    ratings: list[tuple[str, Fields]]  # each with the member whose news it is
    games: set[str]  # in which bots have new results


def file_some(db: Database, history: Path) -> Filed:
    """Judge the next lines first, so that the database is locked only for a moment."""
    mark = fact(db, "mark")
    with closing(Sink(str(history))) as sink:
        offset, rest = sink.lines_after(mark)
        lines = [line for line in islice(rest, _LINES_AT_ONCE) if line.endswith(b"\n")]
        new_mark = sink.mark_at((offset or 0) + sum(map(len, lines)))
        if lines:
            sink.sync()  # so that no power cut takes from the history what the club has shown
    filed = Filed(len(lines) == _LINES_AT_ONCE, [], set())
    if lines:
        records = [*_records(db, lines)]
        with transaction(db):
            if fact(db, "mark") == mark:  # or the clerk of a dealer that was killed got there first
                for record in records:
                    _file(db, record, filed)
                set_fact(db, "mark", new_mark)
    return filed


def _records(db: Database, lines: list[bytes]) -> Iterator[_Record]:
    """A torn line is skipped: the dealer writes it again."""
    reader, matches = LineReader(), dict[str, _Match]()
    for text in lines:
        with suppress(*_FALSE):
            key = (fields := json.loads(text))["id"]
            if key not in matches:
                query = "SELECT start, ending FROM matches WHERE id = ?"
                start, ending = db.execute(query, [key]).fetchone() or (text, None)
                if ending:
                    continue
                reader.read(start := json.loads(start))
                matches[key] = _Match(start)
            line, match = reader.read(fields), matches[key]
            if not isinstance(line, Unreadable):
                hand = _judged(match, line) if isinstance(line, HandLine) else None
                yield _Record(fields, match, hand)


def _judged(match: _Match, hand: HandLine) -> _Hand:
    game, record, score = match.game, hand.record, hand.score.for_seat(1)
    return _Hand(
        to_json([score.wins, score.losses, score.ties, score.chips]),
        steps_of(hand),
        {seat: [move.cost for move in judge_hand(game, record, seat)] for seat in match.people},
        result_of(game, record, 1) - hand_luck(game, record, 1) if match.bots else 0,
    )


def _file(db: Database, record: _Record, filed: Filed) -> None:
    fields, match, hand = record
    if fields["type"] == "start":
        row = fields["id"], fields["match"], to_json(fields)
        db.execute("INSERT OR IGNORE INTO matches (id, number, start) VALUES (?, ?, ?)", row)
        return
    query = "SELECT place FROM matches WHERE id = ? AND ending IS NULL"
    for (place,) in db.execute(query, [fields["id"]]).fetchall():
        if hand:
            _file_hand(db, place, match, fields["hand"], hand)
        else:
            _file_end(db, place, match, fields, filed)


def _file_hand(db: Database, place: int, match: _Match, number: int, hand: _Hand) -> None:
    row = place, number, hand.score, hand.steps
    if not db.execute("INSERT OR IGNORE INTO hands VALUES (?, ?, ?, ?)", row).rowcount:
        return
    for seat in match.people + match.bots:
        standing = Standing(db, match.game, match.names[seat])
        standing.add_hand()
        standing.add_moves(place, number, hand.costs.get(seat, ()))
    if match.bots:
        result = Result(match.names[1], match.names[2], match.is_ladder, 1, hand.edge, hand.edge**2)
        add_result(db, place, match.game, result)


def _file_end(db: Database, place: int, match: _Match, end: Fields, filed: Filed) -> None:
    db.execute("UPDATE matches SET ending = ? WHERE place = ?", [to_json(end), place])
    for member in ["", *(match.names[seat] for seat in match.members)]:
        db.execute("INSERT OR IGNORE INTO played VALUES (?, ?)", [member, place])
    if end.get("steps"):
        with suppress(*_FALSE):
            _file_last_moves(db, place, match, end)
    score = read_score(end, VARIANTS[match.game].has_bets).for_seat(1)
    if match.is_ladder and end["reason"] == "forfeit":
        _file_forfeit(db, place, match, score)
    for seat in match.people + match.bots:
        standing = Standing(db, match.game, match.names[seat])
        totals = match_totals(score, seat, end["winner"], end["reason"])
        standing.add_match(totals, match.start["time"])
        if match.bots:
            standing.forget_old_results(match.names[3 - seat])
            filed.games.add(match.game)
        elif rating := standing.rate(place):
            filed.ratings.append((match.names[seat], {"match": match.start["match"], **rating}))


def _file_forfeit(db: Database, place: int, match: _Match, final: Score) -> None:
    """A bot pays for the hands that it leaves, or it could drop any opponent that beats it."""
    query = "SELECT score FROM hands WHERE place = ? AND score NOT NULL ORDER BY hand DESC"
    row = db.execute(query, [place]).fetchone()
    last = Score(*json.loads(row[0])) if row else NO_SCORE
    hands, edges = final.hands - last.hands, float(final.chips - last.chips)
    if not VARIANTS[match.game].has_bets:
        edges = (final.wins - last.wins) - hands / 2
    result = Result(match.names[1], match.names[2], True, hands, edges, edges**2 / hands)
    add_result(db, place, match.game, result)


def _file_last_moves(db: Database, place: int, match: _Match, end: Fields) -> None:
    """They are those of a hand that was cut short."""
    query = "SELECT coalesce(max(hand), 0) + 1 FROM hands WHERE place = ?"
    (hand,) = db.execute(query, [place]).fetchone()
    db.execute("INSERT INTO hands VALUES (?, ?, NULL, ?)", [place, hand, to_json(end["steps"])])
    for turn, move in moves_in(dealt_again(db, place, match.start, end, hand, hand)):
        if turn.seat in match.people:
            cost = judge(situation_due(turn), move).cost
            Standing(db, match.game, match.names[turn.seat]).add_moves(place, hand, [cost])
