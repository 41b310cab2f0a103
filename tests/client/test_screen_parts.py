"""The pieces under the live table that need no terminal."""

import pytest

from drawpoker.client.messages import Deal, Hand, Result, Start
from drawpoker.client.terminal.screen.colour import ALARM, FELT, colour
from drawpoker.client.terminal.screen.grid import grid_row
from drawpoker.client.terminal.screen.keys import keys_in
from drawpoker.client.terminal.state import TableState
from drawpoker.common.console.columns import columns, fit, wrap
from drawpoker.common.rules.score import Score
from tests.support.commands import plain


@pytest.mark.parametrize("width", range(5, 14))
def test_wide_and_coloured_text_fits(width):
    text = f"林さん says {colour('こんにちは again', ALARM)} e\u0301"
    rows = wrap(text, width)
    assert max(map(columns, rows)) <= width == columns(fit(text, width))
    assert plain("".join(rows)).replace(" ", "") == plain(text).replace(" ", "")


def test_keys_that_mean_nothing_type_nothing():
    assert keys_in("a\x1b[1;5C\x1b[3~\x1bOP\x1b[[A♥\r\n\x7f") == [
        "a",
        "right",
        "♥",
        "enter",
        "backspace",
    ]


def test_a_row_in_a_windows_consoles_cells():
    row = grid_row(colour("a林", FELT) + "b", 5, 7)
    assert row == [(97, 0x2F), (ord("林"), 0x12F), (ord("林"), 0x22F), (98, 7), (32, 7)]


def test_the_evening_adds_the_dealers_scores_and_starts_anew_with_another_opponent():
    state, unseen = TableState("limit", "You"), Hand((), None, "")
    for opponent, total in [
        ("Ben", Score(3, 2, 0, 9)),
        ("Ben", Score(6, 4, 0, 18)),
        ("Cy", Score(3, 2, 0, 9)),
    ]:
        state.see(Start(1, 1, ("Ann", opponent), 20, False, "limit"), 0)
        state.opponent = opponent
        state.see(Result(5, 1, 1, unseen, unseen, Score(3, 2, 0, 9), "f", 1), 0)
        assert state.total == total
    assert state.past == [("Ben", Score(6, 4, 0, 18))]


def test_at_a_shared_keyboard_every_deal_comes_face_down():
    state = TableState("draw", "Ann")
    state.is_shared, state.is_covered = True, False
    state.see(Deal(2, 1, (0, 1, 2, 3, 4)), 0)
    assert state.is_covered
