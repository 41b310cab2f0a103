"""The two kinds of event: every pair plays, or each bot is graded."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from math import comb

from drawpoker.common.console.exit import Failure, warn
from drawpoker.common.protocol.limits import MAX_HANDS
from drawpoker.server.contest.contestants import Contestant, read_contestants
from drawpoker.server.contest.fixture import Bout, Fixture
from drawpoker.server.contest.grade_report import Grades
from drawpoker.server.contest.grades import GRADED_SEAT, Grade, in_tiers
from drawpoker.server.contest.referee import Conduct
from drawpoker.server.contest.results import Pairing, Results
from drawpoker.server.contest.running import MATCH_PROG, bank_seconds, leg_settings, play_bouts
from drawpoker.server.contest.stopping import Stopper

_HANDS_FOR_A_PAIR, _HANDS_FOR_A_GRADE = 10_000, 4_000
_MARGINS = {"draw": 0.25, "limit": 2}


def _trials(
    args: argparse.Namespace, contestants: Sequence[Contestant], hands: int
) -> tuple[Sequence[Contestant], dict[str, Conduct], bool]:
    if args.class_folder is None:
        return contestants, {}, False
    from drawpoker.server.contest.classroom.trial import try_entries

    return try_entries(args, contestants, hands)


def play_every_pair(args: argparse.Namespace, contestants: Sequence[Contestant]) -> Results:
    hands = args.hands or (MAX_HANDS if args.until_clear else _HANDS_FOR_A_PAIR)
    if hands % 2:
        why = "a pair plays two equal legs" if args.fresh_deals else "each deal is played twice"
        warn(MATCH_PROG, f"{why}, so --hands becomes {hands + 1}")
    hands = (hands + 1) // 2
    sound, apart, interrupted = _trials(args, contestants, hands)
    begun: list[Pairing] = []
    is_class = args.class_folder is not None
    # Each bot's behaviour in the legs begun. A leg's result is filled in as it is played.
    played: dict[str, list[tuple[Pairing, int]]] = {one.name: [] for one in sound}

    def is_out(name: str) -> bool:
        if is_class and name not in apart:
            for pairing, i in played[name]:
                for conduct in pairing.conduct(i):
                    if conduct.fault:
                        apart.setdefault(name, conduct)
        return name in apart

    def bouts() -> Iterator[Bout]:
        for pair in combinations(sound, 2):
            if not any(is_out(one.name) for one in pair):
                begun.append(pairing := Pairing((pair[0].name, pair[1].name), game=args.game))
                for i, name in enumerate(pairing.players):
                    played[name].append((pairing, i))
                yield _bout(args, pair, pairing, len(begun), hands)

    if len(sound) > 1 and not interrupted:
        interrupted = play_bouts(args, bouts(), 2 * comb(len(sound), 2), hands, args.history)
    left = [one.name for one in sound if not is_out(one.name)]
    pairings = [one for one in begun if one.score.hands and not apart.keys() & one.players]
    return Results(
        pairings, comb(len(left), 2), args.seed, interrupted, args.game, apart if is_class else None
    )


def _bout(
    args: argparse.Namespace, pair: Sequence[Contestant], pairing: Pairing, number: int, hands: int
) -> Bout:
    if args.until_clear:
        pairing.margin = _MARGINS[args.game] if args.margin is None else args.margin
    if args.report is not None and not args.in_process:
        pairing.grades = [Grade(name, args.game) for name in pairing.players]
    # Other deals for each pair, so that what a bot has seen is of no use against the next.
    # Fresh ones go by the names, so that who else entered changes nothing.
    own = leg_settings(args, hands, *(pairing.players if args.fresh_deals else ()))
    legs = [
        Fixture(
            seated,
            args.game,
            replace(own, first_match=leg + 1 if args.fresh_deals else number),
            pairing.legs[leg],
            banks=[bank_seconds(args, hands)] * 2,
            fresh_deals=args.fresh_deals,
            watchers=[pairing.grades[leg].observe] if pairing.grades else [],
        )
        for leg, seated in enumerate((pair, pair[::-1]))
    ]
    return Bout(legs, Stopper(pairing) if args.until_clear else None)


def grade_each(args: argparse.Namespace, contestants: Sequence[Contestant]) -> Grades:
    hands = args.hands or _HANDS_FOR_A_GRADE
    sound, broken, interrupted = _trials(args, contestants, hands)
    settings, (expert,) = leg_settings(args, hands), read_contestants(["expert"])
    grades = {one.name: Grade(one.name, args.game) for one in contestants}
    for name, conduct in broken.items():
        grades[name].leg.seats = conduct, grades[name].leg.seats[1]

    def bout(contestant: Contestant) -> Bout:
        grade, banks = grades[contestant.name], (bank_seconds(args, hands), 0)
        leg = Fixture((contestant, expert), args.game, settings, grade.leg, banks, args.fresh_deals)
        return Bout([leg], grade=grade)

    if sound and not interrupted:
        interrupted = play_bouts(args, map(bout, sound), len(sound), hands, args.history)
    for grade in grades.values():
        if (ours := grade.leg.seats[2 - GRADED_SEAT]).fault:
            raise Failure(f"our own expert {ours.reason()}, so {grade.player} cannot be graded")
    done = (one for name, one in grades.items() if name in broken or len(one.leg.winners) == hands)
    return Grades(in_tiers(done), args.game, hands, args.seed, interrupted)
