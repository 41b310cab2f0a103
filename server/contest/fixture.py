"""What is to be played, and where its results go."""

from collections.abc import Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True, eq=False)
class Bout:
    """Legs that are judged together: a pairing's two, or a grade's one."""

    fixtures: Sequence[Fixture]
    stopper: Stopper | None = None  # then they must be played side by side
    grade: Grade | None = None
