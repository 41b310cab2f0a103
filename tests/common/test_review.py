from itertools import combinations
from statistics import fmean

import pytest

from drawpoker.common import parse_cards, shuffle_deck
from drawpoker.common.advice.judge import Mistake, leak_name
from drawpoker.common.advice.luck import hand_luck
from drawpoker.common.advice.review import Review
from drawpoker.common.advice.review_text import coach_text, review_text
from drawpoker.common.console.style import Style
from drawpoker.common.match.record import HandRecord, SeatRecord
from drawpoker.common.rules.words import YOU
from tests.support.losses import reviewed
from tests.support.positions import situation

GAMES = [("draw", ""), ("limit", "cc/cc")]


def seat(dealt, thrown="", new=""):
    dealt, thrown, new = map(parse_cards, (dealt, thrown, new))
    return SeatRecord(dealt, new, [card for card in dealt if card not in thrown] + new, len(new))


def folded_kings():
    """Seat 1 has the big blind, and folds three kings to a bet."""
    seats = seat("KS KC KD 4H 2S", "4H 2S", "9D 7C"), SeatRecord(drew=3)
    return reviewed("limit", HandRecord(1, seats, "rrc/crf", 2, -6), 1, "hand 1")


def test_a_review_keeps_the_worst_moves_and_adds_up():
    review, spot = Review("draw"), situation("9S 9C 7S 4S 2S", is_bet=False)
    for cost in (0.1, 0, 0.4, 0.2, 0.3):
        moves, place = (Mistake(cost, str(cost), spot, ()),), {("draw", "One Pair"): cost}
        leak = {"big" if cost > 0.25 else "small": cost}
        review += Review("draw", 1, cost, cost**2, place, leak, moves, result=0.5, luck=0.1)
    assert [move.where for move in review.mistakes[:3]] == ["0.4", "0.3", "0.2"]
    assert (review.loss, review.result, review.luck) == pytest.approx((20, 2.5, 0.5))
    assert review.estimate.interval == pytest.approx((9.6, 51.2), abs=0.1)
    assert review.places == [(("draw", "One Pair"), pytest.approx(20))]
    assert review.leaks == [("big", pytest.approx(14)), ("small", pytest.approx(6))]
    assert len(sum([review] * 3, review).mistakes) == 5


def test_a_player_who_was_away_is_judged_only_as_far_as_they_saw():
    def phases(mine, theirs):
        record = HandRecord(2, (mine, theirs), "rrc/rf", 2, -6)
        return {phase for phase, _ in reviewed("limit", record, 1, "").by_place}

    drew_one = seat("AS AC AD KH KS", "AS", "9C")
    assert phases(drew_one, SeatRecord(drew=1)) == {"first bets", "draw", "last bets"}
    assert phases(SeatRecord(drew_one.dealt), SeatRecord()) == {"first bets"}
    assert phases(SeatRecord(), SeatRecord()) == set()


def test_a_move_within_the_margin_counts_in_the_loss_but_is_no_mistake():
    def review(deck):
        record = HandRecord(1, (SeatRecord(), SeatRecord(deck[:5])), "f", 1, 1)
        return reviewed("limit", record, 2, "")

    folds = [review(shuffle_deck(seed)) for seed in range(300)]
    small = [one for one in folds if 0 < one.cost <= 0.05]
    assert small and not any(one.mistakes or one.leaks for one in small)
    assert all(one.mistakes and one.leaks for one in folds if one.cost > 0.3)


def test_a_mistake_can_be_understood_by_itself():
    text = " ".join(review_text(folded_kings(), YOU, Style(), saw_both=False).split())
    assert (
        "Hand 1: K♠ K♣ K♦ 9♦ 7♣ (Three of a Kind, Kings) You had the big blind. The opponent "
        "raised to 4, you raised to 6, the opponent called 2. You exchanged 2, the opponent "
        "exchanged 3. You checked, the opponent bet 4. Better to raise than to fold, by "
    ) in text
    assert "A call needs to win 20%. This hand wins 9" in text
    assert (
        "After a raise, a call, an exchange of three and a bet, a strong opponent most often"
        in text
    )
    line = coach_text(folded_kings(), Style())
    assert line.startswith("A mistake after the draw: better to raise") and "needs to win" in line


@pytest.mark.parametrize(("hands", "is_judged"), [(49, False), (50, True)])
def test_skill_and_leaks_take_enough_hands(hands, is_judged):
    review = folded_kings() + Review("limit", hands - 1, moves=hands)
    text = review_text(review, "Ann", Style(), saw_both=True)
    leak = "folds good hands after the draw, instead of raising"
    assert ("Skill: " in text, leak in text) == (is_judged, is_judged)


