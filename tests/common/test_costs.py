import random
import subprocess
import sys
from collections import Counter
from itertools import combinations

import pytest

from drawpoker.common import Game, advise, parse_cards, shuffle_deck
from drawpoker.common.match.record import HandRecord, SeatRecord
from drawpoker.common.rules.ranking import showdown_order
from drawpoker.common.strategy.costs import move_costs, values_of
from drawpoker.common.strategy.review import Judged, Review, judge, review_hand
from drawpoker.common.strategy.situation import Situation, situation_in
from drawpoker.common.strategy.solution import expert_mix, expert_move
from drawpoker.common.strategy.solution_file import final_groups, read_array
from tests.support.commands import ROOT


def situation(cards, betting="", drew=None, opponent_drew=None, is_bet=True):
    return Situation(showdown_order(parse_cards(cards)), is_bet, betting, drew, opponent_drew)


def positions(count):
    """Yield each decision of hands that are played at random."""
    rng = random.Random(1)
    for hand in range(1, count + 1):
        game = Game(shuffle_deck(1, hand=hand), "limit")
        while game.to_move:
            yield game.copy()
            if game.phase == "bet":
                game.bet(rng.choice(game.legal[-2:]))
            else:
                game.exchange(rng.sample(game.cards(game.to_move), rng.randint(0, 5)))


def test_every_position_has_every_move_priced_best_first():
    for game in positions(60):
        choices = move_costs(game)
        assert len({choice.move for choice in choices}) == (len(game.legal) or 32)
        costs = [choice.cost for choice in choices]
        assert costs == sorted(costs) and costs[0] == 0 and costs[-1] < 2 * 24
        assert sum(choice.frequency for choice in choices) == pytest.approx(1)
        for choice in choices[::7]:
            assert judge(situation_in(game), choice.move, "").cost == pytest.approx(choice.cost)


def test_with_no_betting_a_cost_is_the_advisers():
    game = Game(shuffle_deck(42))
    game.exchange([])
    options = advise(game.cards(2), 0)
    assert [(c.move, c.cost, c.frequency) for c in move_costs(game)] == [
        (option.discard, options[0].win - option.win, option is options[0]) for option in options
    ]


def test_values_that_can_be_worked_out_by_hand():
    # Facing the last raise, a fold gives up 20 chips, and a call wins or loses 24.
    fold, call = values_of(situation("AS KS QS JS TS", "rrrc/rrrr", 0, 1))
    assert fold == -20 and 22 < call <= 24  # it ties with the rest of the top group
    assert values_of(situation("7S 5C 4D 3H 2S", "rrrc/rrrr", 0, 1)) == pytest.approx(
        [-20, -24], abs=0.1
    )
    assert values_of(situation("7S 5C 4D 3H 2S"))[0] == -1


def test_an_exchange_is_worth_the_mean_of_its_draws():
    hand = situation("9S 9C 7S 4S 2S", "rc/", None, 3, False)
    unseen = [card for card in range(52) if card not in hand.cards]
    # Player 2 draws last, and player 1 then bets or checks: follow both by their chances.
    for kept in (0b11101, 0b00111):
        count, total = 5 - kept.bit_count(), 0
        stays = [card for place, card in enumerate(hand.cards) if kept >> place & 1]
        draws = list(combinations(unseen, count))
        opening = read_array("play rc/", "B")[2 * final_groups() * (18 + count) :][
            : 2 * final_groups()
        ]
        weights = read_array("range rc/1", "f")[3 * final_groups() : 4 * final_groups()]
        bets = (
            sum(weight * chance for weight, chance in zip(weights, opening[1::2], strict=True))
            / 255
        )
        for new in draws:
            for betting, chance in (("rc/r", bets), ("rc/c", 1 - bets)):
                total += chance * max(values_of(Situation((*stays, *new), True, betting, count, 3)))
        assert values_of(hand)[kept] == pytest.approx(total / len(draws), abs=0.002)


def test_costs_use_only_what_the_mover_knows():
    deck = shuffle_deck(5)
    other = [deck[i] if i in (1, 3, 5, 7, 9) else deck[-1 - i] for i in range(20)]
    assert move_costs(Game(deck, "limit")) == move_costs(Game(other, "limit"))


def test_expert_mixes_as_the_table_says_and_repeats_itself():
    mixed = next(s for s in map(situation_in, positions(60)) if max(expert_mix(s).values()) < 200)
    moves = [expert_move(mixed, hand) for hand in range(5100)]
    assert moves == [expert_move(mixed, hand) for hand in range(5100)]
    shares = {
        move: pytest.approx(20 * chance, abs=120) for move, chance in expert_mix(mixed).items()
    }
    assert Counter(moves) == shares


def test_a_review_keeps_the_worst_moves_and_tells_luck_from_play():
    review, spot = Review("draw"), situation("9S 9C 7S 4S 2S", is_bet=False)
    for cost in (0.1, 0, 0.4, 0.2, 0.3):
        moves, place = (Judged(cost, str(cost), spot, (), ()),), {("draw", "One Pair"): cost}
        review += Review("draw", 1, cost, cost**2, place, moves, result=0.5, opponent_cost=0.05)
    assert [move.where for move in review.mistakes[:3]] == ["0.4", "0.3", "0.2"]
    assert (review.loss, review.result, review.luck) == pytest.approx((20, 2.5, 2.5 + 1 - 0.25))
    assert review.estimate.interval == pytest.approx((9.6, 51.2), abs=0.1)
    assert review.leaks == [("draw", "One Pair", pytest.approx(20))]
    assert len(sum([review] * 3, review).mistakes) == 5


@pytest.mark.parametrize(("hand", "small_blind"), [(1, 2), (2, 1)])
def test_the_big_blind_is_the_seat_that_best_play_loses_from(hand, small_blind):
    seats = SeatRecord(parse_cards("7S 5C 4D 3H 2S")), SeatRecord(parse_cards("7C 5D 4H 3S 2C"))
    record = HandRecord(hand, seats, "f", 3 - small_blind, 1 if small_blind == 2 else -1)
    small, big = (review_hand("limit", record, seat, "") for seat in (small_blind, 3 - small_blind))
    assert (small.result, big.result) == (-1, 1)
    assert small.expected == -big.expected > 0.05
    assert small.luck == pytest.approx(-1 - small.expected + small.cost)


def test_a_player_who_was_away_is_judged_only_as_far_as_they_saw():
    dealt = parse_cards("7S 5C 4D 3H 2S")

    def phases(mine, theirs):
        record = HandRecord(2, (mine, theirs), "rc/rc", 2, -8)
        return {move.phase for move in review_hand("limit", record, 1, "").mistakes}

    new = parse_cards("9C")
    drew_one = SeatRecord(dealt, new, dealt[1:] + new, 1)
    assert phases(drew_one, SeatRecord(drew=1)) == {"first bets", "draw", "last bets"}
    assert phases(SeatRecord(dealt), SeatRecord()) == {"first bets"}
    assert phases(SeatRecord(), SeatRecord()) == set()


def test_the_tables_are_small_and_read_only_when_needed():
    assert (
        sum(path.stat().st_size for path in (ROOT / "common/strategy").glob("*.[tz][xi][tp]"))
        < 1.5e6
    )
    program = (
        "import sys; opened = []\n"
        "sys.addaudithook(lambda e, a: e == 'open' and opened.append(a[0]))\n"
        "from drawpoker.common import *\n"
        "for game in ('draw', 'limit'):\n"
        "    move_costs(Game(shuffle_deck(1), game))\n"
        "    print(any('limit.zip' in str(x) for x in opened))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"False", b"True"]
