"""Turn the command line's options into legs being played."""

import argparse
import asyncio
import json
from collections.abc import Iterable
from contextlib import ExitStack
from hashlib import sha256

from drawpoker.common.console.exit import Failure, warn
from drawpoker.common.match.events import Observer
from drawpoker.server.contest.fixture import Bout
from drawpoker.server.contest.machine import legs_at_once
from drawpoker.server.contest.process import start_reaper
from drawpoker.server.contest.schedule import play_on_the_wire
from drawpoker.server.settings import Settings

MATCH_PROG = "poker-match"
_LEAST_BANK, _BANK_PER_HAND = 30, 0.015


def leg_settings(args: argparse.Namespace, hands: int, *purpose: str) -> Settings:
    """Each `purpose` has deals of its own, which depend on nothing else but the seed."""
    own = sha256(json.dumps([str(args.seed), *purpose]).encode()).digest()
    return Settings(
        seed=int.from_bytes(own[:16]) if purpose else args.seed,
        hands=hands,
        matches=1,
        turn_seconds=args.turn_seconds,
        grace_seconds=0,
        max_connections=4,
    )


def bank_seconds(args: argparse.Namespace, hands: int) -> float:
    """Return the time bank for a leg of `hands`, or 0 for none."""
    if args.time_bank is None and args.class_folder is not None:
        return max(_LEAST_BANK, round(_BANK_PER_HAND * hands))
    return args.time_bank or 0


def play_bouts(
    args: argparse.Namespace, bouts: Iterable[Bout], legs: int, hands: int, history: str | None
) -> bool:
    """Play `legs` legs of `hands` hands. Return whether they were cut short."""
    if args.in_process:
        from drawpoker.server.contest.in_process import play_in_process

        return play_in_process(bouts, legs * hands, legs_at_once(args.jobs)[0])
    together = 2 if args.until_clear else 1
    jobs, scarce = legs_at_once(wanted := max(together, min(args.jobs, legs)))
    if jobs < together:
        raise Failure(
            f"--until-clear plays two legs at once, and has too few {scarce}; add --in-process"
        )
    if jobs < wanted:
        warn(MATCH_PROG, f"--jobs becomes {jobs}: with too few {scarce}, sound bots could forfeit")
        args.jobs = jobs
    with ExitStack() as stack:
        observers: list[Observer] = []
        if history is not None:
            from drawpoker.server.history.writer import History

            observers.append(stack.enter_context(History(history)).observe)
        reaper = stack.enter_context(start_reaper())
        return asyncio.run(
            play_on_the_wire(bouts, legs * hands, observers, reaper, jobs // together)
        )
