"""Whatever a hint or a review says of a position agrees with the rest of what they say."""

import re
from functools import cache
from random import Random

import pytest

from drawpoker.client.terminal.hint import hint_rows
from drawpoker.client.terminal.prompt import read_action_word, read_discard
from drawpoker.common import Game
from drawpoker.common.advice.costs import choices_in
from drawpoker.common.advice.judge import Judged, judge
from drawpoker.common.advice.outlook import win_chance
from drawpoker.common.advice.review_text import better_text, move_text, why_text
from drawpoker.common.console.style import Style
from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.common.opponents.styles import STYLES
from drawpoker.common.rules.game import make_move
from drawpoker.common.solution.situation import situation_in
from tests.support.positions import situation

FIGURE = r"[<>]?([\d.]+)%"


@cache
def situations(game, count=2_000):
    """Decisions of seeded hands, in which any of the bots may make each move."""
    dice, found = Random(1), []
    while len(found) < count:
        hand = Game(dice.sample(range(52), 52), game)
        while hand.to_move:
            found.append(one := situation_in(hand))
            bot = dice.choice([*STYLES, "expert", "pat"])
            move = STRATEGIES[bot](one, 1)
            make_move(hand, move)
    return found


def hint(one, opponent=None):
    """Return each row's move with its cells, and the words below."""
    head, *rows = hint_rows(one, Style(), 500, built_in=opponent)
    table = {}
    while rows and not rows[0].endswith("."):
        typed, *cells = re.split(r"\s{2,}", rows.pop(0))
        move = read_action_word(typed, one.spot) if one.is_bet else read_discard(typed, one.cards)
        table[move if one.is_bet else tuple(move)] = " | ".join(cells)
    assert head.startswith("Type") and len(table) > 1
    return table, " ".join(rows)


def is_good(cells):
    return "best" in cells or "good" in cells


def explained_mistake(one, dice, opponent=""):
    choices = dice.sample(choices := choices_in(one), len(choices))
    mistakes = (judged for c in choices if (judged := judge(one, c.move, opponent)).leak)
    if not (mistake := next(map(Judged.as_mistake, mistakes), None)):
        return ""
    return f"{better_text(mistake, Style())}. {why_text(mistake)}"


def test_with_no_betting_a_cost_is_the_gap_between_the_chances_shown():
    dice, gaps = Random(1), 0
    for one in situations("draw"):
        figures = [
            [*map(float, re.findall(rf"(?:^| \| ){FIGURE}", row))] for row in hint(one)[0].values()
        ]
        most = figures[0][-1]
        assert most == max(row[-1] for row in figures)
        for cost, wins in (row for row in figures if len(row) == 2):
            assert cost == pytest.approx(
                most - wins, abs=0.11 if most == 99.9 or wins == 0.1 else 0.01
            )
            gaps += 1
        if text := explained_mistake(one, dice):
            by, better, other = map(float, re.findall(rf"(?:by|wins) {FIGURE}", text))
            assert by == pytest.approx(better - other, abs=0.11) and better == most
            assert "strong opponent" not in text and "expert" not in text
    assert gaps > 2_000


@pytest.mark.parametrize("game", ["draw", "limit"])
def test_a_hint_marks_as_good_just_what_is_no_mistake(game):
    for one in situations(game):
        for move, cells in hint(one)[0].items():
            assert is_good(cells) == (not judge(one, move).leak)


def test_an_advised_move_that_the_figures_speak_against_has_its_reason():
    dice, bluffs, shows = Random(1), 0, 0
    for one in situations("limit"):
        table, words = hint(one)
        good = {move: cells for move, cells in table.items() if is_good(cells)}
        if one.is_bet and "raise" in good and win_chance(one) < 0.35:
            assert "bluff" in good["raise"] and "is a bluff" in words
            bluffs += 1
            if len(good) == 1 and (text := explained_mistake(one, dice)):
                assert "is a bluff" in text
        elif not one.is_bet:
            wins = {
                move: float(re.findall(rf"\| {FIGURE}", row)[-1]) for move, row in table.items()
            }
            if max(wins.values()) > max(map(wins.get, good)):
                assert "prepares a bluff" in words or "gains more in the last bets" in words
                shows += 1
    assert bluffs > 30 and shows > 10


@pytest.mark.parametrize("opponent", STYLES)
def test_advice_on_a_style_is_never_a_mistake_and_no_figure_is_said_to_be_its(opponent):
    dice, tips = Random(1), 0
    for one in situations("limit")[list(STYLES).index(opponent) :: 3]:
        _, words = hint(one, opponent)
        if told := re.search(rf"Against {opponent}(?:, though)?, (.*?):", words):
            (move,) = (
                c.move for c in choices_in(one) if move_text(one, c.move, Style()) == told[1]
            )
            assert not judge(one, move, opponent).leak
            tips += 1
        text = explained_mistake(one, dice, opponent)
        if "never bluff" in words:
            assert "bluff" not in text
        for sentence in re.split(r"(?<=\.) (?=[A-Z])", f"{words} {text}"):
            if re.search(rf"(wins |folds to |often has .*\(){FIGURE}", sentence):
                assert opponent not in sentence
                assert re.search(
                    "strong opponent|^The other move wins|^The opponent most", sentence
                )
    assert tips > 20


def test_a_hopeless_hand_against_station():
    dealt = situation("QS 8D 6D 4S 2S", "crc/", is_bet=False)
    table, words = hint(dealt, "station")
    assert table[()].startswith("best, a bluff") and "Keeping all five prepares a bluff" in words
    assert words.startswith("Against station, though, exchange 6♦ 4♠ 2♠: never bluff.")
    kept = situation("QS 8D 6D 4S 2S", "crc/", 0, 4)
    assert [bool(judge(kept, "call", name).leak) for name in ("station", "rock", "")] == [0, 1, 1]


def test_with_no_betting_what_beats_a_pat_expert_is_no_mistake_against_it():
    hand = situation("9S 9C 7S 4S 2S", "", None, 0, False)
    assert "Against expert, though, exchange 9♣" in hint(hand, "expert")[1]
    assert [bool(judge(hand, hand.cards[1:2], name).leak) for name in ("expert", "")] == [0, 1]