@pytest.mark.parametrize(
    ("cards", "betting", "move", "best", "name"),
    [
        (
            "KS KC KD 9D 7C",
            "rc/c",
            "call",
            "raise",
            "checks good hands after the draw, instead of betting",
        ),
        (
            "8S 5C 4D 3H 2S",
            "rc/c",
            "call",
            "raise",
            "checks weak hands after the draw, instead of bluffing",
        ),
        (
            "8S 5C 4D 3H 2S",
            "rc/r",
            "call",
            "fold",
            "calls with weak hands after the draw, instead of folding",
        ),
        (
            "AS KC 9D 3H 2S",
            "",
            "fold",
            "raise",
            "folds middling hands before the draw, instead of raising",
        ),
    ],
)
def test_a_leak_in_betting_is_named_by_spot_and_move(cards, betting, move, best, name):
    draws = (3, 3) if betting else ()
    assert leak_name(situation(cards, betting, *draws), move, best) == name


@pytest.mark.parametrize(
    ("cards", "move", "best", "name"),
    [
        ("9S 9C AD 4H 2S", "", "AD 4H 2S", "keeps all five with One Pair"),
        ("9S 9C AD 4H 2S", "4H 2S", "AD 4H 2S", "draws too few cards with One Pair"),
        ("9S 9C AD 4H 2S", "9S 4H 2S", "AD 4H 2S", "breaks up One Pair"),
        ("9S 8C 7D 6H 5S", "5S", "", "breaks up a Straight"),
        ("AS KC 7D 4H 2S", "AS KC 7D", "7D 4H 2S", "keeps the wrong cards with High Card"),
        ("AS KC 7D 4H 2S", "KC 7D 4H 2S", "7D 4H 2S", "draws too many cards with High Card"),
    ],
)
def test_a_leak_in_drawing_is_named(cards, move, best, name):
    move, best = (tuple(parse_cards(text)) for text in (move, best))
    assert leak_name(situation(cards, is_bet=False), move, best) == name


@pytest.mark.parametrize(("game", "betting"), GAMES)
@pytest.mark.parametrize("hand", [1, 2])
@pytest.mark.parametrize("theirs", ["AS AC AD QH 2H", ""], ids=["seen", "unseen"])
def test_the_luck_of_even_a_silly_draw_averages_zero(game, betting, hand, theirs):
    dealt = parse_cards("AH KH 9H 4C 4D")
    other = SeatRecord(parse_cards(theirs), drew=0)

    def luck(mine):
        return hand_luck(game, HandRecord(hand, (mine, other), betting), 1)

    unseen = [card for card in range(52) if card not in (*dealt, *other.dealt)]
    lucks = [luck(SeatRecord(dealt, new, [*dealt[:3], *new], 2)) for new in combinations(unseen, 2)]
    assert fmean(lucks) == pytest.approx(luck(SeatRecord(dealt, (), dealt, 0)), abs=1e-9)
    assert max(lucks) - min(lucks) > 0.5


@pytest.mark.parametrize(("game", "betting"), GAMES)
@pytest.mark.parametrize("hand", [1, 2])
def test_the_luck_of_the_deal_averages_zero_in_either_seat(game, betting, hand):
    def luck(cards):
        return hand_luck(game, HandRecord(hand, (SeatRecord(cards), SeatRecord()), betting), 1)

    decks = [shuffle_deck(seed) for seed in range(400)]
    lucks = [luck(deck[start : start + 5]) for deck in decks for start in range(0, 50, 5)]
    best = luck(parse_cards("AS AC AD KH KS"))
    assert abs(fmean(lucks)) < best / 100


@pytest.mark.parametrize(("game", "betting"), GAMES)
def test_luck_is_the_cards_and_not_the_result(game, betting):
    seats = seat("AS AC 9D 4H 2S", "9D 4H 2S", "AD 7C 3C"), seat("KS 8C 6D 4C 2D")
    won, lost = (HandRecord(1, seats, betting, winner, 3 - 2 * winner) for winner in (1, 2))
    assert hand_luck(game, won, 1) == hand_luck(game, lost, 1) == -hand_luck(game, won, 2) > 0.5
    assert 0 < hand_luck(game, won.seen_by(1), 1) < hand_luck(game, won, 1)


@pytest.mark.parametrize("name", ["you", "You", "the opponent"])
def test_a_name_keeps_its_spelling_though_it_looks_like_a_word_of_ours(name):
    text = " ".join(review_text(folded_kings(), name, Style(), saw_both=True).split())
    assert f"{name} had the big blind. The opponent raised to 4, {name} raised to 6" in text
