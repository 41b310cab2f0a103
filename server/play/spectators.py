"""Spectators: the board of matches and standings, and the public view of one match."""

import heapq
from collections import Counter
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
from drawpoker.server.play.player import Player
from drawpoker.server.play.views import views_of

MOST_MATCHES, MOST_STANDINGS = 50, 20  # on the board, which must fit one line
MOST_NAMES = 1000  # remembered for the standings; the longest unseen goes first
MOST_WATCHERS = 500  # of one match


@dataclass(slots=True)
class _Show:
    terms: Terms
    hand: int = 0
    wins: tuple[int, int] = 0, 0
    ties: int = 0
    chips: int = 0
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
            "wins": self.wins,
            "ties": self.ties,
            **({"chips": (self.chips, -self.chips)} if terms.has_bets else {}),
        }


class Gallery:
    def __init__(self) -> None:
        self._shows: dict[int, _Show] = {}
        self._watching: dict[Player, _Show] = {}
        self._totals: dict[tuple[str, str], Counter[str]] = {}  # by name and game
        # Both are made when someone asks, and kept until they change.
        self._standings: list[Fields] | None = None
        self._board: str | None = None

    def observe(self, terms: Terms, event: Event) -> None:
        if not (show := self._shows.get(terms.number)):
            show = self._shows[terms.number] = _Show(terms)
        if type(event) is HandDealt:
            show.hand, show.so_far, self._board = event.hand, [], None
        elif isinstance(event, HandEnded | SeatResumed):
            show.wins, show.ties, show.chips = event.wins, event.ties, event.chips
        elif type(event) is MatchStarted:
            self._board = None
        show.so_far.append(event)
        if show.watchers and (line := views_of([event])[0]):
            for watcher in show.watchers:
                watcher.send(line)
        if type(event) is MatchEnded:
            self._count(event)
            for watcher in list(self._shows.pop(terms.number).watchers):
                self.leave(watcher)
                watcher.set_idle(True)

    def board(self) -> str:
        if self._standings is None:
            self._standings = [
                {"player": name, "game": game, **totals}
                for (name, game), totals in heapq.nlargest(
                    MOST_STANDINGS, self._totals.items(), _merit
                )
            ]
        if self._board is None:
            matches = [show.fields() for show in islice(self._shows.values(), MOST_MATCHES)]
            self._board = encode(
                "board", matches=matches, standings=self._standings, playing=len(self._shows)
            )
        return self._board

    def is_watching(self, player: Player) -> bool:
        return player in self._watching

    def watch(self, player: Player, number: int) -> None:
        if not (show := self._shows.get(number)):
            raise ProtocolError("no_such_match", f"match {number} is not being played")
        if len(show.watchers) >= MOST_WATCHERS:
            raise ProtocolError(
                "no_spectators", f"match {number} has {MOST_WATCHERS} watchers already"
            )
        self.leave(player)
        show.watchers.add(player)
        self._watching[player] = show
        player.set_idle(False)
        player.send(encode("watching", **show.fields()) + views_of(show.so_far)[0])

    def leave(self, player: Player) -> None:
        if show := self._watching.pop(player, None):
            show.watchers.remove(player)

    def _count(self, end: MatchEnded) -> None:
        self._board = self._standings = None
        if end.reason == "shutdown":
            return
        for seat, name in enumerate(end.terms.players, 1):
            totals = self._totals.pop((name, end.terms.game), Counter())
            totals.update(
                matches=1,
                matches_won=int(end.winner == seat),
                wins=end.wins[seat - 1],
                losses=end.wins[2 - seat],
                ties=end.ties,
                chips=end.chips if seat == 1 else -end.chips,
            )
            self._totals[name, end.terms.game] = totals
            if len(self._totals) > MOST_NAMES:
                del self._totals[next(iter(self._totals))]


def _merit(item: tuple[object, Counter[str]]) -> tuple[int, int, int]:
    totals = item[1]
    return totals["matches_won"], totals["chips"], totals["wins"] - totals["losses"]
