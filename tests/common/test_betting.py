"""`Game` against a second statement of the limit rules, written as a dealer would say them."""

import pytest

from drawpoker.common import Game, shuffle_deck, who_wins

WORDS = {"f": "fold", "c": "call", "r": "raise"}
BIG, SMALL = 1, 2


def by_the_book(betting):
    """Return who acts next, what they may do, each player's stake, and who has folded."""
    paid, rounds = {BIG: 2, SMALL: 1}, betting.split("/")
    for number, actions in enumerate(rounds):
        actor, size, bets = (SMALL, 2, 1) if number == 0 else (BIG, 4, 0)
        for letter in actions:
            other = BIG if actor == SMALL else SMALL
            if letter == "f":
                return None, "", paid, actor
            paid[actor] = paid[other] + (size if letter == "r" else 0)
            bets += letter == "r"
            actor = other
    if len(actions) >= 2 and actions[-1] == "c":
        return None, "", paid, None
    return actor, "f" * (paid[BIG] != paid[SMALL]) + "c" + "r" * (bets < 4), paid, None


def endings(game):
    """Check every way on from here, and yield each finished game."""
    actor, letters, paid, folder = by_the_book(game.betting)
    assert game.pot == paid[BIG] + paid[SMALL]
    if game.betting.endswith("/"):
        for player in (BIG, SMALL):
            assert (game.to_move, game.phase, game.legal, game.won) == (
                player,
                "exchange",
                (),
                None,
            )
            with pytest.raises(ValueError, match="an exchange is due"):
                game.bet("call")
            game.exchange(game.cards(player)[3:])
    assert (game.to_move, game.legal) == (actor, tuple(WORDS[letter] for letter in letters))
    if actor is None:
        winner = 3 - folder if folder else who_wins(game.cards(1), game.cards(2))
        won = {0: (0, 0), BIG: (paid[SMALL], -paid[SMALL]), SMALL: (-paid[BIG], paid[BIG])}[winner]
        assert (game.winner, game.won, game.phase) == (winner, won, None)
        yield game
        return
    before = game.betting
    with pytest.raises(ValueError, match="a bet is due"):
        game.exchange([])
    for letter, action in WORDS.items():
        twin = game.copy()
        if letter in letters:
            twin.bet(action)
            closes = "/" not in before and letter == "c" and before != ""
            assert twin.betting == before + letter + "/" * closes
            yield from endings(twin)
        else:
            with pytest.raises(ValueError, match="not allowed now"):
                twin.bet(action)
            assert twin.betting == before
    assert (game.betting, game.winner) == (before, None)


TIE = [12, 25, 11, 24, 9, 22, 1, 14, 0, 13, 28, 30, 2, 3, 4, 41, 43, 5, 6, 7]


@pytest.mark.parametrize(
    ("deck", "winner"), [(shuffle_deck(42), 1), (shuffle_deck(42, hand=3), 2), (TIE, 0)]
)
def test_every_line(deck, winner):
    games = {game.betting: game for game in endings(Game(deck, "limit"))}
    assert len(games) == 7 + 7 * 17
    assert all(sum(game.won) == 0 for game in games.values())
    sign = (0, 1, -1)[winner]
    assert {
        line: games[line].won[0] for line in ("f", "crf", "cc/crf", "rc/rf", "cc/cc", "rrrc/rrrrc")
    } == {
        "f": 1,
        "crf": 2,
        "cc/crf": -2,
        "rc/rf": 4,
        "cc/cc": 2 * sign,
        "rrrc/rrrrc": 24 * sign,
    }


def test_with_no_betting():
    game = Game(range(52))
    assert (game.legal, game.betting, game.pot) == ((), "", 0)
    with pytest.raises(ValueError, match="an exchange is due"):
        game.bet("call")
    with pytest.raises(ValueError, match="'draw' or 'limit'"):
        Game(range(52), "holdem")
