"""Betting over the wire, through cuts and past dishonest dealers."""

import asyncio
import copy
import itertools
import json
from collections import Counter

import pytest

from drawpoker.client import (
    Acted,
    BetTurn,
    Connection,
    End,
    IllegalMove,
    Refusal,
    Result,
    Turn,
    Waiting,
    play,
)
from drawpoker.common.rules.betting import ACTIONS
from drawpoker.common.rules.cards import CODES
from drawpoker.server.play import lobby
from tests.support.peers import CUT, PATIENCE, proxy

# A showdown after raises in both rounds, a fold at once, and a fold after the draw.
LINES = {1: "rrc/crc", 2: "f", 3: "cc/rf"}


@pytest.fixture(autouse=True)
def same_cards_with_entropy(monkeypatch):
    monkeypatch.setattr(lobby, "new_secret", lambda seed, match: bytes(32))
    monkeypatch.setattr("drawpoker.client.net.seat.new_entropy", lambda: b"\1" * 32)


def scripted(turn):
    return ACTIONS[LINES[turn.hand][len(turn.betting)]]


async def player(address, waiting=None, bet=scripted, hands=3):
    messages = []
    async with asyncio.timeout(PATIENCE), Connection(address) as dealer:
        await dealer.join("Ann", hands=hands, game="limit")
        async for message in dealer:
            messages.append(message)
            if isinstance(message, Waiting) and waiting:
                waiting.set()
            elif isinstance(message, Turn):
                await dealer.exchange(message, message.cards[3:])
            elif isinstance(message, BetTurn):
                await dealer.bet(message, bet(message))
    return messages


async def through_proxy(served, meddle, seat, **options):
    """Return the messages of the seat that is meddled with, then the other's."""
    async with proxy(served.port, meddle) as address:
        addresses, waiting = [address, served.address][:: 1 if seat == 1 else -1], asyncio.Event()
        first = asyncio.create_task(player(addresses[0], waiting, **options))
        await asyncio.wait_for(waiting.wait(), PATIENCE)
        sides = await asyncio.gather(first, player(addresses[1], **options), return_exceptions=True)
    return sides[seat - 1], sides[2 - seat]


def outcomes(messages):
    results = [m for m in messages if isinstance(m, Result)]
    return [(r.betting, r.won, r.score, r.theirs) for r in results], messages[-1]


@pytest.mark.parametrize("direction", ["up", "down"])
@pytest.mark.parametrize("seat", [1, 2])
async def test_a_cut_at_every_message_loses_and_repeats_no_bet(serve, direction, seat):
    async def cut_at(place):
        count, cut = itertools.count(), []

        def meddle(way, message):
            if way == direction and next(count) == place:
                cut.append(message["type"])
                return CUT
            return message

        mine, theirs = await through_proxy(serve(seed=None), meddle, seat)
        assert not [message for message in mine if isinstance(message, Refusal)]
        return cut, outcomes(mine), [m for m in theirs if isinstance(m, Acted | Result | End)]

    _, *uncut = await cut_at(None)
    results, end = uncut[0]
    assert ([result[0] for result in results], end.deal) == (list(LINES.values()), "verified")
    cuts = Counter()
    for place in itertools.count():
        cut, *outcome = await cut_at(place)
        assert outcome == uncut, cut
        if not cut:
            break
        cuts.update(cut)
    assert cuts >= Counter({"bet": 5} if direction == "up" else {"acted": 11, "bet_turn": 5})


