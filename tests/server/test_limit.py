import json
import random

import pytest

from drawpoker.common.match import match as match_module
from drawpoker.common.match.events import Terms
from drawpoker.common.match.match import Match
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import error_line
from drawpoker.common.rules.score import Score
from drawpoker.common.rules.shuffle import shuffle_deck
from drawpoker.server.play.views import views_of


def new_match(hands=1):
    return Match(
        Terms(1, None, "limit", ("A", "B"), hands, True, 9, bytes(32), (None, None), ("a", "b"))
    )


def bet(match, action):
    turn = match.catch_up(1, None)[-1]
    return match.bet(match.to_move, match.hand, turn.spot.betting, action)


def at_random(match, rng):
    turn = match.catch_up(1, None)[-1]
    if rng.random() < 0.1:
        return match.time_out()
    if turn.is_bet:
        return bet(match, rng.choice(turn.spot.legal))
    return match.exchange(turn.seat, turn.hand, list(rng.sample(turn.cards, rng.randint(0, 5))))


@pytest.mark.parametrize("me", [1, 2, 0], ids=["seat 1", "seat 2", "the public"])
def test_the_opponents_cards_change_no_byte_until_a_showdown_or_the_end(monkeypatch, me):
    def seen(deck, seed):
        monkeypatch.setattr(match_module, "cards_in_play", lambda *_: deck)
        match, rng = new_match(), random.Random(seed)
        text = views_of(match.start())[me]
        while not match.ending:
            text += views_of(match.catch_up(me or 1, 7))[me]
            for action in ("check", "fold") if me else ():
                with pytest.raises(ProtocolError) as refusal:
                    match.bet(me, 1, "x", action)
                text += error_line(refusal.value)
            text += views_of(at_random(match, rng))[me]
        folded = '"showdown":null' in text
        return folded, text.partition('{"type":"end"' if folded else '{"type":"result"')[0]

    mine, folds = {*range(me - 1, 10, 2), *range(5 + 5 * me, 10 + 5 * me)} if me else (), 0
    for seed in range(200):
        deck = shuffle_deck(seed)
        rest = [card for i, card in enumerate(deck) if i not in mine]
        random.Random(seed).shuffle(rest)
        other = [card if i in mine else rest.pop() for i, card in enumerate(deck)]
        assert seen(deck, seed) == seen(other, seed)
        folds += seen(deck, seed)[0]
    assert 50 < folds < 180


def test_out_of_time_checks_if_that_is_free_and_otherwise_folds():
    match = new_match(9)
    match.start()
    bet(match, "call")
    assert [match.time_out()[0].action, match.time_out()[0].new] == ["call", ()]
    match.exchange(2, 1, [])
    assert match.time_out() == [match.ending]
    match = new_match(9)
    match.start()
    assert match.time_out()[0].action == "fold"


@pytest.mark.parametrize(
    ("actions", "leaver", "lost"), [("", 2, 2), ("", 1, 2), ("rr", 2, 4), ("rr", 1, 6)]
)
def test_a_forfeit_costs_the_stake_and_two_for_each_later_hand(actions, leaver, lost):
    match = new_match(5)
    match.start()
    for _ in actions:
        bet(match, "raise")
    end = json.loads(views_of(match.forfeit(leaver, "left"))[1])
    assert (end["chips"][leaver - 1], sum(end["chips"])) == (-lost - 8, 0)
    assert (end["winner"], end["betting"]) == (3 - leaver, actions)


def test_more_chips_win_the_match_and_not_more_hands():
    match = new_match(3)
    match.start()
    for action in ("fold", "raise", "raise", "raise", "fold", "fold"):
        bet(match, action)
    assert (match.ending.score, match.ending.winner) == (Score(3, 0, 0, 8), 1)
    match = new_match(3)
    match.start()
    for action in ("fold", "raise", "raise", "fold", "fold"):
        bet(match, action)
    assert (match.ending.score, match.ending.winner) == (Score(2, 1, 0, -2), 2)


async def test_players_meet_only_for_the_same_game(serve):
    served = serve()
    plain, bettor = await served.waiter("Ann"), await served.waiter("Ben", game="limit")
    (cy := await served.peer()).send("join", name="Cy", game="holdem")
    assert (await cy.next())["code"] == "bad_message"
    cy.send("join", name="Cy", game="limit")
    start = await bettor.until("start")
    assert (start["players"], start["game"], await plain.unread()) == (["Ben", "Cy"], "limit", [])


async def test_a_refused_or_repeated_bet_spends_nothing(serve):
    served = serve()
    ann, ben = await served.pair(game="limit")
    await ben.until("bet_turn")
    for peer, hand, betting, action, code in [
        (ben, 1, "", "check", "illegal_bet"),
        (ben, 1, "", 1, "bad_message"),
        (ben, 1, None, "call", "bad_message"),
        (ben, 2, "", "call", "wrong_hand"),
        (ann, 1, "", "call", "not_your_turn"),
    ]:
        peer.send("bet", hand=hand, betting=betting, action=action)
        assert (await peer.until("error"))["code"] == code
    ben.send("exchange", hand=1, discard=[])
    assert (await ben.next())["code"] == "not_your_turn"
    ben.send("bet", hand=1, betting="", action="raise")
    await ann.until("bet_turn")
    ann.send("bet", hand=1, betting="r", action="raise")
    await ben.until("bet_turn")
    ben.send("bet", hand=1, betting="", action="raise")
    assert [message.get("code") for message in await ben.unread()] == ["not_your_turn"]
    plain, _ = await served.pair()
    plain.send("bet", hand=1, betting="", action="call")
    assert (await plain.until("error"))["code"] == "wrong_state"
