"""The pieces under the live table that need no terminal."""

import unicodedata
from collections import Counter

import pytest

from drawpoker.client.messages import Deal, End, Hand, Opponent, Reconnected, Result, Start
from drawpoker.client.screen.colour import ALARM, colour
from drawpoker.client.screen.keys import Pasted, keys_in
from drawpoker.client.sentences import end_line
from drawpoker.client.terminal.live.guard import EnterGuard
from drawpoker.client.terminal.live.talk_rows import TalkRows
from drawpoker.client.terminal.state import TableState
from drawpoker.common.console.columns import columns, fit, wrap
from drawpoker.common.rules.score import Score
from drawpoker.common.rules.words import YOU
from tests.support.commands import plain


@pytest.mark.parametrize("width", range(5, 14))
def test_wide_and_coloured_text_fits(width):
    text = f"林さん says {colour('こんにちは again', ALARM)} e\u0301"
    rows = wrap(text, width)
    assert max(map(columns, rows)) <= width == columns(fit(text, width))
    assert plain("".join(rows)).replace(" ", "") == plain(text).replace(" ", "")


def test_decomposed_text_is_as_wide_as_composed():
    assert columns(unicodedata.normalize("NFD", "김민수 Zoë が")) == columns("김민수 Zoë が") == 13


@pytest.mark.parametrize(
    ("sent", "keys"),
    [
        ("a♥\x1bOC\r\n\x7f\x1b", ["a", "♥", "right", "enter", "backspace", "escape"]),
        ("\x1b[1;5C\x1b[3~\x1bOP\x1b[[A\x13\x1b]11;rgb:0/0/0\x1b\\", []),
        ("\x1bf\x1b\x7f\x1b\r\x1b\x1b[C\x1b\x1b\x1b[3$a", ["a"]),
        ("1\x1b[200~a\r\nq\x1b[31m\x04\r\x1b[201~\r", ["1", Pasted("a q "), "enter"]),
        ("\rsay hi", [Pasted(" say hi")]),
        ("say type\rexit\r", [Pasted("say type exit ")]),
    ],
)
def test_what_a_terminal_sends(sent, keys):
    assert keys_in(sent) == keys


def answers(enters, keys=()):
    """Count the answers that Enters at these times give, to a question at 0 and after each."""
    guard, count = EnterGuard(), 0
    guard.question(0)
    for tick in range(600):
        now = tick / 100
        if now in keys:
            guard.key(now)
        if now in enters:
            guard.enter(now, may_answer=True)
        if guard.take_answer(now):
            count += 1
            guard.question(now)
    return count


@pytest.mark.parametrize("delay", [25, 50, 66, 100, 200])
def test_a_held_enter_answers_once(delay):
    assert answers([1, *(tick / 100 for tick in range(100 + delay, 500, 3))]) == 1


@pytest.mark.parametrize(
    ("enters", "keys", "count"),
    [([0.3], [], 0), ([1, 1.6], [], 1), ([1, 1.6], [1.3], 2), ([1, 2, 3], [], 3)],
)
def test_an_enter_counts_unless_it_is_hasty(enters, keys, count):
    assert answers(enters, keys) == count


def test_after_a_surprise_only_enter_alone_has_to_wait():
    guard = EnterGuard()
    guard.surprise(0)
    guard.question(0)
    assert (guard.is_open(1.5), guard.is_open(2)) == (False, True)
    guard.key(1)
    assert guard.is_open(1.5)


@pytest.mark.parametrize("room", [1, 3])
def test_every_row_of_talk_is_in_view_for_long_enough(room):
    talk, lines = TalkRows(), [" ".join(f"{who}{n}" for n in range(50)) for who in "ab"]
    for line in lines:
        talk.add(line)
    frames = [talk.show(39, room, 0.5) for _ in range(100)]
    seen = Counter(word for frame in frames for row in frame for word in row.split())
    assert min(seen[word] for line in lines for word in line.split()) >= 4
    assert (max(map(len, frames)), frames[-1]) == (room, [])


def test_talk_that_has_been_read_makes_way_at_once():
    talk = TalkRows()
    talk.add("old")
    talk.show(39, 1, 2)
    talk.add("new")
    assert talk.show(39, 1, 0) == ["new"]


@pytest.mark.parametrize(
    ("reason", "winner", "line"),
    [
        ("complete", 1, "Ann wins the match: You -4, Ann +4."),
        ("complete", 0, "The match is tied: You -4, Ann +4."),
        ("shutdown", 0, "The dealer stopped the match: You -4, Ann +4."),
        ("forfeit", 2, "Ann left the match. You win by forfeit."),  # a score could contradict it
    ],
)
def test_how_a_match_ended(reason, winner, line):
    end = End(2, reason, "left", winner, Score(1, 1, 0, -4), "verified", None, "limit")
    assert end_line(end, YOU, "Ann") == line


def test_the_evening_adds_the_dealers_scores_and_starts_anew_with_another_opponent():
    state, unseen = TableState("limit", YOU), Hand((), None, "")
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


def test_an_opponent_may_have_come_back_while_we_were_away_too():
    state = TableState("draw", YOU)
    state.see(Opponent("away", 30), 0)
    assert state.away_until == 30
    state.see(Reconnected(), 1)
    assert state.away_until is None


def test_at_a_shared_keyboard_every_deal_comes_face_down():
    state = TableState("draw", "Ann")
    state.is_shared, state.is_covered = True, False
    state.see(Deal(2, 1, (0, 1, 2, 3, 4)), 0)
    assert state.is_covered
