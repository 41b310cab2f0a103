from collections import Counter
from random import Random

import pytest

from drawpoker.common import Game, parse_cards, shuffle_deck
from tests.support.positions import positions


def cards(text):
    return tuple(parse_cards(text))


def test_a_hand_from_deal_to_showdown():
    game = Game(shuffle_deck(42))
    assert (game.to_move, game.phase, game.winner) == (1, "exchange", None)
    assert (game.cards(1), game.cards(2)) == (cards("KC QH 5D 4D 2H"), cards("7D 6S 4C 3C 2S"))
    assert game.exchange(cards("5D 4D 2H")) == cards("7H JC JS")
    assert (game.to_move, game.drew(1), game.drew(2), game.winner) == (2, 3, None, None)
    game.exchange(cards("2S"))
    assert (game.cards(1), game.cards(2)) == (cards("JS JC KC QH 7H"), cards("9C 7D 6S 4C 3C"))
    assert (game.to_move, game.phase, game.winner) == (None, None, 1)
    with pytest.raises(ValueError, match="the hand is over"):
        game.exchange([])


@pytest.mark.parametrize("taken", [0, 5])
def test_each_player_draws_from_a_stock_of_their_own(taken):
    game = Game(range(52))
    game.exchange(game.cards(1)[:taken])
    assert game.exchange([1, 9]) == (15, 16)


@pytest.mark.parametrize(
    ("discard", "why"),
    [([0, 1], "do not hold 3S"), ([0, 0], "repeated"), ([False], "not a card"), ("2S", "list")],
)
def test_a_refused_move_changes_nothing(discard, why):
    game = Game(range(52))
    with pytest.raises(ValueError, match=why):
        game.exchange(discard)
    assert (game.to_move, game.drew(1), game.cards(1)) == (1, None, (8, 6, 4, 2, 0))


def test_a_copy_plays_on_by_itself():
    game = Game(range(52))
    twin = game.copy()
    twin.exchange([0])
    twin.exchange([])
    assert (game.to_move, game.drew(1), game.cards(1)) == (1, None, (8, 6, 4, 2, 0))
    assert (twin.to_move, game.exchange([0])) == (None, (10,))


def test_bad_decks_and_players():
    for deck, why in [(range(19), "takes 20 cards"), ([0] * 52, "repeated"), (42, "list")]:
        with pytest.raises(ValueError, match=why):
            Game(deck)
    with pytest.raises(ValueError, match="1 or 2"):
        Game(range(52)).cards(0)


def _seen(game, player):
    return game.cards(player), game.drew(1), game.drew(2), game.betting, game.to_move, game.phase


def test_a_redeal_keeps_all_that_a_player_has_seen_and_uses_nothing_else():
    for game in positions(40):
        for player in (1, 2):
            twin = game.redeal(player, Random(1))
            assert _seen(twin, player) == _seen(game, player)
            # Two games that look the same to the player are dealt again alike.
            again = twin.redeal(player, Random(2))
            assert again.cards(3 - player) == game.redeal(player, Random(2)).cards(3 - player)
            assert again.cards(3 - player) != twin.cards(3 - player)


def test_a_redeal_gives_nobody_a_card_that_was_thrown_away():
    game, dice, hidden = Game(range(20)), Random(1), Counter()
    seen = {*game.cards(1), *game.exchange([0, 2])}
    for _ in range(900):
        twin = game.redeal(1, dice)
        hidden.update([*twin.cards(2), *twin.exchange(twin.cards(2))])
    assert set(hidden) == set(range(52)) - seen
    assert 150 < min(hidden.values()) <= max(hidden.values()) < 250
    assert (game.to_move, game.cards(2)) == (2, (9, 7, 5, 3, 1))
    game.exchange([])
    assert game.redeal(1, dice).cards(2) == game.cards(2)  # the showdown has shown them
