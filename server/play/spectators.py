"""Spectators: the board of matches and standings, and the public view of one match."""

import heapq
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from drawpoker.common.match.events import (
    Event,
    HandDealt,
    HandEnded,
    MatchEnded,
    MatchStarted,
    SeatResumed,
    Terms,
)
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.common.rules.score import NO_SCORE, Score, Totals, match_totals
from drawpoker.server.play.states import States, Watching
from drawpoker.server.play.views import score_fields, views_of
from drawpoker.server.player import Player

MOST_MATCHES, MOST_STANDINGS = 50, 20  # on the board, which must fit one line
MOST_NAMES, FORGOTTEN_AT_ONCE = 1000, 100  # for the standings
KEPT_LEADERS = 200  # who are not forgotten, however long ago they played
MOST_WATCHERS = 500  # of one match


@dataclass(slots=True)
class _WatchedMatch:
    terms: Terms
    hand: int = 0
    score: Score = NO_SCORE
    so_far: list[Event] = field(default_factory=list)  # of this hand
    watchers: set[Player] = field(default_factory=set)

    def fields(self) -> Fields:
        terms = self.terms  # never its table, which people use as a secret
        return {
            "match": terms.number,
            "players": terms.players,
            "game": terms.game,
            "hand": self.hand,
            "hands": terms.hands,
            **score_fields(self.score, terms),
        }


class _Record(NamedTuple):
    totals: Totals = Totals()
    has_played_one_out: bool = False  # which counts for more than the free hands of a forfeit


class Spectators:
    def __init__(self, states: States, keeps_standings: bool) -> None:
        self._states = states
        self._keeps_standings = keeps_standings  # a club has its ranking instead
        self._matches: dict[int, _WatchedMatch] = {}
        self._totals: dict[tuple[str, str], _Record] = {}  # by name and game, the latest last
        # Both are made when someone asks, and kept until they change.
        self._standings: list[Fields] | None = None
        self._board: str | None = None

    def observe(self, terms: Terms, event: Event) -> None:
        if not (watched := self._matches.get(terms.number)):
            watched = self._matches[terms.number] = _WatchedMatch(terms)
        match event:
            case HandDealt():
                watched.hand, watched.so_far, self._board = event.hand, [], None
            case HandEnded() | SeatResumed():
                watched.score = event.score
            case MatchStarted():
                self._board = None
        watched.so_far.append(event)
        if watched.watchers and (line := views_of([event])[0]):
            for watcher in watched.watchers:
                watcher.send(line)
        if isinstance(event, MatchEnded):
            self._count(event)
            for watcher in self._matches.pop(terms.number).watchers:
                self._states.make_idle(watcher)

    def board(self) -> str:
        if self._standings is None:
            leaders = self._leaders(MOST_STANDINGS)
            self._standings = [_standing(*key, self._totals[key].totals) for key in leaders]
        if self._board is None:
            matches = [watched.fields() for watched in islice(self._matches.values(), MOST_MATCHES)]
            self._board = encode(
                "board", matches=matches, standings=self._standings, playing=len(self._matches)
            )
        return self._board

    def watch(self, player: Player, number: int) -> None:
        if not (watched := self._matches.get(number)):
            raise ProtocolError("no_such_match", f"match {number} is not being played")
        if len(watched.watchers) >= MOST_WATCHERS:
            raise ProtocolError(
                "no_spectators", f"match {number} has {MOST_WATCHERS} watchers already"
            )
        self.leave(player)
        watched.watchers.add(player)
        self._states.enter(player, Watching(number))
        player.send(encode("watching", **watched.fields()) + views_of(watched.so_far)[0])

    def leave(self, player: Player) -> None:
        if isinstance(state := self._states.of(player), Watching):
            self._matches[state.match].watchers.remove(player)
            self._states.make_idle(player)

    def _count(self, end: MatchEnded) -> None:
        self._board = self._standings = None
        if end.reason == "shutdown" or not self._keeps_standings:
            return
        for seat, name in enumerate(end.terms.players, 1):
            key = name, end.terms.game
            more = match_totals(end.score, seat, end.winner, end.reason)
            totals, has_played = self._totals.pop(key, _Record())
            self._totals[key] = _Record(totals + more, has_played or end.reason == "complete")
        if len(self._totals) > MOST_NAMES:
            leaders = set(self._leaders(KEPT_LEADERS))
            for key in [key for key in self._totals if key not in leaders][:FORGOTTEN_AT_ONCE]:
                del self._totals[key]

    def _leaders(self, count: int) -> list[tuple[str, str]]:
        return heapq.nlargest(count, self._totals, lambda key: _merit(self._totals[key]))


def _merit(record: _Record) -> tuple[int, ...]:
    totals, score = record.totals, record.totals.score
    return totals.matches_won, record.has_played_one_out, score.chips, score.wins - score.losses


def _standing(name: str, game: str, totals: Totals) -> Fields:
    return {
        "player": name,
        "game": game,
        "matches": totals.matches,
        "matches_won": totals.matches_won,
        "wins": totals.score.wins,
        "losses": totals.score.losses,
        "ties": totals.score.ties,
        "chips": totals.score.chips,
    }
