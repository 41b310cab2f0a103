import json
import random
from hashlib import sha256

import pytest

from drawpoker.common import parse_cards, shuffle_deck, who_wins
from drawpoker.common.match.events import Terms
from drawpoker.common.match.match import Match
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import error_line
from drawpoker.common.rules.cards import CODES
from drawpoker.common.rules.words import showdown_entry
from drawpoker.server.play.views import views_of
from tests.support.peers import types


@pytest.fixture
def new_match(monkeypatch):
    def make(deck=None, hands=1, hashes=(None, None)):
        if deck:
            monkeypatch.setattr("drawpoker.common.match.match.cards_in_play", lambda *_: list(deck))
        terms = Terms(
            1, None, "draw", ("Ann", "Ben"), hands, False, 120, bytes(32), hashes, ("a", "b")
        )
        return Match(terms)

    return make


def read(events, seat):
    return [json.loads(line) for line in views_of(events)[seat].splitlines()]


def state(match):
    return [views_of(match.catch_up(seat, 1)) for seat in (1, 2)]


def held(match, seat):
    """Return the cards that a seat was last told that it has."""
    *_, last = (m for m in read(match.catch_up(seat, 1), seat) if "cards" in m)
    return parse_cards(" ".join(last["cards"]))


def test_seats_take_turns_to_be_first_and_a_tie_is_a_tie(new_match):
    match = new_match(
        parse_cards("AS AC KS KC 9D 9H 5S 5C 2S 2C") + list(range(26, 32)) + list(range(40, 44)), 2
    )
    assert types(read(match.start(), 1)) == ["start", "deal", "turn"]
    match.exchange(1, 1, [])
    _, result, deal, turn = read(match.exchange(2, 1, []), 2)
    assert (result["winner"], deal["first"], turn["opponent_drew"]) == (0, 2, None)
    match.exchange(2, 2, [])
    end = read(match.exchange(1, 2, []), 1)[-1]
    assert (end["reason"], end["winner"], end["wins"], end["ties"]) == ("complete", 0, [0, 0], 2)


def test_a_forfeit_loses_even_from_ahead(new_match):
    match = new_match(hands=21)
    match.start()
    while match.hand < 21:
        match.exchange(match.to_move, match.hand, [])
    before = read(match.catch_up(1, 1), 1)[0]["wins"]
    leader = before.index(max(before))
    (end,) = match.forfeit(leader + 1, "left")
    assert end.winner == 2 - leader
    assert (end.score.for_seat(leader + 1).wins, end.score.for_seat(leader + 1).losses) == (
        max(before),
        min(before) + 1,
    )


def test_only_three_time_outs_in_a_row_forfeit(new_match):
    match = new_match(hands=10)
    match.start()
    while not match.ending:
        if match.to_move == 2 or match.hand == 3:
            match.exchange(match.to_move, match.hand, [])
        else:
            match.time_out()
    assert (match.hand, match.ending.winner, match.ending.cause) == (6, 2, "timed_out")


def test_the_deal_waits_for_entropy_and_uses_it(new_match):
    one, two = b"\1" * 32, b"\2" * 32
    match = new_match(hashes=(sha256(one).digest(), sha256(two).digest()))
    assert len(match.start()) == 1
    with pytest.raises(ProtocolError, match="entropy_hash"):
        match.give_entropy(1, two)
    assert read(match.give_entropy(1, one), 1) == []
    with pytest.raises(ProtocolError, match="no entropy is due"):
        match.give_entropy(1, one)
    deal = read(match.give_entropy(2, two), 1)[0]
    deck = shuffle_deck(secret=bytes(32), entropy=(one, two))
    assert set(deal["cards"]) == {CODES[card] for card in deck[0:10:2]}


def test_withheld_entropy_forfeits(new_match):
    match = new_match(hands=4, hashes=(None, bytes(32)))
    match.start()
    assert read(match.time_out(), 1)[0]["wins"] == [4, 0]


def seen_before_showdown(match, me, seed):
    """Return every byte that one viewer gets, while a seat tries everything, legal or not."""
    rng = random.Random(seed)
    text = views_of(match.start())[me]
    for mover in (1, 2):
        text += views_of(match.catch_up(me or mover, 7))[me]
        for card in range(52 if me else 0):
            if mover != me or card not in held(match, me):
                with pytest.raises(ProtocolError) as refusal:
                    match.exchange(me, 1, [card])
                text += error_line(refusal.value)
        discard = rng.sample(held(match, mover), rng.randint(0, 5))
        events = match.exchange(mover, 1, discard) if rng.random() < 0.8 else match.time_out()
        text += views_of(events)[me]
    before, result, after = text.partition('{"type":"result"')
    assert result
    assert ("secret" in after) == bool(me)
    return before


@pytest.mark.parametrize("me", [1, 2, 0], ids=["seat 1", "seat 2", "the public"])
def test_nothing_hidden_leaks(new_match, me):
    mine = {*range(me - 1, 10, 2), *range(5 + 5 * me, 10 + 5 * me)} if me else ()
    for seed in range(40):
        deck = shuffle_deck(seed)
        rest = [card for i, card in enumerate(deck) if i not in mine]
        random.Random(seed).shuffle(rest)
        other = [card if i in mine else rest.pop() for i, card in enumerate(deck)]
        seen = [seen_before_showdown(new_match(cards), me, seed) for cards in (deck, other)]
        assert seen[0] == seen[1]


@pytest.mark.parametrize("seed", range(40))
def test_random_actions_keep_every_rule(new_match, seed):
    rng = random.Random(seed)
    match = new_match(hands=rng.randint(1, 12))
    events = match.start()
    while not match.ending:
        seat, before, roll = rng.randint(1, 2), state(match), rng.random()
        discard = rng.sample(held(match, seat), rng.randint(0, 5))
        if discard and rng.random() < 0.3:
            discard[-1] = rng.choice([card for card in range(52) if card not in discard])
        try:
            if roll < 0.005:
                events += match.forfeit(seat, "left")
            elif roll < 0.06:
                events += match.time_out()
            else:
                events += match.exchange(seat, match.hand + rng.choice([0, 0, 0, -1, 1]), discard)
        except ProtocolError:
            assert state(match) == before

    known = {}
    for seat in (1, 2):
        for message in read(events, seat):
            if "cards" in message:
                known.setdefault((message["hand"], seat), set()).update(message["cards"])
            if message["type"] == "result":
                hands = [parse_cards(" ".join(entry["cards"])) for entry in message["showdown"]]
                assert message["showdown"] == list(map(showdown_entry, hands))
                assert message["winner"] == who_wins(*hands)
                assert set(message["showdown"][seat - 1]["cards"]) <= known[message["hand"], seat]
    assert all(not known[hand, 1] & known[hand, 2] for hand, _ in known)
    assert match.ending.score.hands == match.terms.hands
