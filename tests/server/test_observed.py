"""The best response to a bot, and the names of its weaknesses."""

from functools import cache
from random import Random

import pytest

from drawpoker.client import simulate, turn_of
from drawpoker.client.bots.bot import Bot, ask
from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.bots.local import play_locally, seeded_match
from drawpoker.common import Category, hand_value
from drawpoker.common.match.events import HandEnded
from drawpoker.common.opponents.expert import expert_move
from drawpoker.common.solution.situation import situation_at
from drawpoker.server.contest.exploit.observed import Observed, spread_deals
from drawpoker.server.contest.exploit.weaknesses import weaknesses_of
from tests.support.positions import situation

DRAW = BOTS["textbook"].exchange
HABITS = {
    "caller": Bot(DRAW, lambda turn: "call"),
    "raiser": Bot(DRAW, lambda turn: turn.legal[-1]),
    "folder": Bot(DRAW, lambda turn: "call" if turn.drew is None else turn.legal[0]),
}


@cache
def observed(name):
    found, dice = Observed(), Random(1)
    for player in (1, 2):
        for game in spread_deals(150, player, dice):
            found.observe(game, player, lambda game: ask(HABITS[name], turn_of(game)))
    return found


@pytest.mark.parametrize("player", [1, 2])
def test_deals_are_spread_evenly(player):
    kinds = [hand_value(game.cards(player)) for game in spread_deals(200, player, Random(1))]
    assert 94 <= kinds.count(Category.HIGH_CARD) <= 106
    assert kinds != sorted(kinds) != kinds[::-1]


@pytest.mark.parametrize(
    ("name", "cards", "betting", "action"),
    [
        ("caller", "7S 5C 4D 3H 2S", "crc/", "call"),
        ("caller", "AS AC 9D 3H 2S", "crc/", "raise"),
        ("folder", "7S 5C 4D 3H 2S", "crc/", "raise"),
        ("raiser", "AS AC KD KH 2S", "rrrc/rrr", "raise"),
        ("raiser", "7S 5C 4D 3H 2S", "rrrc/r", "fold"),
    ],
)
def test_the_response_takes_advantage(name, cards, betting, action):
    position = situation(cards, betting, 3, 3)
    assert observed(name).has_met(position)
    assert observed(name).response(position, 1) == action


def test_where_the_bot_has_never_been_the_response_is_expert():
    position = situation("9S 9C 4D 3H 2S", "rc/r", 3, 3)
    assert not observed("caller").has_met(position)
    moves = [observed("caller").response(position, hand) for hand in range(1, 30)]
    assert moves == [expert_move(position, hand) for hand in range(1, 30)]


@pytest.mark.parametrize(("name", "enumerated"), [("caller", 141.2), ("raiser", 451.8)])
def test_it_wins_what_full_enumeration_says(name, enumerated):
    def respond(turn):
        return observed(name).response(situation_at(turn), turn.hand)

    outcome = simulate(Bot(respond, respond), HABITS[name], hands=1000, game="limit", seed=1)
    assert outcome.chips_interval[0] < enumerated < outcome.chips_interval[1]


@pytest.mark.parametrize(
    ("name", "weakness", "rate"),
    [
        ("caller", "never folds to a bet after the draw", 0),
        ("folder", "folds too often to a bet after the draw", 1),
        ("raiser", "bluffs too often when it bets after the draw", 0.5),
    ],
)
def test_the_greatest_weakness_is_the_bots_habit(name, weakness, rate):
    events = play_locally(seeded_match("limit", 200, 1), [BOTS["expert"], HABITS[name]])
    records = [event.record() for event in events if isinstance(event, HandEnded)]
    first, *others = weaknesses_of(observed(name), records, 1)
    assert (first.name, first.rate) == (weakness, pytest.approx(rate, abs=0.15))
    assert abs(first.rate - first.expert_rate) > 0.25
    assert 1 <= len(others) <= 3 and all(1 <= one.worth <= first.worth for one in others)


def test_a_weakness_is_placed_by_the_bots_own_draw():
    def bet(turn):
        return "call" if turn.drew is None or turn.first == turn.seat else turn.legal[0]

    bot, found = Bot(lambda turn: turn.cards[:5], bet), Observed()
    for player in (1, 2):
        for game in spread_deals(60, player, Random(1)):
            found.observe(game, player, lambda game: ask(bot, turn_of(game)))
    events = play_locally(seeded_match("limit", 100, 1), [BOTS["expert"], bot])
    records = [event.record() for event in events if isinstance(event, HandEnded)]
    places = [one.where for one in weaknesses_of(found, records, 1) if "drew" in one.where]
    assert len(places) > 1 and all(", drew=5," in place for place in places)
