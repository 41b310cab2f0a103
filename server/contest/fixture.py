"""What is to be played, and where its results go."""

from collections.abc import Sequence
from dataclasses import dataclass

from drawpoker.common.match.events import Observer
from drawpoker.server.contest.contestants import Contestant
from drawpoker.server.contest.grades import Grade
from drawpoker.server.contest.referee import LegResult
from drawpoker.server.contest.stopping import Stopper
from drawpoker.server.settings import Settings


@dataclass(frozen=True)
class Fixture:
    """One leg."""

    contestants: Sequence[Contestant]
    game: str
    settings: Settings
    result: LegResult
    banks: Sequence[float] = (0, 0)  # each seat's seconds for the whole leg; 0: no bound
    fresh_deals: bool = False  # then a leg that is played again gets other deals
    watchers: Sequence[Observer] = ()


@dataclass(frozen=True, eq=False)
class Bout:
    """Legs that are judged together: a pairing's two, or a grade's one."""

    fixtures: Sequence[Fixture]
    stopper: Stopper | None = None  # then they must be played side by side
    grade: Grade | None = None
