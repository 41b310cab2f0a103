"""A leg is one match between two entries. These values say what to play, and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Literal, NamedTuple

from drawpoker.common.advice.review import Review
from drawpoker.common.match.events import Terms
from drawpoker.common.match.match import Match
from drawpoker.common.process.opened_files import Opened
from drawpoker.common.rules.shuffle import new_secret
from drawpoker.common.stats import Estimate, Hands
from drawpoker.server.contest.entries.entry import Entry

_KILLS = [1, 9, 15]  # SIGHUP, SIGKILL and SIGTERM


@dataclass(frozen=True)
class Leg:
    kind: Literal["trial", "grade", "exploit", "pair"]  # only in a pair is seat 2 an entry
    entries: tuple[Entry, Entry]
    game: str
    hands: int
    seed: int = field(repr=False)
    match: int  # which of the seed's matches is dealt
    turn_seconds: float
    banks: tuple[float, float] = 0, 0  # each seat's seconds for the whole leg; 0: no bound
    fresh_deals: bool = False  # then a leg that is played again gets other deals
    is_judged: bool = False  # then seat 1's moves are reviewed
    number: int = 1  # a pair has two
    seconds_to_join: float = 5

    @property
    def names(self) -> tuple[str, str]:
        return self.entries[0].name, self.entries[1].name

    @property
    def authors(self) -> list[str]:
        """The names of the bots that are not built in, or else of both."""
        return sorted(one.name for one in self.entries if not one.is_built_in) or [*self.names]

    def terms(self) -> Terms:
        return Terms(
            number=self.match,
            table=None,
            game=self.game,
            players=(self.entries[0].seat_name, self.entries[1].seat_name),
            hands=self.hands,
            seeded=True,
            turn_seconds=self.turn_seconds,
            secret=new_secret(self.seed, self.match),
        )

    def new_match(self) -> Match:
        """Return it as a match with no sockets. Over them, the kit gives seconds as a float."""
        return Match(replace(self.terms(), turn_seconds=float(self.turn_seconds)))


class Fault(Enum):
    """Why a bot forfeits. `{}` is its detail. The first four are the protocol's causes."""

    LEFT = "left the match"
    DROPPED = "closed its connection"
    TIMED_OUT = "ran out of time three turns in a row"
    DISMISSED = "was dismissed by the dealer"
    NOT_JOINED = "did not join within {:g} s"
    OVERDRAWN = "used up its time bank of {:g} s"
    UNFIT = "cannot be started: {}"
    UNBUILT = "could not be built: {}"
    NO_COMPILER = "could not be built: build.txt needs a program that this machine lacks"
    WRONG_GAME = "joined to play {}"
    EXITED = "exited with status {}"
    OVER_LIMIT = "went over the sandbox's limit of {}"
    SIGNALLED = "was ended by signal {}"


@dataclass(frozen=True)
class Faults:
    """What one bot did wrong in a leg, if anything, and what it printed."""

    timeouts: int = 0
    illegal: int = 0
    first_illegal: str | None = None
    first_illegal_hand: int = 0
    last_refusal: str = ""
    fault: Fault | None = None
    detail: object = None
    output: str = ""  # the end of its errors, if it is at fault
    printed: str = ""  # the end of all that it wrote

    @property
    def forfeit(self) -> str | None:
        """Why it forfeited, as the end of a sentence."""
        if not self.fault:
            return None
        refusal = f" (last refusal: {self.last_refusal})" if self.last_refusal else ""
        return self.fault.value.format(self.detail) + refusal

    @property
    def is_killed(self) -> bool:
        """By a signal that comes from outside. A shell between reports it as a status."""
        signals = {Fault.SIGNALLED: _KILLS, Fault.EXITED: [128 + number for number in _KILLS]}
        return self.fault in signals and self.detail in signals[self.fault]

    @property
    def is_unbuilt(self) -> bool:
        return self.fault in (Fault.UNBUILT, Fault.NO_COMPILER)


def death_of(status: int) -> tuple[Fault, int]:
    """Return the fault, and its detail, of a process that has ended by itself."""
    return Fault.SIGNALLED if status < 0 else Fault.EXITED, abs(status)


def total_faults(legs: Sequence[Faults]) -> Faults:
    """Add up a bot's legs. The words are from the first that it forfeited, or else the last."""
    telling = [leg for leg in legs if leg.fault] + [leg for leg in reversed(legs) if leg.printed]
    return replace(
        telling[0] if telling else Faults(),
        timeouts=sum(leg.timeouts for leg in legs),
        illegal=sum(leg.illegal for leg in legs),
        first_illegal=next((leg.first_illegal for leg in legs if leg.first_illegal), None),
    )


class Weakness(NamedTuple):
    name: str
    worth: float  # to an opponent, in chips per 100 hands
    rate: float  # where that is won
    expert_rate: float
    where: str  # the spot in which it costs most, by the fields of the bot's turn


@dataclass(frozen=True)
class Exploit:
    """What an entry's worst opponent won from it, or its problem. An old save may hold both."""

    won: Estimate | None = None  # chips per 100 hands
    weaknesses: tuple[Weakness, ...] = ()
    problem: str | None = None  # as the end of a sentence
    is_at_fault: bool = False
    output: str = ""  # the end of what it wrote, if it is


@dataclass(frozen=True)
class LegResult:
    """If the contest was stopped, it has fewer hands than its leg asked for."""

    leg: Leg
    hands: Hands = field(default_factory=Hands)
    forfeited: int = 0  # how many of those were not played
    faults: tuple[Faults, Faults] = Faults(), Faults()
    review: Review | None = None  # of seat 1
    pace: tuple[float, float] = 0, 0  # of a trial: its seconds to start, and for a usual hand
    exploit: Exploit | None = None
    uses_advice: bool = False  # of seat 1, in a grade
    moves_digest: str = ""  # likewise
    opened: Opened | None = field(default_factory=dict)  # by its Python files; None if not known

    @property
    def has_forfeit(self) -> bool:
        has_failed = bool(self.exploit and (self.exploit.is_at_fault or not self.exploit.won))
        return has_failed or any(faults.fault for faults in self.faults)

    def cut_to(self, hands: int) -> "LegResult":
        """Forget the hands after these, and a forfeit or a first illegal move among them."""
        forfeited = max(0, self.forfeited - len(self.hands) + hands)

        def cut(faults: Faults) -> Faults:
            if faults.first_illegal_hand > hands:
                faults = replace(faults, illegal=0, first_illegal=None, last_refusal="")
            return faults if forfeited else replace(faults, fault=None, output="")

        faults = cut(self.faults[0]), cut(self.faults[1])
        return replace(self, hands=self.hands.part(0, hands), forfeited=forfeited, faults=faults)
