import pytest

from drawpoker.client import BetTurn, Turn
from drawpoker.client.terminal.hint import hint_rows
from drawpoker.client.terminal.live.frame import event_rows
from drawpoker.common import Category, Game, move_costs, outlook, shuffle_deck
from drawpoker.common.advice.advice_text import bet_reasons, percent, range_text, reasons_for
from drawpoker.common.advice.costs import values_of
from drawpoker.common.advice.outlook import outlook_in
from drawpoker.common.console.columns import columns
from drawpoker.common.console.style import Style
from drawpoker.common.solution.adviser import HANDS_IN_CATEGORY
from drawpoker.common.solution.situation import situation_at, situation_in
from tests.support.outlooks import stated_and_true
from tests.support.positions import positions, situation


@pytest.mark.parametrize("name", ["draw", "limit"])
def test_every_position_has_an_outlook(name):
    for game in positions(60, name):
        view = outlook(game)
        owed = game.spot.to_call if game.phase == "bet" else 0
        assert view.needed == (owed and owed / (game.pot + owed))
        assert 0 <= view.win <= 1 and len(view.range) == 9 and min(view.range) >= 0
        assert sum(view.range) == pytest.approx(1)


@pytest.mark.parametrize("name", ["draw", "limit"])
def test_before_the_opponent_moves_its_range_is_the_deals(name):
    shares = [hands / sum(HANDS_IN_CATEGORY) for hands in HANDS_IN_CATEGORY]
    assert outlook(Game(shuffle_deck(1), name)).range == pytest.approx(shares, abs=1e-6)


def test_it_takes_what_move_costs_takes():
    cards = "KS KC 9D 4H 2S"
    assert outlook(Turn.of(cards, opponent_drew=0)).range[Category.STRAIGHT - 1] > 0.4
    assert outlook(BetTurn.of(cards, "r")).needed == 0.25
    with pytest.raises(ValueError, match="expected a Game"):
        outlook(cards)


def test_the_last_call_gains_what_the_odds_say():
    calls = [game for game in positions(100) if "/" in game.betting and "fold" in game.legal]
    assert len(calls) > 50
    for game in calls:
        view, (fold, call, *_) = outlook(game), values_of(situation_in(game))
        edge = (view.win - view.needed) * (game.pot + game.spot.to_call)
        assert call - fold == pytest.approx(edge, abs=1e-4)


@pytest.mark.parametrize("name", ["draw", "limit"])
def test_stated_chances_come_true(name):
    """The benchmark does this with far more hands, by fifths."""
    wins = [(stated, true) for what, stated, true in stated_and_true(name, 2000) if what == "win"]
    for half in ([one for one in wins if one[0] < 0.5], [one for one in wins if one[0] >= 0.5]):
        assert abs(sum(stated - true for stated, true in half)) / len(half) < 0.035


def test_raises_and_draws_tell_on_a_range():
    kings = "KS KC 9D 4H 2S"
    wins = [outlook_in(situation(kings, betting)).win for betting in ("", "rr", "rrr")]
    assert wins == sorted(wins, reverse=True) and wins[0] - wins[2] > 0.1
    assert range_text(situation(kings, "rrrc/r", 3, 2)).startswith(
        "After a raise, a call, an exchange of two and a bet, a strong opponent most often has "
    )
    assert range_text(situation(kings, "rrr")).startswith("After two raises, ")


def test_good_odds_for_a_fold_are_explained():
    rags = situation("JD 8S 6C 3H 2S")
    assert outlook_in(rags).win > 0.25
    assert bet_reasons(rags, ("fold", "call"))[1] == "But the bets still to come use up that edge."
    assert len(bet_reasons(situation("AS AC 4D 3H 2S"), ("fold", "call"))) == 1


def test_an_exchange_is_explained_by_what_it_makes():
    hand = situation("AS 9S 7S 4S 2C", is_bet=False)
    better, other = reasons_for(hand, hand.cards[4:], ())
    assert "One Pair 26%, Flush 19%" in better and "may become" not in other


def test_no_chance_is_rounded_to_a_certainty():
    assert [*map(percent, (0, 0.004, 0.31, 0.996, 1))] == ["0%", "<1%", "31%", ">99%", "100%"]


@pytest.mark.parametrize("name", ["draw", "limit"])
@pytest.mark.parametrize("width", [40, 76])
def test_a_hint_fits_and_never_disagrees_with_expert(name, width):
    marks = set()
    for game in positions(60, name):
        rows = hint_rows(situation_in(game), Style(), width)
        assert max(map(columns, rows)) <= width
        made = sum(bool(choice.frequency) for choice in move_costs(game))
        marked = [row for row in rows if "  best" in row or "  good" in row]
        assert len(marked) >= made and marked == rows[1 : 1 + len(marked)]
        if "  best" in rows[1]:
            assert len(marked) == 1 and (name == "draw" or "100%" in rows[1])
        marks.add("  best" in rows[1])
    assert marks == {True, False}


def test_a_small_window_keeps_whole_sentences_and_the_reason_first():
    situation = situation_at(BetTurn.of("5C 5H AC JD 8D", "r"))
    assert " ".join(hint_rows(situation, Style(), 40, 6)[4:]).startswith("A call needs to win 25%")
    rows = event_rows(
        ["Better to call than to fold. This hand wins more often than not."], 31, 2, 0
    )
    assert rows == ["", " Better to call than to fold."]
