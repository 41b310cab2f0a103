import subprocess
import sys
from collections import Counter
from itertools import combinations

import pytest

from drawpoker.common import Game, advise, parse_cards, shuffle_deck
from drawpoker.common.advice.costs import cost_of, move_costs, sound_moves, values_of
from drawpoker.common.opponents.expert import expert_mix, expert_move
from drawpoker.common.rules.betting import limit_spots
from drawpoker.common.solution.draws import thrown
from drawpoker.common.solution.ranges import SOLVED
from drawpoker.common.solution.situation import Situation, situation_in
from drawpoker.common.solution.solution_file import best_keep, draw_spots, final_groups, read_array
from drawpoker.common.solution.values import last_round
from tests.support.commands import ROOT
from tests.support.positions import positions, situation


def test_every_position_has_every_move_priced_best_first():
    for game in positions(60):
        choices = move_costs(game)
        assert len({choice.move for choice in choices}) == (len(game.legal) or 32)
        costs = [choice.cost for choice in choices]
        assert costs == sorted(costs) and costs[0] == 0 and costs[-1] < 2 * 24
        assert sum(choice.frequency for choice in choices) == pytest.approx(1)
        for choice in choices[::7]:
            assert cost_of(situation_in(game), choice.move) == pytest.approx(choice.cost)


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
        _, bets = SOLVED.bet_odds(hand.spot, 6 * 3 + count)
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


@pytest.mark.parametrize("line", draw_spots(), ids=lambda spot: spot.betting)
def test_no_move_of_expert_in_the_last_round_costs_over_a_quarter_chip(line):
    groups, checked = final_groups(), set()
    for draws in range(36):
        for player in (1, 2):
            for spot, values in last_round.__wrapped__(
                line, draws, player, SOLVED
            ).by_action.items():
                size, best = len(values), list(map(max, *values))
                rows = read_array(f"play {spot.betting}", "B")[size * groups * draws :]
                for action, worth in enumerate(values):
                    made = zip(rows[action : size * groups : size], best, worth, strict=True)
                    assert all(most - own <= 0.25 for chance, most, own in made if chance)
                checked.add(spot)
    spots = limit_spots().values()
    assert checked == {one for one in spots if one.player and one.betting.startswith(line.betting)}


@pytest.mark.parametrize("line", ["cc/", "crc/", "crrc/", "crrrc/"])
def test_advice_is_sane_after_a_call_that_expert_never_opens_with(line):
    for drew in range(6):
        assert "fold" not in sound_moves(situation("KS KC KD 4H 4S", f"{line}rr", 1, drew))
        assert "call" not in sound_moves(situation("7S 5C 4D 3H 2S", f"{line}rrrr", 3, drew))


@pytest.mark.parametrize(
    ("cards", "discard"),
    [("AS AC 9C 5C 2C", "AS"), ("AS 9C 8D 6H 5S", "AS"), ("AS AC KD 5H 2S", "2S")],
)
def test_a_draw_of_one_goes_for_a_straight_or_a_flush_if_it_can(cards, discard):
    hand = parse_cards(cards)
    assert thrown(hand, best_keep(hand, 1)) == tuple(parse_cards(discard))


@pytest.mark.parametrize("name", ["draw", "limit"])
def test_sound_moves_are_those_of_expert_and_the_cheap_ones(name):
    for game in positions(100, name):
        choices = {choice.move: choice for choice in move_costs(game)}
        sound, least = sound_moves(situation_in(game)), 0.05 if name == "limit" else 0.005
        cheap = [move for move, one in choices.items() if one.frequency or one.cost <= least]
        assert set(cheap) <= set(sound) and choices[sound[0]].cost <= least
        assert all(choices[move].cost < 1 for move in sound)


def test_the_tables_are_small_and_read_only_when_needed():
    assert (ROOT / "common/solution/limit.zip").stat().st_size < 2e6
    program = (
        "import sys; opened = []\n"
        "sys.addaudithook(lambda e, a: e == 'open' and opened.append(a[0]))\n"
        "from drawpoker.common import *\n"
        "for game in ('draw', 'limit'):\n"
        "    move_costs(Game(shuffle_deck(1), game))\n"
        "    print(any('limit.zip' in str(x) for x in opened))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"False", b"True"]
