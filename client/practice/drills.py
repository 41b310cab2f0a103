"""Which position to practise next: a past mistake that is due, or else a fresh one."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from drawpoker.client.practice.lines import RecordLine
from drawpoker.client.practice.trends import Progress
from drawpoker.common.advice.costs import choices_in, sound_moves
from drawpoker.common.advice.judge import WORTH_A_WORD, judge, leak_name
from drawpoker.common.opponents.styles import STYLES, styled_move
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.game import Game, make_move
from drawpoker.common.solution.situation import Situation, situation_in

HOUR = 3600
_FIRST_REST, _GROWTH = 20 * HOUR, 3  # so a first hit is due at about the same time tomorrow
_BETWEEN_TRIES = 3  # other positions, before a miss comes back
_POSITIONS_TO_SEARCH = 300


@dataclass
class _Card:
    """A mistake, as in a box of flash cards."""

    cost: float
    hits: int = 0  # in a row
    due: int = 0


class Drill(NamedTuple):
    situation: Situation
    source: str  # "mistake", "again", "leak" or "fresh"


class Drills:
    """With no `game`, it takes the one that was played last."""

    def __init__(
        self, game: str | None, lines: Iterable[RecordLine], now: int, dice: Random
    ) -> None:
        self._dice = dice
        self._cards: dict[Situation, _Card] = {}
        self.game = game or "draw"
        progress = {name: Progress(name) for name in VARIANTS}
        for line in lines:
            # By a wrong clock, a mistake would not be due until that day came.
            self._learn(line if line.time <= now + HOUR else line._replace(time=0))
            self.game = game or line.game
            if line.kind == "hand":
                progress[line.game].add(line)
        due = [
            one for one, card in self._cards.items() if card.due <= now and one.game == self.game
        ]
        due.sort(key=lambda situation: -self._cards[situation].cost)
        self._due = deque(due)
        self._missed: deque[tuple[int, Situation]] = deque()  # each with its place in the sitting
        self._asked = 0
        self._leaks = cycle([leak.name for leak in progress[self.game].leaks])
        self._positions = self._dealt_positions()

    @property
    def due(self) -> int:
        return len(self._due) + len(self._missed)

    def next(self) -> Drill:
        self._asked += 1
        if self._missed and self._missed[0][0] <= self._asked:
            return Drill(self._missed.popleft()[1], "again")
        if self._due:
            return Drill(self._due.popleft(), "mistake")
        if leak := next(self._leaks, None):
            for situation in islice(self._positions, _POSITIONS_TO_SEARCH):
                if self._invites(situation, leak):
                    return Drill(situation, "leak")
        return Drill(next(filter(self._is_tempting, self._positions)), "fresh")

    def answered(self, line: RecordLine) -> int | None:
        """Take an answer. Return the seconds until its position is due again, if it ever is."""
        self._learn(line)
        (move,) = line.moves
        if card := self._cards.get(move.situation):
            if not card.hits:
                self._missed.append((self._asked + _BETWEEN_TRIES + 1, move.situation))
            return card.due - line.time
        return None

    def _learn(self, line: RecordLine) -> None:
        for move in line.moves:
            card = self._cards.get(move.situation)
            if move.is_costly or (card and move.leak):
                cost = max(move.cost, card.cost if card else 0)
                self._cards[move.situation] = _Card(cost, due=line.time)
            elif card and line.time >= card.due:  # an early hit shows nothing of the next rest
                card.due = line.time + _FIRST_REST * _GROWTH ** min(card.hits, 8)
                card.hits += 1

    def _invites(self, situation: Situation, leak: str) -> bool:
        """Is there a costly move here that would go by this name?"""
        sound = sound_moves(situation)
        return any(
            leak_name(situation, choice.move, sound[0]) == leak
            for choice in choices_in(situation)
            if choice.cost >= WORTH_A_WORD[self.game] and choice.move not in sound
        )

    def _is_tempting(self, situation: Situation) -> bool:
        """Does one of the weaker bots go wrong here?"""
        style = self._dice.choice([*STYLES.values()])
        return judge(situation, styled_move(style, situation, 1)).is_costly

    def _dealt_positions(self) -> Iterator[Situation]:
        """Yield one decision from each of endless hands between two sound players."""
        while True:
            game, situations = Game(self._dice.sample(range(52), 52), self.game), []
            while game.to_move:
                situations.append(situation := situation_in(game))
                make_move(game, styled_move(STYLES["regular"], situation, 1))
            yield self._dice.choice(situations)