@pytest.mark.parametrize("time_outs", [1, 2, 3])
async def test_an_absent_player_whose_opponent_keeps_folding(serve, time_outs):
    served, away = serve(seed=None, turn_seconds=1), asyncio.Event()

    async def fold_on(ben):
        await away.wait()
        for hand in range(1, 2 * time_outs, 2):
            ben.send("bet", hand=hand, betting="", action="fold")
            await ben.unread()
            served.clock.advance(1)
        if time_outs < 3:
            ben.send("bet", hand=hand + 2, betting="", action="fold")
            await ben.unread()
        fold_on.done = True

    def meddle(way, message):
        if message["type"] == "deal" and not away.is_set():
            away.set()
            return CUT
        return CUT if away.is_set() and not hasattr(fold_on, "done") else message

    async with proxy(served.port, meddle) as address:
        waiting, hands = asyncio.Event(), 2 * time_outs + 1
        ann = asyncio.create_task(player(address, waiting, hands=hands))
        await waiting.wait()
        (ben := await served.peer()).send("join", name="Ben", game="limit")
        await fold_on(ben)
        results, end = outcomes(await ann)
    assert [won for _, won, *_ in results] == ([1, -1] * 3)[: min(hands, 5)]
    assert (end.deal, end.score.chips) == ("verified", 1 if time_outs < 3 else -3)


def lies(message):
    """Yield the message with one card, one number of chips or one action changed."""
    for field in ("pot", "to_call"):
        if field in message:
            yield {**message, field: message[field] + 2}
    for field in {"won", "chips"} & set(message):
        one, two = message[field]
        yield {**message, field: [one - 1, two + 1]}
        yield {**message, field: [one, two + 1]}
    if message["type"] == "result":
        yield {**message, "winner": 3 - message["winner"]}
        yield {
            **message,
            "betting": {"f": "crf", "cc/rf": "rc/rf"}.get(message["betting"], "cc/cc"),
        }
    if message["type"] == "acted":
        yield {**message, "action": "call" if message["action"] == "raise" else "raise"}
    shown = (message.get("showdown") or [message])[-1]
    if "cards" in shown:
        false = copy.deepcopy(message)
        spare = next(code for code in CODES if code not in json.dumps(message))
        (false.get("showdown") or [false])[-1]["cards"][0] = spare
        yield false


async def test_every_false_card_pot_or_payoff_is_caught(serve):
    honest = []
    await through_proxy(serve(seed=None), lambda way, m: honest.append(m) or m, 1)
    swaps = [(true, false) for true in honest for false in lies(true)]
    assert len(swaps) > 60

    async def verdict(true, false):
        mine, _ = await through_proxy(serve(seed=None), lambda _, m: false if m == true else m, 1)
        return mine[-1].deal

    assert [false for true, false in swaps if await verdict(true, false) != "mismatch"] == []


async def test_a_dealer_may_not_bet_for_us(serve):
    def meddle(way, message):
        return {**message, "action": "call"} if message["type"] == "bet" else message

    mine, _ = await through_proxy(
        serve(seed=None), meddle, 2, bet=lambda turn: turn.legal[-1], hands=1
    )
    assert "your bet was not the one that you asked for" in mine[-1].mismatch


@pytest.mark.parametrize("extra", [0, 2])
async def test_the_price_of_a_forfeit_is_checked(serve, extra):
    def meddle(way, message):
        if message["type"] == "end":
            return {**message, "chips": [message["chips"][0] + extra, message["chips"][1] - extra]}
        return {"type": "leave"} if message.get("betting") == "rr" and way == "up" else message

    mine, _ = await through_proxy(serve(seed=None), meddle, 2)
    assert (mine[-1].score.chips, mine[-1].deal) == (
        -8 - extra,
        "mismatch" if extra else "verified",
    )


@pytest.mark.parametrize(
    ("answer", "why"), [("check", "also to check"), (None, "None"), ("fold", "not allowed")]
)
async def test_an_illegal_bet_says_why(serve, answer, why):
    served, waiting = serve(), asyncio.Event()
    opponent = asyncio.create_task(player(served.address, waiting, lambda turn: "call"))
    await waiting.wait()

    def bet(turn):
        return "call" if turn.to_call else answer

    with pytest.raises(IllegalMove, match=f'betting at "cc/c": bet.. returned .*{why}'):
        await asyncio.to_thread(play, lambda turn: [], served.address, game="limit", bet=bet)
    assert (await opponent)[-1].cause == "left"
    with pytest.raises(ValueError, match="needs bet="):
        play(lambda turn: [], served.address, game="limit")
