"""Spectators: the board of matches and standings, and the public view of one match."""

import heapq
from dataclasses import dataclass, field
from itertools import islice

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
MOST_NAMES = 1000  # remembered for the standings; the longest unseen goes first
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


class Spectators:
    def __init__(self, states: States) -> None:
        self._states = states
        self._matches: dict[int, _WatchedMatch] = {}
        self._totals: dict[tuple[str, str], Totals] = {}  # by name and game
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
            self._standings = [
                _standing(name, game, totals)
                for (name, game), totals in heapq.nlargest(
                    MOST_STANDINGS, self._totals.items(), _sort_key
                )
            ]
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
        if end.reason == "shutdown":
            return
        for seat, name in enumerate(end.terms.players, 1):
            key = name, end.terms.game
            more = match_totals(end.score, seat, end.winner, end.reason)
            self._totals[key] = self._totals.pop(key, Totals()) + more
            if len(self._totals) > MOST_NAMES:
                del self._totals[next(iter(self._totals))]


def _sort_key(item: tuple[object, Totals]) -> tuple[int, int, int]:
    totals = item[1]
    return totals.matches_won, totals.score.chips, totals.score.wins - totals.score.losses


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
