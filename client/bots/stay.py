"""poker-client --bot --stay: a member of a club that accepts every challenge, for good."""

import argparse
import asyncio
from contextlib import suppress

from drawpoker.client import sentences
from drawpoker.client.bots.bot import Bot
from drawpoker.client.bots.loader import load_bot
from drawpoker.client.bots.remote import BotLog, blocking, run_bot
from drawpoker.client.errors import ConnectionFailed, Declined, Refused, UnfairDeal
from drawpoker.client.net.club import ClubConnection
from drawpoker.client.options import connection_for, sign_in
from drawpoker.common.rules.betting import VARIANTS

SECONDS_TO_COME_BACK = 5
_PASSING = None, "shutting_down", "server_full", "bad_token", "not_signed_in", "club_unavailable"


class _Stay:
    def __init__(self, args: argparse.Namespace, name: str, bot: Bot) -> None:
        self._args = args
        self._name = name
        self._bot = bot
        can_play = [game for game, rules in VARIANTS.items() if bot.bet or not rules.has_bets]
        self._games = [args.game] if args.game else can_play
        self._matches = 0
        self._has_been_in = False

    async def run(self) -> None:
        trouble = ""
        while self._matches != self._args.matches:
            try:
                async with connection_for(self._args, self._args.address) as club:
                    await self._sign_in(club)
                    trouble = ""
                    while self._matches != self._args.matches:
                        with suppress(Declined):
                            await self._play(club)
            except (ConnectionFailed, Refused) as failure:
                if not self._has_been_in or failure.code not in (*_PASSING, "down"):
                    raise
                if trouble != (trouble := str(failure)):
                    self._say(f"Waiting for the club: {trouble}.")
                await asyncio.sleep(SECONDS_TO_COME_BACK)

    async def _sign_in(self, club: ClubConnection) -> None:
        is_new = await sign_in(club, self._name, self._args.member_key, self._games)
        self._has_been_in = True
        key = f" The name is now its own, with a key in {club.keys().path}." if is_new else ""
        self._say(f"{self._name} is signed in, and accepts challenges. Ctrl-C stops it.{key}")

    async def _play(self, club: ClubConnection) -> None:
        await club.accept(await club.next_challenge())
        with BotLog() as log:
            end = await run_bot(club, self._bot, None if self._args.quiet else log.hear)
        if end.mismatch:
            raise UnfairDeal(sentences.fairness_line(end))
        self._matches += 1
        self._say(sentences.end_line(end, self._name, log.opponent))

    def _say(self, line: str) -> None:
        if not self._args.quiet:
            print(line, flush=True)


def stay(args: argparse.Namespace, name: str) -> int:
    blocking(_Stay(args, name, load_bot(args.bot, args.game or "draw")).run)
    return 0
