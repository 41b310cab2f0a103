"""A club in this process, whose history a test files when it chooses, and members for it."""

import asyncio
from contextlib import AsyncExitStack, closing
from hashlib import sha256

from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.common.rules.cards import BY_CODE, codes
from drawpoker.common.solution.situation import Situation
from drawpoker.server.club.club import Club
from drawpoker.server.club.database import DATABASE, HISTORY, connect
from drawpoker.server.club.filing import file_some
from drawpoker.server.club.folder import prepare
from drawpoker.server.club.standings import rate_bots
from drawpoker.server.net.certificates import own_certificate
from drawpoker.server.net.listener import Listener
from drawpoker.server.settings import Settings
from drawpoker.server.store.history import History
from tests.support.clock import SteppedClock
from tests.support.peers import Served


def key_of(name):
    return sha256(name.encode()).hexdigest()


def answer(strategy, message):
    """Return a built-in bot's move as a message, if one is due."""
    if message["type"] not in ("turn", "bet_turn"):
        return None
    cards, is_bet = tuple(BY_CODE[code] for code in message["cards"]), "legal" in message
    known = message.get("betting", ""), message.get("drew"), message["opponent_drew"]
    move = STRATEGIES[strategy](Situation(cards, is_bet, *known), message["hand"])
    if is_bet:
        return {"kind": "bet", "hand": message["hand"], "betting": known[0], "action": move}
    return {"kind": "exchange", "hand": message["hand"], "discard": codes(move)}


async def play(peer, strategy="textbook", until="end"):
    messages = []
    while not messages or messages[-1]["type"] != until:
        messages.append(await peer.next())
        if move := answer(strategy, messages[-1]):
            peer.send(**move)
    return messages


async def ask(peer, kind, **fields):
    """Return the one message that it brings."""
    await peer.unread()
    peer.send(kind, **fields)
    (reply,) = await peer.unread()
    return reply


def file_all(folder):
    """Do the clerk's work, and return the ratings that it would tell."""
    ratings, filed = [], None
    with closing(connect(folder / DATABASE)) as db:
        while not filed or filed.is_more:
            filed = file_some(db, folder / HISTORY)
            ratings += filed.ratings
        for game in ("draw", "limit"):
            rate_bots(db, game)
    return ratings


class Visited(Served):
    async def member(self, name, source="127.0.0.1", **fields):
        (peer := await self.peer(source)).send("sign_in", name=name, key=key_of(name), **fields)
        assert (reply := await peer.next())["type"] == "member", reply
        peer.name = name
        return peer

    async def members(self, *names):
        return [await self.member(name) for name in names]

    async def seat(self, one, two, **terms):
        one.send("challenge", name=two.name, **terms)
        await two.until("challenged")
        two.send("accept", name=one.name)
        return await one.until("start"), await two.until("start")

    async def match(self, one, two, strategies=("textbook", "textbook"), **terms):
        await self.seat(one, two, **terms)
        return await asyncio.gather(*map(play, (one, two), strategies))


class ClubHere(Visited):
    @classmethod
    async def open(cls, stack: AsyncExitStack, folder, **settings):
        folder.mkdir(exist_ok=True)
        prepare(folder)
        clock, settings = SteppedClock(), Settings(is_club=True, spectators=True, **settings)
        history = stack.enter_context(History(str(folder / HISTORY)))
        club = Club(folder, settings, clock, [history.observe])
        await stack.enter_async_context(club.running())
        listener = Listener(settings, clock, club, own_certificate(str(folder)))
        stack.push_async_callback(listener.close)
        here = cls(listener.listen("127.0.0.1", 0)[1], clock, listener, club.lobby)
        here.folder, here.clerk = folder, club._clerk
        return here

    def file(self):
        return file_all(self.folder)
