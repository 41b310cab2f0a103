"""A leg that is to be played, and where its result goes."""

from collections.abc import Sequence
from dataclasses import dataclass

from drawpoker.server.contest.contestants import Contestant
from drawpoker.server.contest.referee import LegResult
from drawpoker.server.play.events import Observer
from drawpoker.server.settings import Settings


@dataclass(frozen=True)
class Fixture:
    contestants: Sequence[Contestant]
    game: str
    settings: Settings
    result: LegResult
    observers: Sequence[Observer] = ()
