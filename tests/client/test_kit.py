import asyncio
import dataclasses
import itertools
from itertools import product

import pytest

from drawpoker.client import Card, IllegalMove, Turn, UnfairDeal, play
from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.net import line_socket
from drawpoker.common import advise, parse_cards
from drawpoker.common.opponents.textbook import textbook_bet, textbook_discard
from drawpoker.common.rules.betting import limit_spots
from tests.support.peers import PATIENCE, proxy


@pytest.fixture
async def table(serve):
    """A dealer at which an opponent who keeps all five is waiting."""
    served = serve()
    served.opponent = await served.pat_opponent()
    yield served
    await served.opponent


def test_cards():
    card = Card("10h")
    assert (card, card.rank, card.suit, f"{card}", repr([card])) == (47, 10, "H", "TH", "[TH]")


@pytest.mark.parametrize(
    ("hand", "discard"),
    [
        ("5S 4C 3S 2S AS", ""),
        ("9S 9C 9D 4H 2S", "2S 4H"),
        ("9S 9C 4D 4H AS", "AS"),
        ("9S 9C 7S 4S 2S", "2S 4S 7S"),
        ("AC 9S 7S 4S 2S", "AC"),
        ("KC 8S 7D 6S 5S", "KC"),
        ("KC QS JD TS 5S", "5S"),
        ("AC KS QD JS 5S", "5S JS QD"),
        ("AC 9S 4D 3S 2S", "2S 3S 4D"),
    ],
)
def test_textbook(hand, discard):
    assert textbook_discard(parse_cards(hand)) == parse_cards(discard)


@pytest.mark.parametrize(
    ("hand", "betting", "action"),
    [
        ("KC 9S 7D 4S 2S", "", "fold"),
        ("KC 9S 7D 4S 2S", "c", "call"),
        ("KS 9S 7D 4S 2S", "r", "call"),
        ("KS 9S 7D 4S 2S", "rc/r", "fold"),
        ("JS JC 7D 4S 2S", "", "raise"),
        ("JS JC 7D 4S 2S", "rc/rr", "fold"),
        ("5S 4C 3S 2S AS", "rrc/rr", "raise"),
    ],
)
def test_textbook_bets(hand, betting, action):
    assert textbook_bet(parse_cards(hand), betting, limit_spots()[betting].to_call) == action


def test_textbook_bets_only_what_is_legal():
    hands = [parse_cards(text) for text in ("AS KS QS JS TS", "9S 9C 9D 4H 2S", "9S 7C 5D 4H 2S")]
    for spot, cards in product(limit_spots().values(), hands):
        assert not spot.player or textbook_bet(cards, spot.betting, spot.to_call) in spot.legal


def test_expert_heeds_the_opponents_draw():
    cards = parse_cards("5C 7S 4D 9S 6H")
    moves = {
        drew: tuple(BOTS["expert"].exchange(Turn(1, cards, drew, None, None)))
        for drew in (None, *range(6))
    }
    assert moves == {drew: advise(cards, drew)[0].discard for drew in moves}
    assert len(set(moves.values())) > 1


async def test_play(table, capsys):
    turns, results = [], []

    def exchange(turn):
        turns.append(turn)
        return [turn.cards[4], str(turn.cards[3]).lower(), int(turn.cards[2])]

    end = await asyncio.to_thread(play, exchange, table.address, hands=3, on_result=results.append)
    assert [(turn.hand, turn.opponent_drew) for turn in turns] == [(1, 0), (2, None), (3, 0)]
    assert [turn.score for turn in turns[1:]] + [end.score] == [result.score for result in results]
    assert set(turns[0].cards) & set(results[0].mine.cards) == set(turns[0].cards[:2])
    assert "Practice game" in capsys.readouterr().err
    with pytest.raises(dataclasses.FrozenInstanceError):
        turns[0].hand = 2


async def test_play_inside_a_running_loop(table):
    async def notebook():
        return play(lambda turn: [], table.address, quiet=True)

    assert (await asyncio.to_thread(asyncio.run, notebook())).reason == "complete"


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (None, "returned None: return a list"),
        (["AS"], "you do not hold AS"),
        ([1, 3], "not a position"),
        (["7D", "7D"], "listed twice"),
        (["7X"], "suits"),
        ([1.5], "not a card"),
        (itertools.count(), "not a card"),
        pytest.param([10**5000], r"exchange\(\) returned", id="huge"),
    ],
)
async def test_an_illegal_answer_says_why_and_leaves(table, answer, why):
    with pytest.raises(IllegalMove, match=why):
        await asyncio.to_thread(play, lambda turn: answer, table.address)
    assert (await table.opponent)[-1]["cause"] == "left"


async def test_a_long_think_keeps_the_connection(table, monkeypatch, capsys):
    monkeypatch.setattr(line_socket, "TICK_SECONDS", 0.05)
    loop = asyncio.get_running_loop()

    def ponder(turn):
        # The length of the think is the input here: twice the silence that counts as a drop.
        asyncio.run_coroutine_threadsafe(asyncio.sleep(0.5), loop).result(PATIENCE)
        return []

    assert (await asyncio.to_thread(play, ponder, table.address)).reason == "complete"
    assert "Reconnect" not in capsys.readouterr().err


async def test_an_unfair_deal_raises(table):
    async with proxy(table.port, lambda _, message: {**message, "secret": "0" * 64}) as address:
        with pytest.raises(UnfairDeal, match="DOES NOT MATCH"):
            await asyncio.to_thread(play, lambda turn: [], address)


async def test_play_tells_of_the_start_and_the_draws(table):
    heard = []
    await asyncio.to_thread(
        play,
        lambda turn: turn.cards[:2],
        table.address,
        on_start=heard.append,
        on_result=heard.append,
    )
    start, result = heard
    assert (start.seat, result.first, result.drew, result.opponent_drew) == (2, 1, 2, 0)
